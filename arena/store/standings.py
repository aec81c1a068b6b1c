"""Fitted ratings, kept so that a past table stays as it was published."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlmodel import Session, col, select

from arena.store.bots import entrants_by_id
from arena.store.database import Store
from arena.store.tables import Ranking, Rating, Tournament
from referee.rules import Mode


@dataclass(frozen=True, kw_only=True)
class Standing:
    entrant: int
    bot: str
    version: int
    elo: float | None = None
    """None for a bot with no game that counts."""
    low: float | None = None
    high: float | None = None
    status: str
    """One of ranked, provisional and withdrawn."""
    games: int = 0
    wins: int = 0
    draws: int = 0
    faults: int = 0
    rated_games: int = 0
    """Its games, less those with a withdrawn bot."""
    bound: str | None = None
    group: int | None = None
    tier: int | None = None

    def as_json(self) -> dict[str, Any]:
        fields = {key: value for key, value in asdict(self).items() if key != "entrant"}
        return {
            key: round(value, 3) if isinstance(value, float) else value
            for key, value in fields.items()
        }


@dataclass(frozen=True)
class Standings:
    mode: Mode
    games: int
    anchor: str | None
    rows: list[Standing]
    """Best first."""
    revision: int = 0

    def as_json(self) -> dict[str, Any]:
        return {
            "mode": self.mode,
            "games": self.games,
            "anchor": self.anchor,
            "standings": [row.as_json() for row in self.rows],
        }


def load_standings(
    store: Store, mode: Mode, tournament: Tournament | None = None
) -> Standings | None:
    """A tournament's, or else the mode's leaderboard."""
    with store.reading() as session:
        if not (ranking := _ranking(session, mode, tournament)):
            return None
        query = select(Rating).where(Rating.ranking_id == ranking.id).order_by(col(Rating.place))
        ratings = session.exec(query).all()
    bots = entrants_by_id(store, (rating.entrant_id for rating in ratings))
    rows = [
        Standing(
            entrant=bot.id,
            bot=bot.label,
            version=bot.version,
            **rating.model_dump(exclude={"ranking_id", "place", "entrant_id"}),
        )
        for bot, rating in zip(bots.values(), ratings, strict=True)
    ]
    return Standings(mode, ranking.games, ranking.anchor, rows, ranking.revision)


def save_standings(
    session: Session, standings: Standings, tournament: Tournament | None = None
) -> None:
    if earlier := _ranking(session, standings.mode, tournament):
        if earlier.revision >= standings.revision:
            return  # Another command has fitted these games, or more.
        session.delete(earlier)
        session.flush()
    ranking = Ranking(
        mode=standings.mode,
        tournament_id=tournament.id if tournament else None,
        games=standings.games,
        anchor=standings.anchor,
        revision=standings.revision,
    )
    session.add(ranking)
    session.flush()
    session.add_all(
        Rating(ranking_id=ranking.id, place=place, entrant_id=row.entrant, **asdict(row))
        for place, row in enumerate(standings.rows)
    )


def _ranking(session: Session, mode: Mode, tournament: Tournament | None) -> Ranking | None:
    owner = col(Ranking.tournament_id) == (tournament.id if tournament else None)
    return session.exec(select(Ranking).where(Ranking.mode == mode, owner)).first()
