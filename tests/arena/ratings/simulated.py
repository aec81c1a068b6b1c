"""Games drawn from the model, among players of known strength."""

import numpy as np

from arena.ratings.adjusted import AdjustedTest
from arena.ratings.results import Results
from arena.ratings.sequential import SequentialTest, seating_cycle

# Sides, and members of a side.
MODES = {"2p": (2, 1), "3p": (3, 1), "4p": (4, 1), "5p": (5, 1), "2v2": (2, 2)}


def play(rng, elos, sides, draws=0.0):
    odds = 10 ** (np.asarray(elos)[sides].mean(axis=2) / 400)
    count = sides.shape[1]
    winners = (np.log(odds) + rng.gumbel(size=odds.shape)).argmax(axis=1)
    shares = np.eye(count)[winners]
    shares[rng.random(len(sides)) < draws] = 1 / count
    return Results(sides, shares)


def random_tables(rng, players, mode, games):
    sides, members = MODES[mode]
    order = rng.random((games, players)).argsort(axis=1)
    return order[:, : sides * members].reshape(games, sides, members)


def tournament(rng, elos, mode, games, draws=0.0):
    return play(rng, elos, random_tables(rng, len(elos), mode, games), draws)


def matches(*scores):
    """Two-player results from (a, b, wins of a, wins of b)."""
    sides = [[[a], [b]] for a, b, wins, losses in scores for _ in range(wins + losses)]
    shares = [row for *_, wins, losses in scores for row in [[1, 0]] * wins + [[0, 1]] * losses]
    return Results(np.array(sides), np.array(shares, float))


def compare(rng, elo, mode, draws=0.0, **options):
    """Run a sequential test of a new bot that is `elo` above the old one."""
    sides, members = MODES[mode]
    test = SequentialTest(sides * members, **options)
    # Seat s is on side s % sides, and the new bot is player 1.
    cycle = np.array(seating_cycle(test.seats), int).reshape(-1, members, sides).swapaxes(1, 2)
    while test.verdict is None:
        results = play(rng, [0, elo], np.tile(cycle, (200, 1, 1)), draws)
        for share in (results.shares * results.sides.mean(axis=2)).sum(axis=1).tolist():
            test.record(share)
    return test


def lucky_games(rng, means, kind):
    """Shares with these means, and their luck, whose mean is zero. `kind` is a `LUCK` key."""
    count = len(means)
    # Play gives a chance of winning, and the cards do the rest.
    chances = rng.beta(means * 12, (1 - means) * 12)
    if kind == "rare blunders":
        chances = np.where(rng.random(count) < 0.04, 0, np.minimum(means / 0.96, 1))
    shares = (rng.random(count) < chances).astype(float)
    return shares, LUCK[kind](shares - chances, rng)


LUCK = {
    "well measured": lambda luck, rng: luck + rng.normal(0, 0.15, len(luck)),
    "heavy tails": lambda luck, rng: luck + 0.12 * rng.standard_t(3, len(luck)),
    "skewed errors": lambda luck, rng: luck + 0.2 * (rng.exponential(size=len(luck)) - 1),
    "rare blunders": lambda luck, rng: luck,
    "exaggerated": lambda luck, rng: 2 * luck + rng.normal(0, 0.8, len(luck)),
    "useless": lambda luck, rng: rng.normal(0, 0.5, len(luck)),
}


def compare_with_luck(rng, elo, seats, kind, **options):
    test = AdjustedTest(seats, **options)
    odds, held = 10 ** (elo / 400), np.sum(seating_cycle(seats), axis=1)
    means = np.tile(held * odds / (held * odds + seats - held), 100)
    while test.verdict is None:
        for share, luck in zip(*map(np.ndarray.tolist, lucky_games(rng, means, kind)), strict=True):
            if test.record(share, luck if test.wants_luck else 0):
                break
    return test
