"""Elo ratings fitted to a whole set of games at once. Nothing is stored here."""
