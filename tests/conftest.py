import pytest

from arena.home import Home
from arena.store import Store
from tests.command import Arena


@pytest.fixture
def arena(tmp_path):
    """The real command, with a home and a working directory of its own."""
    with Arena(tmp_path) as command:
        yield command


@pytest.fixture
def store(tmp_path):
    """The same store that the `arena` fixture uses."""
    with Store(Home(tmp_path / "home")) as opened:
        yield opened
