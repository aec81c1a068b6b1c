"""The replay of a finished game."""

from dataclasses import replace

from fastapi import APIRouter, Response

from arena.contest.accounts import may_see_inside
from arena.contest.discretion import without_paths
from arena.errors import InputError, NotFoundError
from arena.service.keeping import one_at_a_time
from arena.service.pages.visits import TheVisit
from arena.store.games import find_game
from arena.text import shown
from arena.viewer.page import replay_html

router = APIRouter()


@router.get("/games/{tournament}/{number}")
@one_at_a_time
def replay(visit: TheVisit, tournament: str, number: str) -> Response:
    id, store = f"{tournament}/{number}", visit.store
    try:
        game = find_game(store, id)
    except InputError:
        raise NotFoundError(f"No game `{shown(id)}` has been played.") from None
    if not game.replay:
        raise NotFoundError(f"The moves of `{id}` are no longer kept. Its result still counts.")
    own = {bot.name for bot in game.bots if may_see_inside(store, visit.visitor, bot.name)}
    played = game.played()
    faults = [
        fault._replace(
            evidence=without_paths(fault.evidence, store.home)
            if game.bots[fault.seat].name in own
            else ""
        )
        for fault in played.faults
    ]
    viewer = visit.request.app.state.replays.get(
        (id, *faults), None, lambda: replay_html(replace(played, faults=faults))
    )
    return visit.page("replay.html", game=game, own=own, replay=viewer)
