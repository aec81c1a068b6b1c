"""Who sat where and what came of it, for many games at once, as arrays."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Integer, cast
from sqlalchemy import select as select_columns
from sqlmodel import col, func, select

from arena.ratings import Results
from arena.store.database import Store
from arena.store.tables import Game, Seat, Tournament
from referee.rules import Mode

# Every share of a win among up to five sides is a whole number of sixtieths.
_SIXTIETHS = 60
_ROWS_AT_ONCE = 60_000


class Tally(NamedTuple):
    games: int
    wins: int
    draws: int
    faults: int


@dataclass(frozen=True)
class Outcomes:
    mode: Mode
    entrants: NDArray[np.int32]
    """By game and seat, as are `shares` and `faulted`."""
    shares: NDArray[np.float64]
    faulted: NDArray[np.bool_]
    counted: NDArray[np.bool_]
    """By game, as is `fingerprints`."""
    fingerprints: NDArray[np.int64]

    def select(self, games: NDArray[Any]) -> "Outcomes":
        arrays = (self.entrants, self.shares, self.faulted, self.counted, self.fingerprints)
        return Outcomes(self.mode, *(array[games] for array in arrays))

    def that_count(self) -> "Outcomes":
        return self if self.counted.all() else self.select(self.counted)

    def results(self) -> Results:
        sides = len(self.mode.sides)
        # Seats go round the sides, so this needs no copy.
        teams = self.entrants.reshape(-1, self.mode.seats // sides, sides).swapaxes(1, 2)
        return Results(teams, self.shares[:, :sides])

    def tallies(self) -> dict[int, Tally]:
        """A bot that holds both seats of a team has played one game."""
        first_seat = np.ones(self.entrants.shape, dtype=bool)
        if self.mode is Mode.TEAMS:
            first_seat[:, 2:] = self.entrants[:, 2:] != self.entrants[:, :2]
        won = self.shares == 1
        flags = (first_seat, first_seat & won, first_seat & ~won & (self.shares > 0), self.faulted)
        size = int(self.entrants.max(initial=0)) + 1
        counts = np.array([np.bincount(self.entrants[flag], minlength=size) for flag in flags])
        return {int(bot): Tally(*counts[:, bot].tolist()) for bot in np.flatnonzero(counts[0])}


def tournament_outcomes(store: Store, tournament: Tournament) -> Outcomes:
    """In schedule order."""
    return _load(store, Mode(tournament.mode), col(Game.tournament_id) == tournament.id)


def ladder_outcomes(store: Store, mode: Mode) -> Outcomes:
    """The games that count for a leaderboard, each once."""
    outcomes = _load(store, mode, on_the_ladder(mode))
    return outcomes.select(np.unique(outcomes.fingerprints, return_index=True)[1])


def on_the_ladder(mode: Mode) -> ColumnElement[bool]:
    """Picks a leaderboard's games, with any that were played twice."""
    rated = select(Tournament.id).where(Tournament.mode == mode, Tournament.rated)
    return col(Game.tournament_id).in_(rated) & col(Game.counted)


def _load(store: Store, mode: Mode, which: ColumnElement[bool]) -> Outcomes:
    columns = (
        col(Seat.entrant_id),
        cast(func.round(col(Seat.share) * _SIXTIETHS), Integer),
        cast(Seat.faulted, Integer),
        cast(Game.counted, Integer),
        col(Game.fingerprint),
    )
    query = select_columns(*columns).select_from(Game).join(Seat).where(which)
    query = query.order_by(col(Game.tournament_id), col(Game.number), col(Seat.seat))
    shape = (-1, mode.seats, len(columns))
    parts = [_split(np.empty(0, np.int64).reshape(shape))]
    with store.reading() as session:
        result = session.connection().execute(query.execution_options(stream_results=True))
        for rows in result.partitions(_ROWS_AT_ONCE):
            parts.append(_split(np.fromiter(chain.from_iterable(rows), np.int64).reshape(shape)))
    return Outcomes(mode, *map(np.concatenate, zip(*parts, strict=True)))


def _split(cells: NDArray[np.int64]) -> tuple[NDArray[Any], ...]:
    return (
        cells[:, :, 0].astype(np.int32),
        cells[:, :, 1] / _SIXTIETHS,
        cells[:, :, 2].astype(bool),
        cells[:, 0, 3].astype(bool),
        cells[:, 0, 4].copy(),
    )
