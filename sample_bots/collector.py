"""Builds runs in its own row, and thinks of nothing else.

It uses an ability only to lengthen a run. It never blocks, never helps a team-mate, and wins with
a Lion or an Octopus only by accident. Every rating is measured against this bot, so its play must
never change.
"""

from functools import lru_cache

from arena.sdk import ANIMALS, Animal, Cards, Move, Phase, View

UNSEEN_CARD = 25  # What a blind draw is expected to add to the score.
LETTERS = dict(zip(ANIMALS, "abcdefg*", strict=True))  # The Chameleon is the star.


def choose(view: View) -> Move:
    if view.phase is Phase.DRAW:
        return max(view.legal_moves, key=lambda move: with_card(view, view.decks[move.deck][0]))
    return max(view.legal_moves, key=lambda move: after(view, move))


@lru_cache(maxsize=1 << 12)
def runs(row: Cards) -> int:
    """A score for the best run, and a little for the next best. Four alike beat all else."""
    if row.count(Animal.CHAMELEON) == 2:
        row = tuple(card for card in row if card is not Animal.CHAMELEON)
    letters = "".join([LETTERS[card] for card in row])
    scores = [run_of(letter, letters.replace("*", letter)) for letter in set(letters)]
    second, best = sorted([0, 0, *scores])[-2:]
    return 10 * best + 3 * second


def run_of(letter: str, letters: str) -> int:
    """A run counts most at an end, where it can grow. Strays may yet be moved to join it."""
    if letter * 4 in letters:
        return 1000
    longest = 1 + (letter * 2 in letters) + (letter * 3 in letters)
    at_an_end = len(letters) - min(len(letters.lstrip(letter)), len(letters.rstrip(letter)))
    return 2 * at_an_end + longest + letters.count(letter)


def after(view: View, move: Move) -> int:
    """The score that a move leads to."""
    row = list(view.row)
    match move.kind:
        case "left" if view.revealed:
            return with_ability(view, (view.revealed, *row), 0)
        case "right" if view.revealed:
            return with_ability(view, (*row, view.revealed), len(row))
        case "return" if view.phase is Phase.KEEP_OR_RETURN:
            return with_card(view, view.decks[1 - move.deck][0])
        case "eat" if move.seat == view.seat:
            del row[move.position]
        case "move" if move.seat == view.seat:
            row.insert(move.to, row.pop(move.position))
        case "swap" if view.played_at is not None:
            row[view.played_at] = view.rows[move.seat][move.position]
            if move.seat == view.seat:
                row[move.position] = Animal.MONKEY
        case "call" if view.decks[move.deck][0] in (None, move.animal):
            return max(runs((move.animal, *row)), runs((*row, move.animal)))
        case "again":
            return runs(view.row) + UNSEEN_CARD
    return runs(tuple(row))


def with_card(view: View, card: Animal | None) -> int:
    row = view.row
    if card is None:
        return runs(row) + UNSEEN_CARD
    return max(with_ability(view, (card, *row), 0), with_ability(view, (*row, card), len(row)))


def with_ability(view: View, row: Cards, played_at: int) -> int:
    """The best score for a row whose newest card may still use its ability."""
    results = [row]
    if row[played_at] is Animal.MONKEY:
        others = set().union(*view.rows[: view.seat], *view.rows[view.seat + 1 :])
        results += [(*row[:played_at], card, *row[played_at + 1 :]) for card in others]
    elif row[played_at] in (Animal.CROCODILE, Animal.CRAB):
        for position, card in enumerate(row):
            rest = row[:position] + row[position + 1 :]
            if row[played_at] is Animal.CRAB:
                results += [(*rest[:to], card, *rest[to:]) for to in range(len(row))]
            elif position != played_at:
                results.append(rest)
    return max(map(runs, results))
