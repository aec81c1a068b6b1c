from collections import Counter
from random import Random

import pytest

from referee.rules import ANIMALS, Alliance, Animal, alliance_in
from referee.rules.alliances import alliance_positions


@pytest.mark.parametrize(
    "row",
    [
        "lion crab crab crab",
        "lion *crab *chameleon *crab *crab lion",
        "*crab *crab *crab *crab *crab",
        "chameleon *lion *crab crab *parrot *monkey *octopus *crocodile *hermit_crab",
        "*chameleon *lion *crab *parrot *monkey *octopus *crocodile lion",
        "*crab *crab *octopus *lion *lion parrot *monkey *chameleon",
        "*crab *crab chameleon monkey *octopus *octopus *lion *lion",
        "*crab *crab *chameleon *octopus *lion *lion",
    ],
)
def test_the_starred_cards_make_the_alliance(row):
    words = row.split()
    starred = tuple(position for position, word in enumerate(words) if "*" in word)
    assert alliance_positions(tuple(Animal(word.strip("*")) for word in words)) == starred


def test_the_marked_cards_alone_are_an_alliance():
    rng, met = Random(1), Counter()
    for _ in range(3000):
        row = rng.choices(ANIMALS[:-1], k=rng.randint(3, 9))
        row = [card for card in row for _ in range(rng.choice((1, 1, 2)))]
        row.insert(rng.randint(0, len(row)), rng.choice((Animal.CHAMELEON, Animal.CRAB)))
        alliance = alliance_in(tuple(row))
        marked = tuple(row[position] for position in alliance_positions(tuple(row)))
        assert alliance_in(marked) == alliance
        assert bool(marked) == bool(alliance)
        met[alliance] += 1
    assert all(met[alliance] > 20 for alliance in Alliance)
