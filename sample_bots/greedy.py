"""Makes the move that leaves the best table at the end of this turn, and looks no further.

`strength` says how near one row is to an Alliance. A move is worth the strength that it adds to
our side's rows, less what it adds to our opponents'. Blocking and helping both follow from that.
"""

from collections.abc import Iterable
from functools import lru_cache

from arena.sdk import (
    ANIMALS,
    Animal,
    Cards,
    Move,
    Phase,
    View,
    alliance_in,
    count_pairs,
    longest_run,
)

# What each way to win is worth, by the number of cards that it still lacks.
OPEN_RUN = {1: 0.45, 2: 0.10}
ANY_RUN = {1: 0.20, 2: 0.04}
LION = {1: 0.60, 2: 0.33, 3: 0.18, 4: 0.10, 5: 0.05, 6: 0.02}
OCTOPUS = {1: 0.40, 2: 0.14, 3: 0.04}
CHAMELEON = 0.05
ALLIANCE = 3.0

WIN_NOW = 100.0
EXTRA_TURN = 0.20
USUAL_GIFT = 0.15  # What an unseen card does for the next player.
ABILITY = {Animal.CROCODILE: 0.12, Animal.CRAB: 0.12, Animal.MONKEY: 0.22}  # Of an unseen card.
TEAM_MATE, OPPONENTS = 0.9, 0.8  # How much their rows matter, beside our own.


def choose(view: View) -> Move:
    if view.phase is Phase.DRAW:
        # An unseen card first: if it is poor, we can still put it back and take the known one.
        for move in view.legal_moves:
            if view.decks[move.deck][0] is None:
                return move
    return max(view.legal_moves, key=Judge(view).move)


@lru_cache(maxsize=1 << 13)
def strength(row: Cards) -> float:
    """Roughly a row's chance to win soon: all three ways to win, added up."""
    if row.count(Animal.CHAMELEON) == 2:
        return strength(tuple(card for card in row if card is not Animal.CHAMELEON))
    if alliance_in(row):
        return ALLIANCE
    kinds = set(row)
    return (
        OPEN_RUN.get(4 - run_at_end(row[:3]), 0)
        + OPEN_RUN.get(4 - run_at_end(row[:-4:-1]), 0) * (len(row) > 3)
        + ANY_RUN.get(4 - longest_run(row), 0)
        + LION.get(max(7 - len(kinds), 1 if Animal.LION in kinds else 2), 0)
        + OCTOPUS.get(max(3 - count_pairs(row), 0) + (Animal.OCTOPUS not in kinds), 0)
        + CHAMELEON * (Animal.CHAMELEON in kinds)
    )


@lru_cache(maxsize=1 << 10)
def run_at_end(cards: Cards) -> int:
    """How many of these cards, read inwards from a row's end, are alike."""
    while longest_run(cards) < len(cards):
        cards = cards[:-1]
    return len(cards)


def without(row: Cards, position: int) -> Cards:
    return row[:position] + row[position + 1 :]


def inserted(row: Cards, position: int, card: Animal) -> Cards:
    return (*row[:position], card, *row[position:])


def replaced(row: Cards, position: int, card: Animal) -> Cards:
    return inserted(without(row, position), position, card)


def extended(row: Cards, card: Animal) -> Cards:
    """The row with the card at its better end."""
    return max((card, *row), (*row, card), key=strength)


@lru_cache(maxsize=1 << 10)
def extremes(row: Cards, ability: Animal) -> tuple[Cards, Cards]:
    """The weakest row and the strongest that a Crocodile or a Crab can make of this one."""
    places = range(len(row))
    if ability is Animal.CROCODILE:
        results = [without(row, at) for at in places]
    else:
        results = [inserted(without(row, at), to, row[at]) for at in places for to in places]
    ranked = sorted([row, *results], key=strength)
    return ranked[0], ranked[-1]


class Judge:
    """Values moves and cards, from one seat's point of view."""

    def __init__(self, view: View) -> None:
        self.view, self.me, self.rows = view, view.seat, view.rows
        self.tops = [deck[0] if deck else None for deck in view.decks]
        opponents = view.opponents
        self.weights = [0.0] * len(self.rows)
        for seat in opponents:
            # Among many opponents, blocking one helps the others as much as it helps us.
            self.weights[seat] = -OPPONENTS / len(opponents)
        if view.team_mate is not None:
            self.weights[view.team_mate] = TEAM_MATE
        self.weights[self.me] = 1.0
        self.next_seat = opponents[0]

    def gain(self, seat: int, row: Cards) -> float:
        """What it is worth to us that a seat's row becomes `row`."""
        if seat == self.me and strength(row) == ALLIANCE:
            return WIN_NOW
        return self.weights[seat] * (strength(row) - strength(self.rows[seat]))

    def change(self, mine: Cards, seat: int, row: Cards) -> float:
        """The same, in a turn that has already made our own row `mine`."""
        return self.gain(seat, row) + (self.gain(self.me, mine) if seat != self.me else 0)

    def move(self, move: Move) -> float:
        """What a legal move is worth."""
        view, mine = self.view, self.rows[self.me]
        match move.kind:
            case "draw":
                return self.card(self.tops[move.deck])
            case "left" | "right":
                assert view.revealed
                at = 0 if move == "left" else len(mine)
                return self.played(inserted(mine, at, view.revealed), at) + self.gift(*self.tops)
            case "return" if view.phase is Phase.RETURN:
                return self.gift(view.revealed, self.tops[1 - move.deck])
            case "return":
                return self.card(self.tops[1 - move.deck]) + self.gift(view.revealed)
            case "eat":
                return self.change(mine, move.seat, without(self.rows[move.seat], move.position))
            case "move":
                row = self.rows[move.seat]
                row = inserted(without(row, move.position), move.to, row[move.position])
                return self.change(mine, move.seat, row)
            case "swap":
                assert view.played_at is not None
                return self.swap(mine, view.played_at, move.seat, move.position)
            case "again":
                return self.gain(self.me, mine) + EXTRA_TURN
            case "call":
                return self.call(move.animal, self.tops[move.deck])
        return self.gain(self.me, mine)

    def card(self, card: Animal | None) -> float:
        """What a card is worth to play; None is an unseen card."""
        mine = self.rows[self.me]
        if card:
            return max(self.played((card, *mine), 0), self.played((*mine, card), len(mine)))
        return self.hope(ANIMALS)

    def hope(self, cards: Iterable[Animal]) -> float:
        """What an unseen card is worth on average, if we get to play it only when it is listed."""
        mine, unseen = self.rows[self.me], self.view.unseen
        return sum(
            unseen[card] * (min(self.gain(self.me, extended(mine, card)), 1) + ABILITY.get(card, 0))
            for card in cards
        ) / sum(unseen.values())

    def played(self, mine: Cards, at: int) -> float:
        """What our row is worth with a new card `at` one end, and its ability put to best use."""
        card, placed = mine[at], self.gain(self.me, mine)
        rows = (dict(enumerate(self.rows)) | {self.me: mine}).items()
        uses: list[float] = []
        if card in (Animal.CROCODILE, Animal.CRAB):
            uses = [self.change(mine, s, new) for s, row in rows for new in extremes(row, card)]
        elif card is Animal.MONKEY:
            uses = [self.swap(mine, at, s, other) for s, row in rows for other in range(len(row))]
        elif card is Animal.HERMIT_CRAB and (Animal.CRAB in mine or Animal.CHAMELEON in mine):
            uses = [placed + EXTRA_TURN]
        elif card is Animal.PARROT:
            uses = [self.gain(self.me, extended(mine, top)) for top in self.tops if top]
        return max([placed, *uses])

    def swap(self, mine: Cards, monkey: int, seat: int, position: int) -> float:
        theirs = mine if seat == self.me else self.rows[seat]
        mine = replaced(mine, monkey, theirs[position])
        return self.change(
            mine, seat, replaced(mine if seat == self.me else theirs, position, Animal.MONKEY)
        )

    def call(self, animal: Animal, top: Animal | None) -> float:
        if strength(self.rows[self.me]) == ALLIANCE:
            return 0  # The round is ours if we pass.
        answers = (animal, Animal.CHAMELEON) if animal is not Animal.CHAMELEON else (animal,)
        if top:
            return self.card(top) if top in answers else 0
        return self.hope(answers)

    def gift(self, *tops: Animal | None) -> float:
        """What it costs to leave these cards on top of the decks for the next player."""
        row = self.rows[self.next_seat]
        gains = [min(strength(extended(row, top)) - strength(row), 1) for top in tops if top]
        return self.weights[self.next_seat] * max([USUAL_GIFT, *gains])
