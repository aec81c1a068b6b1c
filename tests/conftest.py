import signal

import pytest

from arena.home import Home
from arena.store import Store
from tests.command import Arena
from tests.databases import FOLDERS_ON_BOTH, KINDS, fresh_database


@pytest.fixture(scope="module")
def database_kind(request):
    """Tests in `FOLDERS_ON_BOTH` that need this run once for each kind. Others get SQLite."""
    return getattr(request, "param", "sqlite")


def pytest_generate_tests(metafunc):
    on_both = any(map(metafunc.definition.path.is_relative_to, FOLDERS_ON_BOTH))
    if on_both and "database_kind" in metafunc.fixturenames:
        metafunc.parametrize("database_kind", KINDS, indirect=True, scope="module")


@pytest.fixture
def database_url(database_kind):
    with fresh_database(database_kind) as url:
        yield url


@pytest.fixture(scope="module")
def module_database_url(database_kind):
    """For a store or a server that a whole module shares."""
    with fresh_database(database_kind) as url:
        yield url


@pytest.fixture
def arena(tmp_path, database_url):
    """The real command, with a home and a working directory of its own."""
    with Arena(tmp_path, database_url) as command:
        yield command


@pytest.fixture
def store(tmp_path, database_url):
    """The same store that the `arena` fixture uses."""
    with Store(Home(tmp_path / "home", database_url)) as opened:
        yield opened


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would every command that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if a test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
