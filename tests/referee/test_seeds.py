from collections import Counter
from itertools import pairwise

import pytest

from referee.rules import ALL_CARDS, ANIMALS
from referee.seeds import GameSeed, decision_seed, new_secret

DEALS = 2000


@pytest.fixture(scope="module")
def deals():
    return [GameSeed("fair", number).deal(0) for number in range(DEALS)]


def test_a_secret_gives_the_same_deal_for_ever():
    seed = GameSeed("golden", 7)
    digits = "".join(str(ANIMALS.index(card)) for card in seed.deal(1))
    assert digits == "5246440770670065137012706602062533574412532331734142573154616251"
    assert (seed.game_id(), seed.seat_seed(1)) == ("d4932abfd74fdac2", 5977883892862857376)


def test_secret_game_and_round_each_change_the_deal():
    deals = {GameSeed(s, game).deal(n) for s in ("a", "é") for game in range(12) for n in range(12)}
    assert len(deals) == 2 * 12 * 12
    assert all(sorted(deal) == sorted(ALL_CARDS) for deal in deals)


def test_each_animal_is_as_likely_at_each_place(deals):
    counts = Counter(place for deal in deals for place in enumerate(deal))
    expected = DEALS / 8
    chi_squared = sum(
        (counts[at, a] - expected) ** 2 / expected for at in range(64) for a in ANIMALS
    )
    # Its mean is 64 * 7 and its standard deviation 30.
    assert chi_squared == pytest.approx(448, abs=120)


def test_neighbours_match_as_often_as_chance_has_it(deals):
    matches = sum(left is right for deal in deals for left, right in pairwise(deal))
    assert matches / DEALS == pytest.approx(7, abs=0.25)


def test_no_two_decisions_share_a_seed():
    seeds = {
        decision_seed(GameSeed("a", game).seat_seed(seat), move)
        for game in range(5)
        for seat in range(5)
        for move in range(100)
    }
    assert len(seeds) == 2500 and all(0 <= seed < 2**64 for seed in seeds)


def test_a_new_secret_has_128_bits():
    assert len(bytes.fromhex(new_secret())) == 16 and new_secret() != new_secret()
