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


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if a test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
