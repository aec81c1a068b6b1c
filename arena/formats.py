"""The kinds of tournament. Apart from their schedules, so that `--help` need not load NumPy."""

from enum import StrEnum

DEFAULT_GAMES = 100


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    GAUNTLET = "gauntlet"
    SAMPLE = "sample"
