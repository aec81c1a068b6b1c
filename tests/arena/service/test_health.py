import os
import re
import signal

import pytest
from sqlalchemy import text

from tests.command import wait_until
from tests.serving import Server


@pytest.mark.slow
def test_health_tells_of_a_dead_worker_and_of_a_failing_database(arena):
    with Server(arena) as server:

        def health(status):
            answer = server.stranger.get("/health")
            return answer.status_code == status and answer.json()

        workers = wait_until(lambda: re.findall(r"checker 1 is process (\d+)", server.log))
        assert wait_until(lambda: health(200))["waiting_submissions"] == 0
        os.kill(int(workers[0]), signal.SIGKILL)
        assert wait_until(lambda: health(503))["workers"]["checker 1"] is False
        wait_until(lambda: health(200))

        with server.store.writing() as session:
            session.connection().execute(text("ALTER TABLE submission RENAME TO mislaid"))
        assert health(503)["database"] is False
