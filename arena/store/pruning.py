"""Frees the room that a ladder's old games take. Outcomes stay, so no rating changes."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from arena.store.database import Store
from arena.store.ladders import all_ladders
from arena.store.tables import Bot, Entrant, Entry, Fault, Game, Log, Replay, Seat, Version

KEPT_CLUES = 20
"""Of each bot's games with a log, and with a fault, however old: its author will ask for them."""
_GAMES_AT_ONCE = 2000


class Pruned(NamedTuple):
    games: int
    kept: int


def prune(store: Store, keep: int) -> Pruned:
    """In each ladder, all but the latest `keep` games of each bot's current version.

    Tournaments, and so finals, are never pruned.
    """
    pruned = kept = 0
    for ladder in all_ladders(store).values():
        with store.reading() as session:
            # Read first, so that a game stored meanwhile is not among them.
            whole = _whole_games(session, ladder.id)
            old = sorted(whole - _wanted(session, ladder.id, keep))
        # A little at a time, so that others can write in between.
        for start in range(0, len(old), _GAMES_AT_ONCE):
            with store.writing() as session:
                _strip(session, old[start : start + _GAMES_AT_ONCE])
        pruned, kept = pruned + len(old), kept + len(whole) - len(old)
    return Pruned(pruned, kept)


def _whole_games(session: Session, ladder: int) -> set[int]:
    # Here and below, the sum has SQLite start from the few rows and not from the ladder's games.
    query = select(Replay.game_id).join(Game).where(col(Game.tournament_id) + 0 == ladder)
    return set(session.exec(query))


def _wanted(session: Session, ladder: int, keep: int) -> set[int]:
    in_ladder = col(Game.tournament_id) + 0 == ladder
    entrants = select(Entry.entrant_id).join(Entrant).join(Version).join(Bot)
    entrants = entrants.where(Entry.tournament_id == ladder, Version.number == Bot.current_version)
    current = set(session.exec(entrants))
    wanted: set[int] = set()
    for entrant in current:
        latest = select(Seat.game_id).join(Game).where(Seat.entrant_id == entrant, in_ladder)
        wanted.update(session.exec(latest.order_by(col(Seat.game_id).desc()).limit(keep)))
    for table in (Log, Fault):
        its_seat = (col(Seat.game_id) == table.game_id) & (col(Seat.seat) == table.seat)
        clues = select(table.game_id, Seat.entrant_id).select_from(table).join(Game)
        clues = clues.join(Seat, its_seat).where(in_ladder).order_by(col(table.game_id).desc())
        found: Counter[int] = Counter()
        for game, entrant in session.exec(clues):
            found[entrant] += 1
            if entrant in current and found[entrant] <= min(keep, KEPT_CLUES):
                wanted.add(game)
    return wanted


def _strip(session: Session, games: list[int]) -> None:
    """A fault keeps its kind, which reports count."""
    execute = session.connection().execute
    execute(delete(Replay).where(col(Replay.game_id).in_(games)))
    execute(delete(Log).where(col(Log.game_id).in_(games)))
    faults = update(Fault).where(col(Fault.game_id).in_(games))
    execute(faults.values(evidence="The details were not kept.", decision=b""))
