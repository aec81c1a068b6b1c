"""Decisions a second of random playouts on one core, beside OpenSpiel's C++ loop on Crazy Eights.

OpenSpiel is no dependency: `pip install open_spiel`, here or for the Python named by an option.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time

TARGET = 5
SECONDS, RUNS = 1, 5


def open_spiel() -> float:
    """Its chance steps, such as dealing, count as decisions, though ours are part of a move."""
    import pyspiel

    game = pyspiel.load_game("crazy_eights")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    states, seconds = [], 0.0
    while seconds < SECONDS:
        states.append(game.new_initial_state())
        start = time.perf_counter()
        pyspiel.evaluate_bots(states[-1], bots, len(states))
        seconds += time.perf_counter() - start
    return sum(len(state.history()) for state in states) / seconds


def ours(mode: str) -> float:
    from arena.sdk import Mode
    from arena.sdk.simulator import Simulator

    game, decisions, start = Simulator(Mode(mode)), 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        decisions += game.playouts(1000).decisions
    return decisions / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers-python", default=sys.executable, help="where it is installed")
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peer:
        print(statistics.median(open_spiel() for _ in range(RUNS)))
        return
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    peer = subprocess.run([options.peers_python, __file__, "--peer"], stdout=subprocess.PIPE)
    if peer.returncode:
        sys.exit("OpenSpiel did not run: pip install open_spiel")
    theirs, ratios = float(peer.stdout), []
    print(f"OpenSpiel {theirs / 1e6:6.2f} million a second")
    for mode in ("2p", "3p", "4p", "5p", "2v2"):
        rate = statistics.median(ours(mode) for _ in range(RUNS))
        ratios.append(rate / theirs)
        print(f"{mode:9} {rate / 1e6:6.2f} million a second {rate / theirs:5.1f} x", flush=True)
    if min(ratios) < TARGET:
        sys.exit(f"The target of {TARGET} times is missed.")


if __name__ == "__main__":
    main()
