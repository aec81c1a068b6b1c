"""The three ways in which a row wins a round."""

from enum import StrEnum
from itertools import pairwise

from referee.rules.animals import Animal, Cards

_CHAMELEON, _LION, _OCTOPUS = Animal.CHAMELEON, Animal.LION, Animal.OCTOPUS


class Alliance(StrEnum):
    FOUR_ALIKE = "four_alike"
    LION = "lion"
    OCTOPUS = "octopus"


def alliance_in(row: Cards) -> Alliance | None:
    """The Alliance that a row holds; the first of them, should it hold several."""
    if len(row) < 4:
        return None
    if longest_run(row) >= 4:
        return Alliance.FOUR_ALIKE
    # A Chameleon is an eighth kind of card, so in a set it counts as the missing Animal.
    if _LION in row and len(set(row)) >= 7:
        return Alliance.LION
    if _OCTOPUS in row and count_pairs(row) >= 3:
        return Alliance.OCTOPUS
    return None


def longest_run(row: Cards) -> int:
    """The most adjacent identical cards, with a Chameleon standing for any Animal."""
    longest = run = 0
    animal = previous = None
    for card in row:
        if card in (animal, _CHAMELEON):
            run += 1
        else:
            animal, run = card, 2 if previous == _CHAMELEON else 1
        if run > longest:
            longest = run
        previous = card
    return longest


def count_pairs(row: Cards) -> int:
    """How many different Animals have two adjacent cards. A Chameleon serves one pair only."""
    paired = {left for left, right in pairwise(row) if left == right}
    if _CHAMELEON in row:
        position = row.index(_CHAMELEON)
        neighbours = set(row[max(position - 1, 0) : position + 2]) - {_CHAMELEON}
        if neighbours - paired:
            return len(paired) + 1
    return len(paired)
