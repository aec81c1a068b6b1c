"""What each entrant did from each seat, summed over a tournament or a leaderboard."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select
from sqlmodel import col, func

from arena.store.database import Store
from arena.store.outcomes import on_the_leaderboard
from arena.store.tables import Entrant, Fault, Game, Seat, Tournament, Version
from referee.rules import Mode


class SeatTotal(NamedTuple):
    games: int = 0
    points: float = 0.0
    four_alike: int = 0
    lion: int = 0
    octopus: int = 0
    answers: int = 0
    microseconds: int = 0


def seat_totals(
    store: Store, mode: Mode, tournament: Tournament | None
) -> dict[tuple[int, int], SeatTotal]:
    """By entrant and seat."""
    keys = col(Seat.entrant_id), col(Seat.seat)
    sums = (func.sum(getattr(Seat, name)) for name in SeatTotal._fields[2:])
    query = select(*keys, func.count(), func.sum(Seat.share), *sums).select_from(Game).join(Seat)
    with store.reading() as session:
        rows = session.connection().execute(query.where(_games(mode, tournament)).group_by(*keys))
        return {
            (entrant, seat): SeatTotal(games, points, *map(int, counts))
            for entrant, seat, games, points, *counts in rows
        }


def fault_totals(
    store: Store, mode: Mode, tournament: Tournament | None
) -> dict[int, dict[str, int]]:
    """By entrant and kind."""
    keys = col(Seat.entrant_id), col(Fault.kind)
    its_seat = (col(Seat.game_id) == Fault.game_id) & (col(Seat.seat) == Fault.seat)
    query = select(*keys, func.count()).select_from(Fault).join(Game).join(Seat, its_seat)
    query = query.where(_games(mode, tournament, among=select(col(Fault.game_id))))
    totals: dict[int, dict[str, int]] = defaultdict(dict)
    with store.reading() as session:
        for entrant, kind, count in session.connection().execute(query.group_by(*keys)):
            totals[entrant][kind] = count
    return totals


def submission_times(store: Store, entrants: Iterable[int]) -> dict[int, datetime]:
    query = select(col(Entrant.id), col(Version.submitted_at)).join(Version)
    with store.reading() as session:
        rows = session.connection().execute(query.where(col(Entrant.id).in_(list(entrants))))
        return {row.id: row.submitted_at for row in rows}


def _games(mode: Mode, tournament: Tournament | None, among: Any = None) -> ColumnElement[bool]:
    """The games that the standings count. `among` narrows the search for repeated ones."""
    if tournament:
        return col(Game.tournament_id) == tournament.id
    once = select(func.min(Game.id)).where(on_the_leaderboard(mode)).group_by(col(Game.fingerprint))
    if among is not None:
        once = once.where(col(Game.id).in_(among))
    return col(Game.id).in_(once.correlate(None))
