"""Write a bot for Collect!: one function that is given a `View` and returns a move.

from arena.sdk import Move, View

def choose(view: View) -> Move:
    return view.rng.choice(view.legal_moves)
"""

from arena.sdk.view import Event, View
from referee.rules import (
    ANIMALS,
    Alliance,
    Animal,
    Cards,
    Crown,
    Game,
    IllegalMoveError,
    MalformedMoveError,
    Mode,
    Move,
    MoveKind,
    Phase,
    Round,
    RoundEnd,
    SeenDeck,
    alliance_in,
)
from referee.rules.alliances import count_pairs, longest_run
from referee.rules.positions import PositionError

__all__ = [
    "ANIMALS",
    "Alliance",
    "Animal",
    "Cards",
    "Crown",
    "Event",
    "Game",
    "IllegalMoveError",
    "MalformedMoveError",
    "Mode",
    "Move",
    "MoveKind",
    "Phase",
    "PositionError",
    "Round",
    "RoundEnd",
    "SeenDeck",
    "View",
    "alliance_in",
    "count_pairs",
    "longest_run",
]
