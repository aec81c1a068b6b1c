"""All that the viewer needs to know of a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.names import told_apart
from referee.replays import Replay


class SeatFault(NamedTuple):
    seat: int
    kind: str
    evidence: str = ""


@dataclass(frozen=True)
class PlayedGame:
    title: str
    bots: Sequence[str]
    """By seat."""
    replay: Replay
    """Of a whole game."""
    faults: Sequence[SeatFault] = ()
    """In the order in which they happened."""
    versions: Sequence[int | None] = ()
    """By seat, if they are known."""

    @property
    def names(self) -> list[str]:
        return told_apart(self.bots, self.versions) if self.versions else list(self.bots)
