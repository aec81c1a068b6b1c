"""Finds games by who played them and how they ended."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sqlalchemy import ColumnElement, exists, tuple_
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from arena.errors import InputError, NotFoundError
from arena.names import names_of
from arena.store.bots import entrants_by_id, find_version
from arena.store.database import Store
from arena.store.games import StoredGame, find_game, read_games
from arena.store.tables import Fault, Game, Seat, Tournament
from arena.store.tournaments import entrants_of, find_tournament
from arena.text import composed, did_you_mean, shown
from referee.records import FaultKind
from referee.rules import Mode

ANY_FAULT = "any"
RESULTS = {
    "win": col(Seat.share) == 1,
    "loss": col(Seat.share) == 0,
    "draw": (col(Seat.share) > 0) & (col(Seat.share) < 1),
}


class GameFilter(NamedTuple):
    """In a user's words. None lets every game through."""

    tournament: str | None = None
    bot: str | None = None
    opponent: str | None = None
    result: str | None = None
    """win, loss or draw, for `bot`."""
    fault: str | None = None
    """A kind, or `ANY_FAULT`; of `bot`, if there is one."""


def search_games(store: Store, wanted: GameFilter, limit: int) -> list[StoredGame]:
    """The latest first, a tournament at a time, from the one that has played last."""
    if wanted.fault not in (None, ANY_FAULT, *FaultKind):
        kinds = ", ".join([ANY_FAULT, *FaultKind])
        raise InputError(f"`{shown(wanted.fault)}` is no kind of fault. Choose from {kinds}.")
    if wanted.result not in (None, "draw") and wanted.bot is None and wanted.opponent is None:
        raise InputError(f"A {wanted.result} for whom? Name a bot with --bot.")
    return list(islice(_matching(store, wanted, limit), limit))


def games_after(
    store: Store, tournament: str | None, last_id: str | None, limit: int
) -> list[StoredGame]:
    """One page of an export."""
    later = []
    if last_id is not None:
        last = find_game(store, last_id)
        place = (find_tournament(store, last.tournament).id, last.number)
        later.append(tuple_(col(Game.tournament_id), col(Game.number)) > place)
    chosen = None if tournament is None else find_tournament(store, tournament)
    return list(islice(read_games(store, chosen, *later, page_size=limit), limit))


def games_before(
    store: Store, tournament: Tournament, number: int | None, limit: int
) -> list[StoredGame]:
    """The latest first."""
    earlier = [col(Game.number) < number] if number else []
    games = read_games(store, tournament, *earlier, newest_first=True, page_size=limit)
    return list(islice(games, limit))


def _matching(store: Store, wanted: GameFilter, limit: int) -> Iterator[StoredGame]:
    bots, opponents = (
        None if name is None else _entrants_called(store, name)
        for name in (wanted.bot, wanted.opponent)
    )
    if wanted.tournament is None:
        tournaments = _by_last_game(store)
    else:
        tournaments = [find_tournament(store, wanted.tournament)]
    for tournament in tournaments:
        # Most of a large store is passed over here, without a look at its games.
        if sought := [ids for ids in (bots, opponents) if ids is not None]:
            entered = {entrant.id for entrant in entrants_of(store, tournament)}
            if any(map(entered.isdisjoint, sought)):
                continue
        conditions = _conditions(tournament, wanted, bots, opponents)
        yield from read_games(store, tournament, *conditions, newest_first=True, page_size=limit)


def _by_last_game(store: Store) -> Sequence[Tournament]:
    """A ladder is among the first to be made, and plays on after the others."""
    its_games = select(Game.id).where(Game.tournament_id == Tournament.id)
    last = its_games.order_by(col(Game.number).desc()).limit(1).scalar_subquery()
    with store.reading() as session:
        return session.exec(select(Tournament).order_by(last.desc().nulls_last())).all()


def _conditions(
    tournament: Tournament, wanted: GameFilter, bots: set[int] | None, opponents: set[int] | None
) -> Iterator[ColumnElement[bool]]:
    """That the game has a seat of which all that is wanted holds."""
    seat: list[ColumnElement[bool]] = []
    if bots is not None:
        seat.append(col(Seat.entrant_id).in_(bots))
    if wanted.result:
        seat.append(RESULTS[wanted.result])
    if opponents is not None:
        other, sides = aliased(Seat), len(Mode(tournament.mode).sides)
        seat.append(
            exists().where(
                col(other.game_id) == Seat.game_id,
                col(other.entrant_id).in_(opponents),
                col(other.seat) % sides != col(Seat.seat) % sides,
            )
        )
    # Faults and draws are rare, so listing their games once beats a look into every game.
    if wanted.fault:
        kind = [] if wanted.fault == ANY_FAULT else [col(Fault.kind) == wanted.fault]
        yield col(Game.id).in_(select(Fault.game_id).where(*kind))
        own = col(Fault.game_id) == Seat.game_id, col(Fault.seat) == Seat.seat
        seat.append(exists().where(*own, *kind))
    if wanted.result == "draw":
        yield col(Game.id).in_(select(Seat.game_id).where(RESULTS["draw"]))
    if seat:
        yield exists().where(col(Seat.game_id) == Game.id, *seat)


def _entrants_called(store: Store, text: str) -> set[int]:
    """`name` or `name@version` with whatever parameters, or a label that spells them out."""
    wanted, entrants = composed(shown(text, len(text))), entrants_by_id(store).values()
    found = {each.id for each in entrants if wanted in names_of(each.label, each.version)}
    if not found and not find_version(store, wanted):
        hint = did_you_mean(wanted, [entrant.label for entrant in entrants])
        raise NotFoundError(
            f"No bot called `{shown(text)}` has played.{hint} `arena bot list` shows the names."
        )
    return found
