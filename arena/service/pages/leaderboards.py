"""The front page."""

from typing import Literal

from fastapi import APIRouter, Response

from arena.service.pages.visits import TheVisit
from referee.rules import Mode

router = APIRouter()


@router.api_route("/", methods=["GET", "HEAD"])
async def leaderboard(
    visit: TheVisit, mode: Mode | None = None, versions: Literal["all"] | None = None
) -> Response:
    mode = mode or visit.settings.modes[0]
    board = visit.overview.boards[mode]
    return visit.page(
        "leaderboard.html",
        live=True,
        mode=mode,
        modes=visit.overview.modes,
        board=board,
        every_version=bool(versions),
        own=board.rows_by_owner.get(visit.visitor.id, []) if visit.visitor else [],
    )
