"""Seeded games of random moves, for tests that hold in every position."""

from random import Random

from referee.rules import ALL_CARDS, Animal, Decks, Game, Round, alliance_in, shuffler
from tests.in_process import new_table


def tables(mode, games, forfeit_chance=0.003):
    """The referee's table before each decision, and at each game's end."""
    for number in range(games):
        table, rng = new_table(mode, number), Random(number)
        while not table.game.over:
            yield table
            if rng.random() < forfeit_chance:
                table.forfeit()
            else:
                table.play(rng.choice(table.game.legal_moves))
        yield table


def nearly_run_out(mode, rng):
    """A game with long rows and a few cards in the decks.

    Some cards are left out: with all 64, the spare Chameleons keep the decks from emptying.
    """
    cards = rng.sample(ALL_CARDS, len(ALL_CARDS))
    left = [cards.pop() for _ in range(rng.randint(1, 6))]
    rows = [() for _ in range(mode.seats)]
    for card in cards[: 10 * mode.seats]:
        for seat in rng.sample(range(mode.seats), mode.seats):
            row = (*rows[seat], card)
            if row.count(Animal.CHAMELEON) < 2 and not alliance_in(row):
                rows[seat] = row
                break
    decks = Decks.face_down(left[::2], left[1::2])
    return Game(mode, shuffler(rng), round=Round(mode, decks, rows=rows))


def visible(game):
    """All that the players can see."""
    round = game.round
    return {
        "mode": game.mode,
        "phase": round.phase,
        "rows": tuple(round.rows),
        "decks": tuple(deck.as_seen for deck in round.decks.both),
        "unseen": dict(round.decks.unseen),
        "revealed": round.revealed,
        "called": round.called,
        "played_at": round.played_at,
        "half_crowns": game.half_crowns,
        "forfeited": round.forfeited,
        "turns_played": round.turns_played,
        "drawn_rounds": game.drawn_rounds,
        "legal_moves": game.legal_moves,
        "winners": game.winners,
    }
