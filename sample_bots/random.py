"""Plays any legal move. The smallest bot there is, and the one to beat first."""

from arena.sdk import Move, View


def choose(view: View) -> Move:
    # view.rng, unlike the random module, makes the same choice when a tournament is repeated.
    return view.rng.choice(view.legal_moves)
