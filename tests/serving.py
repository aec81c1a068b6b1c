"""A real `arena serve` on loopback, and people who use it.

with Server(arena) as server:
    ann = server.entrant("Ann")
    assert ann.submit("mine")["state"] == "accepted"
"""

import io
import re
import subprocess
import zipfile

import pytest
import requests

from arena.contest.accounts import create_account, sign_in_link
from arena.contest.settings import change_settings
from arena.home import Home
from arena.store import Store
from tests.command import COMMAND, FIRST_MOVE_BOT, wait_until


class Server:
    """It has no ladder unless given `jobs`. Other keywords are the contest's settings."""

    def __init__(self, arena, *arguments, jobs=0, **settings):
        self.arena = arena
        self.store = Store(Home(arena.home, arena.database_url))
        self.process = None
        self.port = 0
        self._arguments = ["--jobs", jobs, *arguments]
        self._stdout, self._stderr = (arena.home.with_name(name) for name in ("out", "log"))
        if settings:
            self.set(**settings)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        self.store.engine.dispose()

    def start(self):
        """Also after `stop` or `kill`, and then on the same port."""
        with self._stdout.open("w") as stdout, self._stderr.open("a") as stderr:
            self.process = subprocess.Popen(
                [COMMAND, "serve", "--port", str(self.port), *map(str, self._arguments)],
                cwd=self.arena.folder,
                env=self.arena.environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
        wait_until(lambda: "http" in self.printed or self.process.poll() is not None, 120)
        if self.process.poll() is not None and "no sandbox here is fit" in self.log:
            pytest.skip("this machine has no sandbox that is fit for strangers")
        assert self.process.poll() is None, self.log
        if link := re.search(r"/sign-in/(\w+)", self._printed_when_ready()):
            self.organiser = Person(self, "organiser", link[1])

    def _printed_when_ready(self):
        self.port = int(re.search(r"http://\S+:(\d+)", self.printed)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.stranger = Person(self, "a stranger", None)
        self.stranger.get("/api/contest").raise_for_status()
        return self.printed

    def stop(self):
        """Gives its exit status."""
        if self.process:
            self.process.terminate()
            try:
                return self.process.wait(60)
            finally:
                self.kill()
        return None

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def printed(self):
        return self._stdout.read_text("utf-8")

    @property
    def log(self):
        return self._stderr.read_text("utf-8")

    def set(self, **settings):
        change_settings(self.store, **settings)

    def entrant(self, name):
        return Person(self, name, create_account(self.store, name)[1])


class Person:
    """Calls the API with their token. `link` signs them in to the pages or the command line."""

    def __init__(self, server, name, token):
        self.server, self.name, self.token = server, name, token
        self.link = token and sign_in_link(server.url, token)

    def request(self, method, path, headers=(), **options):
        signed = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        with requests.Session() as session:
            session.trust_env = False
            return session.request(
                method,
                self.server.url + path,
                headers=signed | dict(headers),
                timeout=120,
                **options,
            )

    def get(self, path, **parameters):
        return self.request("GET", path, params=parameters)

    def upload(self, name, code=FIRST_MOVE_BOT):
        """The server's answer. `code` is a Python file's, or the files of a zip by their paths."""
        is_zip = isinstance(code, dict)
        parameters = {"name": name, "file_name": "upload.zip" if is_zip else "upload.py"}
        body = zipped(code) if is_zip else code.encode()
        return self.request("POST", "/api/submissions", params=parameters, data=body)

    def verdict(self, id):
        def settled():
            found = self.get(f"/api/submissions/{id}").json()
            return found if found["state"] in ("accepted", "failed") else None

        return wait_until(settled, 180)

    def submit(self, name, code=FIRST_MOVE_BOT):
        """Upload, and wait for the verdict."""
        answer = self.upload(name, code)
        assert answer.status_code == 202, answer.text
        return self.verdict(answer.json()["id"])


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return content.getvalue()


# It passes an upload's check, and faults in a tournament that allows 20 s a move.
SECRETIVE_BOT = """\
def choose(view):
    print("MY-PRINT \\x1b[2J")
    if view.time_left > 19:
        raise ValueError("MY-EVIDENCE")  # MY-CODE
    return view.legal_moves[0]
"""
SEED = "the-secret-seed"


def play_with_faults(server, bot):
    """The tournament `cup`, in which a SECRETIVE_BOT faults in both games."""
    options = ["--games", 2, "--jobs", 1, "--move-time", 20, "--seed", SEED, "--name", "cup"]
    server.arena("tournament", "run", bot, "random", *options, status=None)
