from dataclasses import replace

import pytest

from arena.errors import ArenaError
from arena.scheduler import Scheduler
from referee.processes import Referees
from tests.matches import RANDOM, conditions_for, orders_for


def test_the_arenas_own_failure_is_no_bots_loss_and_the_third_stops_the_run(tmp_path):
    conditions = conditions_for(tmp_path, [RANDOM, RANDOM])
    # Only Docker can run a Dockerfile, so this sandbox fails whenever it is asked to.
    unrunnable = conditions.contestants[1]
    unrunnable = replace(unrunnable, program=replace(unrunnable.program, dockerfile="Dockerfile"))
    conditions = replace(conditions, contestants={**conditions.contestants, 1: unrunnable})
    with Referees(1) as referees, pytest.raises(ArenaError, match=r"3 times.*SandboxError"):
        next(Scheduler(conditions, referees).play(iter(orders_for(conditions, 4))))
