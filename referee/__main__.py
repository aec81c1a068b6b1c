"""A referee process: batches come pickled on standard input, and reports leave on standard output.

When its input ends, whoever started it is done or dead, and it ends too, with all its bots.
"""

import gc
import os
import pickle
import queue
import sys
import threading
from contextlib import suppress
from time import monotonic

from referee.hall import play_batch
from referee.lobby import PATROL_SECONDS, Lobby
from referee.records import Batch, GameRecord, Report

REPORT_SECONDS = 0.2


class _RefereeProcess:
    def __init__(self) -> None:
        self._reports = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        # Nothing that a library prints may get in among the reports.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self._batches: queue.SimpleQueue[Batch] = queue.SimpleQueue()
        self._dismissed = threading.Event()
        self._records: list[GameRecord] = []
        self._reported_at = 0.0

    def run(self) -> None:
        threading.Thread(target=self._read_batches, daemon=True).start()
        with Lobby(self._on_patrol) as lobby:
            while True:
                lobby.patrol()
                with suppress(queue.Empty):
                    self._play(self._batches.get(timeout=PATROL_SECONDS / 2), lobby)

    def _play(self, batch: Batch, lobby: Lobby) -> None:
        try:
            for record in play_batch(batch, lobby):
                self._records.append(record)
        except Exception as error:
            self._report(done=True, failure=f"{type(error).__name__}: {error}")
        else:
            self._report(done=True)

    def _on_patrol(self) -> None:
        if self._dismissed.is_set():
            raise SystemExit
        if self._records and monotonic() - self._reported_at > REPORT_SECONDS:
            self._report(done=False)

    def _report(self, done: bool, failure: str | None = None) -> None:
        try:
            pickle.dump(Report(self._records, done, failure), self._reports)
            self._reports.flush()
        except OSError:
            raise SystemExit from None
        self._records, self._reported_at = [], monotonic()

    def _read_batches(self) -> None:
        try:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._batches.put(pickle.load(sys.stdin.buffer))
        finally:
            self._dismissed.set()


if __name__ == "__main__":
    # Play makes many short-lived tuples and few cycles, so collecting often only costs time.
    gc.freeze()
    gc.set_threshold(50_000)
    with suppress(SystemExit):
        _RefereeProcess().run()
    # All is cleaned up, and an orderly exit would only wait for gRPC's threads.
    os._exit(0)
