"""One decision of one game, in a form from which it can be set up again exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.errors import InputError
from arena.store import Store
from arena.store.games import StoredGame, find_game
from arena.store.tables import Fault
from arena.store.tournaments import find_tournament
from arena.text import shown
from referee.limits import Limits
from referee.records import GameOrder
from referee.rules import FORFEIT, Mode
from referee.table import Seat, Table
from referee.v1.referee_pb2 import Decision


@dataclass(frozen=True)
class Scene:
    mode: str
    secret: str
    number: int
    moves: Sequence[str]
    """All that were made before it, forced ones too."""
    seat: int
    time_left: float
    joined_at: int = 0
    """How many moves had been made when the bot took the seat."""

    def views(self, limits: Limits) -> Iterator[Seat]:
        """The seat before each decision that it had, and last before this one."""
        mode = Mode(self.mode)
        table = Table(mode, self.secret, GameOrder(self.number, (0,) * mode.seats), limits)
        seat = table.seats[self.seat]
        while (made := len(table.events)) < len(self.moves):
            if self.moves[made] == FORFEIT:
                table.forfeit()
                continue
            if table.game.turn == self.seat and made >= self.joined_at:
                yield seat
            table.play(self.moves[made])
        seat.time_left = self.time_left
        yield seat

    def decisions(self, limits: Limits) -> list[Decision]:
        decisions, told = [], 0
        for seat in self.views(limits):
            seat.describe(decision := Decision(), told)
            decisions.append(decision)
            told = len(seat.table.events)
        return decisions


def scene_of_fault(
    mode: Mode, secret: str, number: int, decision: bytes, joined_at: int = 0
) -> Scene:
    faced = Decision.FromString(decision)
    moves = [event.move for event in faced.events]
    return Scene(mode, secret, number, moves, faced.view.seat, faced.time_left, joined_at)


@dataclass(frozen=True)
class Occasion:
    """A scene, and what happened there."""

    title: str
    scene: Scene
    limits: Limits
    fault_kind: str | None = None
    played: str | None = None


def stored_occasion(
    store: Store, game_id: str, bot: str, seat: int | None, move: int | None
) -> Occasion:
    """Move number `move`, counted from 1, or else the fault of `seat`, or of the bot so named."""
    game = find_game(store, game_id)
    tournament = find_tournament(store, game.tournament)
    limits = Limits(**tournament.limits)
    if move is None:
        fault = _fault_meant(game, bot, seat)
        scene = scene_of_fault(game.mode, tournament.secret, game.number, fault.decision)
        return Occasion(game.id, scene, limits, fault.kind)
    moves = _moves(game)
    if not 1 <= move <= len(moves):
        raise InputError(f"{game.id} has moves 1 to {len(moves)}, and no move {move}.")
    turn, played, forced = moves[move - 1]
    if forced:
        raise InputError(
            f"Move {move} of {game.id}, `{played}`, was the only legal one, so no bot was asked."
        )
    if seat not in (None, turn):
        raise InputError(f"Move {move} of {game.id} was made by seat {turn}, not {seat}.")
    earlier = [made for _, made, _ in moves[: move - 1]]
    time_left = limits.move_seconds + limits.reserve_seconds
    scene = Scene(game.mode, tournament.secret, game.number, earlier, turn, time_left)
    return Occasion(game.id, scene, limits, played=played)


def _fault_meant(game: StoredGame, bot: str, seat: int | None) -> Fault:
    faults = [fault for fault in game.faults if seat in (None, fault.seat)]
    if faults:
        return next((fault for fault in faults if game.bots[fault.seat].name == bot), faults[0])
    seats = [number for number, sitter in enumerate(game.bots) if sitter.name == bot]
    whose = seat if seat is not None else seats[0] if seats else 0
    numbers = [
        str(number)
        for number, (turn, _, forced) in enumerate(_moves(game), 1)
        if turn == whose and not forced
    ]
    raise InputError(
        f"{game.id} has no fault{'' if seat is None else f' in seat {seat}'}, so choose a move "
        f"with --move N. Seat {whose} decided: {shown(', '.join(numbers), 400) or 'nothing'}."
    )


def _moves(game: StoredGame) -> list[tuple[int, str, bool]]:
    """Each with its seat, and whether it was forced."""
    if not game.replay:
        raise InputError(f"The moves of {game.id} are no longer stored.")
    played = game.replay.start()
    return [
        (played.turn, move, len(played.legal_moves) == 1)
        for move in game.replay.play_through(played)
    ]
