from collections import Counter
from itertools import combinations, islice, permutations

import pytest

from arena.errors import InputError
from arena.schedules import RoundRobin
from referee.records import BOTS_PER_BATCH
from referee.rules import Mode


@pytest.mark.parametrize("mode", list(Mode))
@pytest.mark.parametrize("bots", [5, 7, 18])
def test_every_table_plays_and_any_two_bots_hold_any_two_seats_equally_often(mode, bots):
    schedule = RoundRobin(mode, bots, 1)
    lineups = list(schedule)
    assert len(lineups) == schedule.total
    assert {tuple(sorted(each)) for each in lineups} == set(combinations(range(bots), mode.seats))
    for first, second in combinations(range(mode.seats), 2):
        pairs = Counter((lineup[first], lineup[second]) for lineup in lineups)
        assert set(pairs) == set(permutations(range(bots), 2))
        assert len(set(pairs.values())) == 1


@pytest.mark.parametrize(
    ("mode", "asked", "played"),
    [("2p", 200, 200), ("2p", 1, 2), ("3p", 7, 12), ("4p", 12, 12), ("5p", 21, 40), ("2v2", 1, 12)],
)
def test_games_are_rounded_up_until_the_seats_are_balanced(mode, asked, played):
    assert RoundRobin(Mode(mode), Mode(mode).seats, asked).total == played


def test_with_too_few_bots_for_teams_each_partners_itself():
    assert list(RoundRobin(Mode.TEAMS, 2, 2)) == [(0, 1, 0, 1), (1, 0, 1, 0)]
    assert RoundRobin(Mode.TEAMS, 3, 2).total == 6


def test_a_large_schedule_is_lazy_and_keeps_to_a_few_bots_at_a_time():
    schedule = RoundRobin(Mode.FOUR_PLAYERS, 200, 12)
    assert schedule.total == 776_219_400
    running, changes = set(), 0
    for lineup in islice(schedule, 50_000):
        if len(running := running.union(lineup)) > BOTS_PER_BATCH:
            running, changes = set(lineup), changes + 1
    assert changes < 50_000 / 500


@pytest.mark.parametrize(
    ("mode", "bots", "games", "message"),
    [("4p", 3, 1, "at least 4"), ("2p", 2, 0, "at least 1 game"), ("2p", 2, 10**400, "at most")],
    ids=["bots", "no games", "too many games"],
)
def test_an_impossible_schedule_is_refused(mode, bots, games, message):
    with pytest.raises(InputError, match=message):
        RoundRobin(Mode(mode), bots, games)
