"""Makes the move that leaves the best table at the end of this turn, and looks no further.

`strength` says how near one row is to an Alliance. A move is worth the strength that it adds to
our side's rows, less what it adds to our opponents'. Blocking and helping both follow from that.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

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
OPEN_RUN = {1: 0.33, 2: 0.10}
ANY_RUN = {1: 0.15, 2: 0.04}
LION = {1: 0.60, 2: 0.33, 3: 0.18, 4: 0.10, 5: 0.05, 6: 0.02}
OCTOPUS = {1: 0.30, 2: 0.14, 3: 0.04}
CHAMELEON = 0.05
ALLIANCE = 3.0

WIN_NOW = 100.0
LUCKY_WIN = 1.0
EXTRA_TURN = 1.6
USUAL_GIFT = 0.15  # What an unseen card does for the next player.
WINNING_GIFT = 1.1
# An unseen card's ability is worth this much, and this many times what our opponents threaten.
ABILITY = {Animal.CROCODILE: 0.04, Animal.CRAB: 0.08, Animal.MONKEY: 0.15}
BLOCKING = {Animal.CROCODILE: 1.1, Animal.CRAB: 0.1, Animal.MONKEY: 0.30}
TEAM_MATE, OPPONENTS = 0.9, 1.1  # How much their rows matter, beside our own.

Rows = tuple[Cards, ...]
Tops = tuple[Cards, Cards]
"""For each deck, the known cards above its first unseen one."""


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


def with_row(rows: Rows, seat: int, row: Cards) -> Rows:
    return (*rows[:seat], row, *rows[seat + 1 :])


def swapped(rows: Rows, seat: int, monkey: int, other: int, position: int) -> Rows:
    rows = with_row(rows, seat, replaced(rows[seat], monkey, rows[other][position]))
    return with_row(rows, other, replaced(rows[other], position, Animal.MONKEY))


def put_back(tops: Tops, deck: int, card: Animal) -> Tops:
    return (tops[0], (card, *tops[1])) if deck else ((card, *tops[0]), tops[1])


def taken(tops: Tops, deck: int) -> Tops:
    return (tops[0], tops[1][1:]) if deck else (tops[0][1:], tops[1])


def known_draws(tops: Tops) -> Iterator[tuple[Animal, Tops]]:
    return ((cards[0], taken(tops, deck)) for deck, cards in enumerate(tops) if cards)


def draws_again(row: Cards, card: Animal) -> bool:
    """A Parrot is sure to only if it calls a known card."""
    has_crab = Animal.CRAB in row or Animal.CHAMELEON in row
    return card is Animal.PARROT or (card is Animal.HERMIT_CRAB and has_crab)


@lru_cache(maxsize=1 << 12)
def prospect(row: Cards, tops: Tops, loot: frozenset[Animal]) -> float:
    """The most strength that known cards can give a row in one go. A Monkey can steal `loot`."""
    best = strength(row)
    for card, rest in known_draws(tops):
        for at in (0, len(row)):
            played = inserted(row, at, card)
            if card in (Animal.CROCODILE, Animal.CRAB):
                played = extremes(played, card)[1]
            best = max(best, prospect(played, rest, loot) if draws_again(row, card) else 0)
            best = max(best, strength(played))
            if card is Animal.MONKEY:
                best = max([best, *(strength(inserted(row, at, stolen)) for stolen in loot)])
    return best


class Judge:
    """Values moves and cards, from one seat's point of view."""

    def __init__(self, view: View) -> None:
        self.view, self.me, self.rows = view, view.seat, view.rows
        first, second = (tuple(filter(None, takewhile(bool, deck[:3]))) for deck in view.decks)
        self.tops = (first, second)
        opponents = view.opponents
        self.weights = [0.0] * len(self.rows)
        for seat in opponents:
            # Among many opponents, blocking one helps the others as much as it helps us.
            self.weights[seat] = -OPPONENTS / len(opponents)
        if view.team_mate is not None:
            self.weights[view.team_mate] = TEAM_MATE
        self.weights[self.me] = 1.0
        self.next_seat = opponents[0]

    def table(self, rows: Rows, tops: Tops) -> float:
        """What it is worth to end the turn with this table."""
        if strength(rows[self.me]) == ALLIANCE:
            return WIN_NOW
        worth = sum(weight * strength(row) for weight, row in zip(self.weights, rows, strict=True))
        return worth + self.weights[self.next_seat] * self.gift(rows, tops)

    def gift(self, rows: Rows, tops: Tops) -> float:
        """What the cards on top of the decks will do for the next player."""
        if not any(tops):
            return USUAL_GIFT
        row = rows[self.next_seat]
        loot = frozenset[Animal]().union(*rows[: self.next_seat], *rows[self.next_seat + 1 :])
        best = prospect(row, tops, loot)
        return WINNING_GIFT if best == ALLIANCE else max(best - strength(row), USUAL_GIFT)

    def move(self, move: Move) -> float:
        """What a legal move is worth."""
        view, rows, tops, card = self.view, self.rows, self.tops, self.view.revealed
        match move.kind:
            case "draw":
                return self.draw(rows, tops, move.deck)
            case "left" | "right":
                assert card
                return self.played(rows, tops, card, 0 if move == "left" else len(rows[self.me]))
            case "return":
                assert card
                tops = put_back(tops, move.deck, card)
                if view.phase is not Phase.RETURN:
                    return self.draw(rows, tops, 1 - move.deck)
            case "eat":
                rows = with_row(rows, move.seat, without(rows[move.seat], move.position))
            case "move":
                row = rows[move.seat]
                row = inserted(without(row, move.position), move.to, row[move.position])
                rows = with_row(rows, move.seat, row)
            case "swap":
                assert view.played_at is not None
                rows = swapped(rows, self.me, view.played_at, move.seat, move.position)
            case "again":
                return self.again(rows, tops)
            case "call":
                return self.call(move.animal, move.deck)
        return self.table(rows, tops)

    def draw(self, rows: Rows, tops: Tops, deck: int) -> float:
        """What it is worth to play a deck's top card."""
        if not tops[deck]:
            return self.hope(rows, tops, ANIMALS)
        ends = (0, len(rows[self.me]))
        return max(self.played(rows, taken(tops, deck), tops[deck][0], at) for at in ends)

    def hope(self, rows: Rows, tops: Tops, cards: Iterable[Animal]) -> float:
        """What an unseen card is worth on average, if we get to play it only when it is listed."""
        row, unseen, now = rows[self.me], self.view.unseen, self.table(rows, tops)
        threat, gains = max(strength(row) - now, 0), 0.0
        for card in cards:
            best = strength(extended(row, card))
            gain = LUCKY_WIN + threat if best == ALLIANCE else best - strength(row)
            gains += unseen[card] * (gain + ABILITY.get(card, 0) + BLOCKING.get(card, 0) * threat)
        return now + gains / max(sum(unseen.values()), 1)

    def played(self, rows: Rows, tops: Tops, card: Animal, at: int) -> float:
        """What a card is worth `at` one end of our row, with its ability put to best use."""
        rows = with_row(rows, self.me, inserted(rows[self.me], at, card))
        tables = [rows]
        for seat, row in enumerate(rows):
            if card in (Animal.CROCODILE, Animal.CRAB):
                tables += [with_row(rows, seat, new) for new in extremes(row, card)]
            elif card is Animal.MONKEY:
                tables += [swapped(rows, self.me, at, seat, other) for other in range(len(row))]
        uses = [self.table(each, tops) for each in tables]
        if card is Animal.PARROT:
            uses += self.known_cards(rows, tops)
        elif draws_again(rows[self.me], card):
            uses.append(self.again(rows, tops))
        return max(uses)

    def again(self, rows: Rows, tops: Tops) -> float:
        return max([self.table(rows, tops) + EXTRA_TURN, *self.known_cards(rows, tops)])

    def known_cards(self, rows: Rows, tops: Tops) -> list[float]:
        return [self.draw(rows, tops, deck) for deck in (0, 1) if tops[deck]]

    def call(self, animal: Animal, deck: int) -> float:
        rows, tops = self.rows, self.tops
        if strength(rows[self.me]) == ALLIANCE:
            return 0  # The round is ours if we pass.
        answers = {animal, Animal.CHAMELEON}
        if not tops[deck]:
            return self.hope(rows, tops, sorted(answers))
        return self.draw(rows, tops, deck) if tops[deck][0] in answers else self.table(rows, tops)
