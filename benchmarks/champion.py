"""`champion` against a table of `greedy` in each mode: real tournaments, each on a fresh seed."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from referee.rules import Mode

LEAST_ELO_IN_2P, MOST_MS = 200, 5


def arena(home: str, *arguments: str) -> Any:
    command = [Path(sys.executable).with_name("arena"), *arguments, "--json"]
    environment = os.environ | {"ARENA_HOME": home, "ARENA_DB": ""}
    return json.loads(subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL))


def measure(bot: str, mode: Mode, games: int) -> bool:
    rivals = [f"greedy{number}=greedy" for number in range(1, len(mode.sides))]
    with tempfile.TemporaryDirectory() as home:
        options = ("--name=cup", f"--mode={mode}", f"--games={games}")
        result = arena(home, "tournament", "run", bot, *rivals, *options)
        play = arena(home, "report", "cup")["play"]
    [ours] = (row for row in result["standings"] if row["bot"] == bot)
    others = [row for row in result["standings"] if row is not ours]
    lead = ours["elo"] - sum(row["elo"] for row in others) / len(others)
    [ms] = (row["ms_per_move"] for row in play if row["bot"] == bot)
    clearly_first = ours["low"] > max(row["high"] for row in others)
    print(
        f"{mode:4} won {ours['wins'] / ours['games']:.1%} of {ours['games']:,} games, "
        f"{lead:+.0f} Elo, {ms:.2f} ms a decision; "
        f"{'its interval is above all others' if clearly_first else 'NOT clearly first'}",
        flush=True,
    )
    far_enough = mode is not Mode.TWO_PLAYERS or lead >= LEAST_ELO_IN_2P
    return clearly_first and far_enough and ms < MOST_MS and not ours["faults"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modes", nargs="*", type=Mode, default=list(Mode))
    parser.add_argument("--bot", default="champion", help="another sample, such as mcts")
    parser.add_argument("--games", type=int, default=360, help="in each mode; thrice that in 2p")
    options = parser.parse_args()
    met = [
        measure(options.bot, mode, options.games * (3 if mode is Mode.TWO_PLAYERS else 1))
        for mode in options.modes
    ]
    if not all(met):
        sys.exit("A target is missed.")


if __name__ == "__main__":
    main()
