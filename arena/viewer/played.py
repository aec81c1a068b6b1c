"""All that the viewer needs to know of a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.replays import Replay


class SeatFault(NamedTuple):
    seat: int
    kind: str
    evidence: str = ""


@dataclass(frozen=True)
class PlayedGame:
    title: str
    names: Sequence[str]
    """By seat."""
    replay: Replay
    """Of a whole game."""
    faults: Sequence[SeatFault] = ()
    """In the order in which they happened."""
