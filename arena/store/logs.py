"""What a bot printed, and its faults, game by game."""

from typing import Any, NamedTuple

from sqlmodel import col, select

from arena.store.bots import StoredEntrant, entrants_by_id
from arena.store.database import Store
from arena.store.tables import Fault, Game, Log, Seat, Tournament


class SeatLog(NamedTuple):
    game: str
    seat: int
    bot: StoredEntrant
    text: str
    fault: Fault | None

    def as_json(self) -> dict[str, Any]:
        fault = self.fault
        return {
            "game": self.game,
            "seat": self.seat,
            "bot": self.bot.label,
            "version": self.bot.version,
            "text": self.text,
            "fault": fault
            and {
                "kind": fault.kind,
                "move_number": fault.move_number + 1,
                "evidence": fault.evidence,
            },
        }


def read_logs(
    store: Store,
    entrants: list[int],
    limit: int,
    *,
    tournament: str | None = None,
    number: int | None = None,
    faults_only: bool = False,
    containing: str | None = None,
) -> list[SeatLog]:
    """The latest of these entrants' seats that have something to show, oldest first."""
    query = (
        select(Game, Seat, Log, Fault)
        .select_from(Seat)
        .join(Game)
        .join(Tournament)
        .outerjoin(Log, (col(Log.game_id) == Seat.game_id) & (col(Log.seat) == Seat.seat))
        .outerjoin(Fault, (col(Fault.game_id) == Seat.game_id) & (col(Fault.seat) == Seat.seat))
        .where(col(Seat.entrant_id).in_(entrants))
        .where(Seat.faulted if faults_only else col(Seat.faulted) | col(Log.text).is_not(None))
        .order_by(col(Seat.game_id).desc(), col(Seat.seat).desc())
        .limit(limit)
    )
    if tournament is not None:
        query = query.where(Tournament.name == tournament)
    if number is not None:
        query = query.where(Game.number == number)
    if containing is not None:
        query = query.where(
            col(Log.text).icontains(containing, autoescape=True)
            | col(Fault.evidence).icontains(containing, autoescape=True)
        )
    bots = entrants_by_id(store, entrants)
    with store.reading() as session:
        return [
            SeatLog(
                f"{session.get_one(Tournament, game.tournament_id).name}/{game.number}",
                seat.seat,
                bots[seat.entrant_id],
                log.text if log else "",
                fault,
            )
            for game, seat, log, fault in reversed(session.exec(query).all())
        ]
