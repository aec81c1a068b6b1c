"""Monte Carlo tree search, to show how a bot uses the simulator. It knows nothing but the rules.

Each copy of a simulator has its own luck, so the tree branches on a move and the card it reveals.
"""

from collections import defaultdict
from math import log, sqrt

from arena.sdk import Animal, Move, View
from arena.sdk.simulator import Simulator

VISITS = 200
PLAYOUTS = 8  # From each new node. They are compiled, and cost about as much as the way there.
EXPLORATION = 0.3


def choose(view: View) -> Move:
    game, root = Simulator.from_view(view), Node()
    for _ in range(VISITS):
        root.visit(game.copy())
    return max(root.visits, key=root.wins.__getitem__)


class Node:
    def __init__(self) -> None:
        self.visits: dict[Move, int] = {}
        self.wins: dict[Move, float] = defaultdict(float)
        self.children: dict[tuple[Move, Animal | None], Node] = defaultdict(Node)

    def visit(self, game: Simulator) -> tuple[float, ...]:
        """Walk down to a move that is new, and play the round out. Gives each seat's share."""
        seat, crowns, move = game.turn, game.half_crowns, self.pick(game.legal_moves)
        game.play(move)
        if game.half_crowns != crowns:
            # The move won this round, and the next has been dealt.
            shares = tuple(float(seat in game.mode.side_of(each)) for each in range(len(crowns)))
        elif move in self.visits and not game.over:
            shares = self.children[move, game.revealed].visit(game)
        else:
            shares = game.playouts(PLAYOUTS, one_round=True).shares
        self.visits[move] = self.visits.get(move, 0) + 1
        self.wins[move] += shares[seat]
        return shares

    def pick(self, moves: tuple[Move, ...]) -> Move:
        """Each move once, and then the one with the highest upper confidence bound."""
        for move in moves:
            if move not in self.visits:
                return move
        doubt = EXPLORATION * sqrt(log(sum(self.visits.values())))
        return max(
            moves, key=lambda m: self.wins[m] / self.visits[m] + doubt / sqrt(self.visits[m])
        )
