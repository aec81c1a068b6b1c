"""Searches the cards that may come, and asks a net that learnt by self-play about the rest.

The search stops after an amount of work, not of time, so the same position gets the same move.
"""

from pathlib import Path

from arena.sdk import Move, View
from arena.sdk.simulator import Simulator, ValueNet

NET = ValueNet(Path(__file__).with_name("weights.bin"))
WORK = 10_000


def choose(view: View) -> Move:
    values = NET.move_values(Simulator.from_view(view), view.params.get("work", WORK))
    return max(values, key=values.__getitem__)
