"""Runs a program once in a sandbox, with a plain socket where a bot would find its referee."""

import contextlib
import io
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from referee.limits import Limits
from referee.sandboxes.interface import BotProcess, BuildError, Program, Sandbox
from referee.sandboxes.leftovers import owned_name

_POLL_SECONDS = 0.05
_Result = TypeVar("_Result")


@contextlib.contextmanager
def run_errand(
    sandbox: Sandbox,
    program: Program,
    limits: Limits,
    seconds: float,
    environment: Mapping[str, str],
) -> Iterator[BinaryIO]:
    """What the program sends to $ARENA_ADDRESS. It must then wait, and is ended with the block.

    Reading raises BuildError, with the end of its output, if it ends or runs out of time first.
    """
    sandbox.prepare(program)
    with errand_folder() as folder, listening(folder) as (listener, address):
        process = sandbox.start(program, limits, address, environment)
        try:
            with io.BufferedReader(_Report(process, listener, seconds)) as report:
                yield report
        finally:
            process.stop()


class _Report(io.RawIOBase):
    def __init__(self, process: BotProcess, listener: socket.socket, seconds: float) -> None:
        self._process, self._listener, self._seconds = process, listener, seconds
        self._deadline = time.monotonic() + seconds
        self._connection: socket.socket | None = None
        listener.settimeout(_POLL_SECONDS)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._connection:
            self._connection = self._wait_for(self._listener.accept)[0]
            self._connection.settimeout(_POLL_SECONDS)
        connection = self._connection
        return self._wait_for(lambda: connection.recv_into(buffer))

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        super().close()

    def _wait_for(self, attempt: Callable[[], _Result]) -> _Result:
        reason = f"took more than {self._seconds:g} s"
        while time.monotonic() < self._deadline:
            with contextlib.suppress(TimeoutError, ConnectionError):
                if result := attempt():
                    return result
                time.sleep(_POLL_SECONDS)  # It has hung up, and its ending will say why.
            if ending := self._process.poll():
                reason = ending.reason
                break
        self._process.stop()
        lines = self._process.take_output().rstrip().splitlines()
        raise BuildError("\n  | ".join([f"it {reason}.", *lines]))


@contextlib.contextmanager
def errand_folder() -> Iterator[Path]:
    """A temporary folder whose path leaves room for a socket's name."""
    fits_a_socket = sys.platform == "win32" or len(tempfile.gettempdir().encode()) < 50
    with tempfile.TemporaryDirectory(
        prefix=owned_name()[:-8], dir=None if fits_a_socket else "/tmp"
    ) as temporary:
        yield Path(temporary)


@contextlib.contextmanager
def listening(temporary: Path) -> Iterator[tuple[socket.socket, str]]:
    """A listener, and its address as `Sandbox.start` wants it."""
    if sys.platform == "win32":
        with socket.create_server(("127.0.0.1", 0)) as listener:
            yield listener, f"127.0.0.1:{listener.getsockname()[1]}"
    else:
        path = open_folder(temporary / "s") / "s"
        with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
            path.chmod(0o666)
            yield listener, f"unix:{path}"


def open_folder(path: Path) -> Path:
    """A new folder that a sandbox's user can read."""
    path.mkdir()
    path.chmod(0o755)
    return path
