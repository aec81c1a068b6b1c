"""What the end of a round is worth."""

from dataclasses import dataclass
from enum import StrEnum

from referee.rules.alliances import Alliance
from referee.rules.modes import Mode

HALF_CROWNS = 3


class Crown(StrEnum):
    HALF = "half"
    FULL = "full"


@dataclass(frozen=True, slots=True)
class RoundEnd:
    """With no `winner` the round was drawn, or forfeits left only the `game_winners`."""

    winner: int | None = None
    alliance: Alliance | None = None
    crown: Crown | None = None
    game_winners: tuple[int, ...] = ()


def claim_crown(
    mode: Mode, half_crowns: tuple[int, ...], seat: int, alliance: Alliance
) -> RoundEnd:
    """Two Half Crowns or the Full Crown win the game. Team-mates do not pool theirs."""
    crown = Crown.HALF if sum(half_crowns) < HALF_CROWNS else Crown.FULL
    wins_game = crown is Crown.FULL or half_crowns[seat] == 1
    return RoundEnd(seat, alliance, crown, mode.side_of(seat) if wins_game else ())
