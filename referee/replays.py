"""A game as its deals and its moves, in about 270 bytes for two players."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from referee.rules import FORFEIT, Cards, Game, Mode, Move
from referee.v1 import replay_pb2
from referee.wire import ANIMAL_BY_CODE, ANIMAL_CODES

FORFEIT_CHOICE = 0


@dataclass(frozen=True)
class Replay:
    mode: Mode
    deals: Sequence[Cards]
    choices: Sequence[int]
    """Each move's place among the legal moves, counted from 1."""

    def pack(self) -> bytes:
        deals = [bytes.fromhex("".join(map(_DIGITS.__getitem__, deal))) for deal in self.deals]
        return replay_pb2.Replay(deals=deals, choices=self.choices).SerializeToString()

    @classmethod
    def unpack(cls, mode: Mode, packed: bytes) -> "Replay":
        stored = replay_pb2.Replay.FromString(packed)
        deals = [tuple(ANIMAL_BY_CODE[int(digit)] for digit in deal.hex()) for deal in stored.deals]
        return cls(mode, deals, list(stored.choices))

    def start(self) -> Game:
        return Game(self.mode, self.deals.__getitem__)

    def play_through(self, game: Game) -> Iterator[Move]:
        """Play the moves in a game from `start`, giving each just before it is made."""
        for choice in self.choices:
            move = FORFEIT if choice == FORFEIT_CHOICE else game.legal_moves[choice - 1]
            yield move
            game.play(move)


_DIGITS = {animal: str(code) for animal, code in ANIMAL_CODES.items()}
