from collections import Counter
from itertools import pairwise, product
from random import Random

from referee.rules import ANIMALS, Alliance, Animal, alliance_in

REAL_ANIMALS = [animal for animal in ANIMALS if animal is not Animal.CHAMELEON]


def by_brute_force(row):
    """Try the Chameleon as each Animal. It is never the Lion or Octopus that grants the win."""
    readings = [[wild if c is Animal.CHAMELEON else c for c in row] for wild in REAL_ANIMALS]
    if any(cards[at : at + 4] == [card] * 4 for cards in readings for at, card in enumerate(cards)):
        return Alliance.FOUR_ALIKE
    if Animal.LION in row and any(len(set(cards)) == 7 for cards in readings):
        return Alliance.LION
    pairs = max(
        len({left for left, right in pairwise(cards) if left == right}) for cards in readings
    )
    return Alliance.OCTOPUS if Animal.OCTOPUS in row and pairs >= 3 else None


def test_every_short_row_of_four_kinds_agrees_with_brute_force():
    kinds = (Animal.OCTOPUS, Animal.CRAB, Animal.LION, Animal.CHAMELEON)
    for length in range(8):
        for row in product(kinds, repeat=length):
            if row.count(Animal.CHAMELEON) < 2:
                assert alliance_in(row) == by_brute_force(row), row


def test_long_rows_agree_with_brute_force():
    rng, found = Random(1), Counter()
    for _ in range(4000):
        row = []
        for _ in range(rng.randint(3, 11)):
            row += [rng.choice(REAL_ANIMALS)] * rng.choice((1, 1, 1, 2))
        if rng.random() < 0.5:
            row.insert(rng.randint(0, len(row)), Animal.CHAMELEON)
        expected = by_brute_force(row)
        assert alliance_in(tuple(row)) == expected, row
        found[expected] += 1
    assert all(found[alliance] > 100 for alliance in (None, *Alliance))


def test_plain_names_count_as_their_animals():
    for text, alliance in [
        ("crab,crab,chameleon,crab", Alliance.FOUR_ALIKE),
        ("crab,crab,lion,lion,octopus,octopus", Alliance.OCTOPUS),
    ]:
        assert alliance_in(tuple(text.split(","))) == alliance
