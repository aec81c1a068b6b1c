"""For a bot's own tests: a view of any position, and whole games in this process.

Nothing here is sandboxed or timed. A bot that does not import it does not pay for it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from types import MappingProxyType, SimpleNamespace
from typing import Any

from arena.sdk.answering import notation
from arena.sdk.loading import LoadedBot
from arena.sdk.view import Event, View
from referee.limits import Limits
from referee.rules import ALL_CARDS, Animal, Deck, Decks, Game, IllegalMoveError, Mode, Round
from referee.rules.positions import PositionError, read_position
from referee.seeds import GameSeed, decision_seed
from referee.v1.referee_pb2 import Decision
from referee.views import encode_decision, encode_event, encode_view

__all__ = ["PlayedGame", "PositionError", "play_game", "view_of", "win_rate"]

WrittenCards = str | Sequence[str]
"""Names of Animals, in a list or in one text with spaces between."""
Params = Mapping[str, Any]

_LIMITS = Limits()


@dataclass(frozen=True, slots=True)
class PlayedGame:
    winners: tuple[int, ...]
    """Seats; none after a draw."""
    events: tuple[Event, ...]
    """Every move, forced ones too."""


def view_of(
    rows: Sequence[WrittenCards],
    *,
    on_top: Sequence[WrittenCards] = ("", ""),
    underneath: Sequence[WrittenCards] = ("", ""),
    decks: Sequence[WrittenCards] | None = None,
    moves: Sequence[str] = (),
    turn: int = 0,
    half_crowns: Sequence[int] | None = None,
    teams: bool = False,
    turns_played: int = 0,
    forfeited: Iterable[int] = (),
    params: Params | None = None,
    seed: str | int = "test",
) -> View:
    """What the seat to move is shown, after `moves` from the start of seat `turn`'s turn.

    `on_top` and `underneath` hold each deck's known cards, and `decks` the unseen ones between
    them: by default all that are left, shuffled by `seed`.
    """
    tops, bottoms = _by_deck(on_top, "on_top"), _by_deck(underneath, "underneath")
    table = [_names(row) for row in _listed(rows, "rows")]
    if decks is None:
        left = Counter[str](ALL_CARDS)
        left.subtract(card for cards in (*table, *tops, *bottoms) for card in cards)
        Random(str(seed)).shuffle(rest := list(left.elements()))
        decks = [rest[::2], rest[1::2]]
    parts = list(zip(tops, _by_deck(decks, "decks"), bottoms, strict=True))
    checked = read_position(
        {
            "rows": table,
            "decks": [top + unseen + bottom for top, unseen, bottom in parts],
            "turn": turn,
            "half_crowns": [0] * len(table) if half_crowns is None else half_crowns,
            "teams": teams,
            "turns_played": turns_played,
            "forfeited": list(forfeited),
        }
    )
    round = Round(
        checked.mode,
        Decks(*(Deck(*(tuple(map(Animal, cards)) for cards in deck)) for deck in parts)),
        turn=turn,
        rows=checked.rows,
        half_crowns=checked.half_crowns,
        forfeited=checked.forfeited,
        turns_played=turns_played,
    )
    match = _Match(checked.mode, GameSeed(str(seed), 1), round)
    for move in _listed(moves, "moves"):
        match.play(move)
    return match.view(match.game.turn, params or {})


def play_game(
    bots: Sequence[object],
    *,
    mode: Mode | str | None = None,
    seed: str | int = "test",
    number: int = 1,
    params: Params | Sequence[Params] | None = None,
) -> PlayedGame:
    """Play game `number` of a tournament with this seed. An exception or illegal move is raised.

    `bots` has a `choose` function, a class or a module for each seat. `params` is for all of them,
    or a list by seat.
    """
    mode = Mode(mode or f"{len(bots)}p")
    by_seat = params if isinstance(params, Sequence) else [params or {}] * mode.seats
    if not len(bots) == len(by_seat) == mode.seats:
        raise ValueError(f"{mode} has {mode.seats} seats; give a bot, and any params, for each")
    players, match = list(map(_loaded, bots)), _Match(mode, GameSeed(str(seed), number))
    game = match.game
    while not game.over:
        if len(game.legal_moves) == 1:
            match.play(game.legal_moves[0])
            continue
        view = match.view(game.turn, by_seat[game.turn])
        try:
            if (move := notation(players[game.turn].choose(view))) not in game.legal_moves:
                raise IllegalMoveError(move, game.legal_moves)
        except Exception as error:
            error.add_note(f"At move {len(match.events) + 1} of game {number}, facing:\n{view}")
            raise
        match.play(move)
    for seat, player in enumerate(players):
        if player.wants_game_over:
            player.choose(match.view(seat, by_seat[seat]))
    history = Decision.FromString(b"".join(match.events))
    return PlayedGame(game.winners, View(history, {}, _LIMITS.move_time).events)


def win_rate(
    bot: object,
    rival: object,
    *,
    games: int = 100,
    mode: Mode | str = Mode.TWO_PLAYERS,
    seed: str | int = "test",
    params: Params | None = None,
    rival_params: Params | None = None,
) -> float:
    """The share of games that `bot` wins, taking each side in turn, with `rival` on all others."""
    if games < 1:
        raise ValueError(f"a win rate needs at least 1 game, not {games}")
    mode, wins = Mode(mode), 0
    for index in range(games):
        side = mode.sides[index % len(mode.sides)]
        ours = [seat in side for seat in range(mode.seats)]
        played = play_game(
            [bot if is_ours else rival for is_ours in ours],
            mode=mode,
            seed=seed,
            number=index + 1,
            params=[(params if is_ours else rival_params) or {} for is_ours in ours],
        )
        wins += played.winners == side
    return wins / games


class _Match:
    """A game, and what each seat has been told of it."""

    def __init__(self, mode: Mode, seed: GameSeed, round: Round | None = None) -> None:
        self.game = Game(mode, seed.deal, round=round)
        self.events: list[bytes] = []
        self._id = seed.game_id().encode()
        self._seeds = [seed.seat_seed(seat) for seat in range(mode.seats)]
        self._told = [0] * mode.seats

    def play(self, move: str) -> None:
        round, seat = self.game.round, self.game.turn
        self.game.play(move)
        self.events.append(encode_event(seat, move, round.revealed, round.end))

    def view(self, seat: int, params: Params) -> View:
        news, self._told[seat] = self.events[self._told[seat] :], len(self.events)
        seed = decision_seed(self._seeds[seat], len(self.events))
        time_left = _LIMITS.full_clock
        table = encode_view(self.game, seat)
        decision = Decision.FromString(encode_decision(0, self._id, seed, time_left, table, news))
        return View(decision, MappingProxyType(params), _LIMITS.move_time)


def _loaded(bot: object) -> LoadedBot:
    if isinstance(bot, type):
        return LoadedBot(SimpleNamespace(Bot=bot))
    return LoadedBot(SimpleNamespace(choose=bot) if callable(bot) else bot)


def _names(cards: WrittenCards) -> list[str]:
    return cards.split() if isinstance(cards, str) else list(cards)


def _listed(items: Sequence[Any], key: str) -> Sequence[Any]:
    if isinstance(items, str):
        raise PositionError(f'"{key}" must be a list, not one text')
    return items


def _by_deck(written: Sequence[WrittenCards], key: str) -> list[list[str]]:
    if len(_listed(written, key)) != 2:
        raise PositionError(f'"{key}" takes the cards of both decks, as in ["lion crab", ""]')
    return [_names(cards) for cards in written]
