"""Elo ratings fitted to a whole set of games at once. Arithmetic only: nothing is stored here."""

from arena.ratings.fit import Fit, NoMaximumError, Rating, fit_ratings
from arena.ratings.results import Results

__all__ = ["Fit", "NoMaximumError", "Rating", "Results", "fit_ratings"]
