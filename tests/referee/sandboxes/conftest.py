import contextlib

import pytest

from tests.referee.sandboxes.bench import CONFINING, EVERY, Bench, sandbox_or_skip


@pytest.fixture
def bench_for():
    with contextlib.ExitStack() as cleanup:
        yield lambda variant: Bench(sandbox_or_skip(variant), cleanup)


@pytest.fixture(params=EVERY)
def bench(request, bench_for):
    return bench_for(request.param)


@pytest.fixture(params=CONFINING)
def confined(request, bench_for):
    return bench_for(request.param)
