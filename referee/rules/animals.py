"""The cards."""

from enum import StrEnum


class Animal(StrEnum):
    """Equal to its name in the move notation: `Animal.HERMIT_CRAB == "hermit_crab"`."""

    CROCODILE = "crocodile"
    PARROT = "parrot"
    CRAB = "crab"
    LION = "lion"
    MONKEY = "monkey"
    HERMIT_CRAB = "hermit_crab"
    OCTOPUS = "octopus"
    CHAMELEON = "chameleon"

    def __repr__(self) -> str:
        return f"Animal.{self.name}"


Cards = tuple[Animal, ...]
"""A row from left to right, or part of a deck from the top down."""

ANIMALS: Cards = tuple(Animal)
CARDS_PER_ANIMAL = 8
ALL_CARDS: Cards = ANIMALS * CARDS_PER_ANIMAL
