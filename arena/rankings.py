"""Standings: of one tournament's games, and of all the rated games of a mode."""

from collections.abc import Collection, Iterable

import numpy as np

from arena.candidates import ANCHOR
from arena.ratings import Results, fit_ratings
from arena.store import Store
from arena.store.bots import entrants_by_id
from arena.store.outcomes import Outcomes, ladder_outcomes, ladder_revision, tournament_outcomes
from arena.store.standings import Standing, Standings, load_standings, save_standings
from arena.store.tables import Tournament
from arena.store.tournaments import entrants_of, withdrawn_from
from referee.rules import Mode


def tournament_standings(store: Store, tournament: Tournament) -> Standings:
    """As published when it finished; until then, from the games so far."""
    published = load_standings(store, Mode(tournament.mode), tournament)
    return published or rank_tournament(store, tournament)


def rank_tournament(store: Store, tournament: Tournament) -> Standings:
    outcomes = tournament_outcomes(store, tournament)
    entrants = [entrant.id for entrant in entrants_of(store, tournament)]
    return _rank(store, outcomes, entrants, withdrawn_from(store, tournament))


def leaderboard(store: Store, mode: Mode) -> Standings:
    """Fitted again only if games have been played since it was stored."""
    revision = ladder_revision(store, mode)
    standings = load_standings(store, mode)
    if standings is None or standings.revision < revision:
        outcomes = ladder_outcomes(store, mode)
        standings = _rank(store, outcomes, np.unique(outcomes.entrants).tolist(), (), revision)
        with store.writing() as session:
            save_standings(session, standings)
    return standings


def _rank(
    store: Store,
    outcomes: Outcomes,
    entrants: Iterable[int],
    withdrawn: Collection[int],
    revision: int = 0,
) -> Standings:
    bots = entrants_by_id(store, entrants)
    rated = outcomes.select(outcomes.counted)
    played, in_fit = outcomes.tallies(), rated.tallies()
    anchors = [bot for bot in bots.values() if bot.label == ANCHOR and bot.id in in_fit]
    anchor = max(anchors, key=lambda bot: (in_fit[bot.id].games, bot.version), default=None)
    sides = np.array(outcomes.mode.sides)
    results = Results(rated.entrants[:, sides], rated.shares[:, sides[:, 0]])
    fit = fit_ratings(results, anchor=anchor.id if anchor else None)

    def order(entrant: int) -> tuple[object, ...]:
        rating, bot = fit.ratings.get(entrant), bots[entrant]
        place = (0, rating.group, -rating.elo) if rating else (1, entrant in withdrawn, 0)
        return (*place, bot.label, bot.version)

    rows = []
    for entrant in sorted(bots, key=order):
        rating, tally = fit.ratings.get(entrant), played.get(entrant)
        status = "provisional" if not rating or rating.provisional else "ranked"
        rows.append(
            Standing(
                entrant=entrant,
                bot=bots[entrant].label,
                version=bots[entrant].version,
                status="withdrawn" if entrant in withdrawn else status,
                rated_games=in_fit[entrant].games if rating else 0,
                **(tally._asdict() if tally else {}),
                **({key: getattr(rating, key) for key in _FITTED} if rating else {}),
            )
        )
    return Standings(outcomes.mode, len(outcomes.entrants), anchor and ANCHOR, rows, revision)


_FITTED = ("elo", "low", "high", "bound", "group", "tier")
