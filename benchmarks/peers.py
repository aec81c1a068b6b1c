"""Moves a second of other arenas at Connect Four, between random players in one process.

Neither has a sandbox or stores its games. Run it with a Python that has them installed.
"""

import contextlib
import random
import sys
import time
from collections.abc import Callable

SECONDS = 5


def kaggle_environments() -> Callable[[], int]:
    from kaggle_environments import make

    environment = make("connectx")
    return lambda: len(environment.run(["random", "random"])) - 1


def pettingzoo() -> Callable[[], int]:
    from pettingzoo.classic import connect_four_v3

    environment = connect_four_v3.env()

    def play() -> int:
        environment.reset()
        moves = 0
        for _ in environment.agent_iter():
            seen, _, ended, cut_short, _ = environment.last()
            over = ended or cut_short
            environment.step(None if over else random.choice(seen["action_mask"].nonzero()[0]))
            moves += not over
        return moves

    return play


def main() -> None:
    for peer in (kaggle_environments, pettingzoo):
        with contextlib.suppress(ImportError):
            with contextlib.redirect_stdout(sys.stderr):
                play = peer()
            start, moves = time.perf_counter(), 0
            while (seconds := time.perf_counter() - start) < SECONDS:
                moves += play()
            print(peer.__name__, moves / seconds)


if __name__ == "__main__":
    main()
