"""For a monitor or a proxy: whether the contest can do its work."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from arena.errors import ArenaError
from arena.service.visitors import TheStore
from arena.store.submissions import count_waiting

router = APIRouter(include_in_schema=False)


@router.api_route("/health", methods=["GET", "HEAD"])
def health(request: Request, store: TheStore) -> Response:
    try:
        waiting = count_waiting(store)
    except ArenaError:
        waiting = None
    workers: dict[str, bool] = request.app.state.workers.running()
    healthy = waiting is not None and all(workers.values())
    facts = {"database": waiting is not None, "workers": workers, "waiting_submissions": waiting}
    return JSONResponse({"healthy": healthy} | facts, 200 if healthy else 503)
