"""The kinds of tournament. Apart from their schedules, so that `--help` need not load NumPy."""

from enum import StrEnum

DEFAULT_GAMES = 100
LADDER = "ladder"
"""Stands for the format in a contest's ladder, which has no schedule."""


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    GAUNTLET = "gauntlet"
    SAMPLE = "sample"
