"""The one place where a game is turned into what a seat may see.

Serialised protobuf messages merge when they are joined. Most parts of a view are the same from one
decision to the next, so each part is serialised once and remembered.
"""

from functools import lru_cache
from typing import Any

from referee.rules import Animal, Cards, Game, Mode, Move, Phase, RoundEnd
from referee.v1.referee_pb2 import Decision, View
from referee.wire import ALLIANCE_CODES, ANIMAL_CODES, CROWN_CODES, MODE_CODES, PHASE_CODES

_ROWS, _DECKS, _UNSEEN = View.ROWS_FIELD_NUMBER, View.DECKS_FIELD_NUMBER, View.UNSEEN_FIELD_NUMBER


def encode_view(game: Game, seat: int) -> bytes:
    """A serialised `View`. Of the unseen cards, only their number and their counts go in."""
    round = game.round
    first, second = round.decks.both
    return b"".join(
        (
            _standing(
                game.mode, game.half_crowns, round.forfeited, game.drawn_rounds, game.winners
            ),
            _hand(round.phase, round.revealed, round.called, round.played_at),
            _turn(seat, round.turns_played),
            *map(_row, round.rows),
            _deck(first.on_top, len(first.unseen), first.underneath),
            _deck(second.on_top, len(second.unseen), second.underneath),
            _short_field(_UNSEEN, bytes(round.decks.unseen.values())),
            _legal_moves(round.legal_moves),
        )
    )


@lru_cache(maxsize=8192)
def encode_event(seat: int, move: Move, revealed: Animal | None, end: RoundEnd | None) -> bytes:
    """A serialised `Decision` that holds this one event."""
    event: dict[str, Any] = {"seat": seat, "move": move, "revealed": ANIMAL_CODES[revealed]}
    if end:
        event["round_end"] = {
            "winner": end.winner,
            "alliance": ALLIANCE_CODES[end.alliance],
            "crown": CROWN_CODES[end.crown],
            "game_winners": end.game_winners,
        }
    return Decision(events=[event]).SerializeToString()


def _part(**fields: Any) -> bytes:
    return View(**fields).SerializeToString()


@lru_cache(maxsize=1024)
def _standing(
    mode: Mode,
    half_crowns: tuple[int, ...],
    forfeited: frozenset[int],
    drawn_rounds: int,
    winners: tuple[int, ...],
) -> bytes:
    return _part(
        mode=MODE_CODES[mode],
        half_crowns=half_crowns,
        forfeited=sorted(forfeited),
        drawn_rounds=drawn_rounds,
        winners=winners,
    )


@lru_cache(maxsize=1024)
def _hand(
    phase: Phase, revealed: Animal | None, called: Animal | None, played_at: int | None
) -> bytes:
    return _part(
        phase=PHASE_CODES[phase],
        revealed=ANIMAL_CODES[revealed],
        called=ANIMAL_CODES[called],
        played_at=played_at,
    )


@lru_cache(maxsize=2048)
def _turn(seat: int, turns_played: int) -> bytes:
    return _part(seat=seat, turns_played=turns_played)


@lru_cache(maxsize=4096)
def _legal_moves(moves: tuple[Move, ...]) -> bytes:
    return _part(legal_moves=moves)


@lru_cache(maxsize=8192)
def _row(row: Cards) -> bytes:
    return _short_field(_ROWS, _short_field(1, _codes(row)))


@lru_cache(maxsize=8192)
def _deck(on_top: Cards, unseen: int, underneath: Cards) -> bytes:
    return _short_field(
        _DECKS, _short_field(1, _codes(on_top) + bytes(unseen) + _codes(underneath))
    )


def _codes(cards: Cards) -> bytes:
    return bytes(map(ANIMAL_CODES.__getitem__, cards))


def _short_field(number: int, content: bytes) -> bytes:
    """Cards change too often to be worth a message object. All 64 fit a one-byte length."""
    return b"%c%c%b" % (number << 3 | 2, len(content), content)
