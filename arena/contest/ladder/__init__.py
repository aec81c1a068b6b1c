"""Plays day and night where a game tells most. Run it with `python -m arena.contest.ladder`."""
