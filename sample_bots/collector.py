"""Builds runs at the ends of its row, and thinks of nothing else.

It uses no ability, and never looks at another row. Every rating is measured against this bot, so
its play must never change.
"""

from arena.sdk import Animal, Cards, Move, Phase, View


def choose(view: View) -> Move:
    if view.phase is Phase.DRAW:
        return max(view.legal_moves, key=lambda move: appeal(view.row, view.decks[move.deck][0]))
    if view.revealed is None:
        return view.legal_moves[0]  # Pass on an ability, or discard two Chameleons.

    left, right = runs_with(view.row, view.revealed)
    if max(left, right) < 2 and view.row:
        returns = [move for move in view.legal_moves if move.kind == "return"]
        if returns:
            # Returning the card to one deck reveals the top of the other.
            return max(returns, key=lambda move: appeal(view.row, view.decks[1 - move.deck][0]))
    if left == right and view.row:
        # Either end is as good for this card, so cover the shorter run.
        left, right = run_at_start(view.row[::-1]), run_at_start(view.row)
    return Move("left" if left > right else "right")


def appeal(row: Cards, card: Animal | None) -> float:
    """An unseen card is better than one that is known not to fit."""
    return max(runs_with(row, card)) if card else 1.5


def runs_with(row: Cards, card: Animal) -> tuple[int, int]:
    """The run that the card would make at the left end, and at the right."""
    if card is Animal.CHAMELEON and card in row:
        return 0, 0  # Both Chameleons would be discarded.
    return run_at_start((card, *row)), run_at_start((card, *reversed(row)))


def run_at_start(cards: Cards) -> int:
    animals = set()
    for length, card in enumerate(cards):
        if card is not Animal.CHAMELEON:
            animals.add(card)
        if len(animals) > 1:
            return length
    return len(cards)
