"""What holds after every move of seeded random games, with forfeits and near-empty decks."""

from collections import Counter
from functools import cache
from itertools import product
from random import Random

import pytest

from referee.rules import (
    ALL_CARDS,
    ANIMALS,
    FORFEIT,
    Animal,
    Game,
    IllegalMoveError,
    Mode,
    Move,
    MoveKind,
    Phase,
    shuffler,
)
from tests.random_play import nearly_run_out, visible

pytestmark = pytest.mark.parametrize("mode", Mode)


@cache
def steps(mode):
    """Each move with the round before it and after it."""
    rng, made = Random(mode.value), []
    games = [Game(mode, shuffler(rng)) for _ in range(3)]
    games += [nearly_run_out(mode, rng) for _ in range(60)]
    for number, game in enumerate(games):
        while not game.over and (number < 3 or not game.round_ends):
            forfeits = rng.random() < (0.002 if number < 3 else 0.03)
            move = FORFEIT if forfeits else rng.choice(game.legal_moves)
            before, after = game.round.copy(), game.round.after(move)
            game.play(move)
            made.append((before, move, after))
    return made


def all_cards(round):
    piles = [*round.rows, *(deck.cards for deck in round.decks.both), [round.revealed]]
    return sorted(card for pile in piles for card in pile if card)


def allowed(round):
    """The legal moves, stated afresh from the rules, in their documented order."""
    row, decks = round.rows[round.turn], [d for d in (0, 1) if round.decks[d].cards]
    ends = ["left", "right"] if row else ["right"]
    if round.phase is not Phase.ABILITY:
        return {
            Phase.DRAW: [f"draw {d}" for d in decks],
            Phase.KEEP_OR_RETURN: ends + [f"return {d}" for d in (0, 1) if 1 - d in decks],
            Phase.PLACE: ends,
            Phase.RETURN: ["return 0", "return 1"],
            Phase.DISCARD: ["discard 0", "discard 1"],
            Phase.OVER: [],
        }[round.phase]
    places = [(seat, at) for seat, cards in enumerate(round.rows) for at in range(len(cards))]
    others = [place for place in places if place != (round.turn, round.played_at)]
    uses = {
        "crocodile": [f"eat {seat} {at} {d}" for seat, at in others for d in (0, 1)],
        "crab": [f"move {s} {a} {b}" for s, a in places for t, b in places if s == t and a != b],
        "monkey": [f"swap {seat} {at}" for seat, at in others],
        "parrot": [f"call {animal} {d}" for animal in ANIMALS for d in decks],
        "hermit_crab": ["again"] if {"crab", "chameleon"} & set(row) else [],
    }[row[round.played_at]]
    assert uses
    return ["pass", *uses]


def test_the_sample_has_every_kind_of_move_and_decks_that_run_out(mode):
    assert {move.kind for _, move, _ in steps(mode)} == set(MoveKind)
    assert any(len(after.decks.with_cards) < 2 for _, _, after in steps(mode))


def test_there_are_64_cards_and_no_move_loses_or_makes_one(mode):
    assert all_cards(steps(mode)[0][0]) == sorted(ALL_CARDS)
    for before, _, round in steps(mode):
        assert all_cards(round) == all_cards(before)
        unseen = Counter(card for deck in round.decks.both for card in deck.unseen)
        assert round.decks.unseen == {animal: unseen[animal] for animal in ANIMALS}


def test_the_legal_moves_are_those_of_the_rules_in_a_fixed_order(mode):
    for _, _, round in steps(mode):
        assert list(round.legal_moves) == allowed(round)


def test_every_listed_move_applies_and_no_other_does(mode):
    rng = Random(1)
    forms = ["left", "right", "pass", "again", "call lion {2}", "draw {2}", "return {2}"]
    forms += ["discard {2}", "swap {0} {1}", "eat {0} {1} {2}", "move {0} {1} {2}"]
    moves = sorted({f.format(*n) for f in forms for n in product(range(6), range(9), range(3))})
    for round, _, _ in rng.sample(steps(mode), 60):
        for move in round.legal_moves:
            assert all_cards(round.after(move)) == all_cards(round)
        twin = round.copy()
        for move in set(moves) - set(round.legal_moves):
            try:
                twin.play(move)
            except IllegalMoveError:
                continue
            pytest.fail(f"{move} was accepted")
        assert vars(twin) | {"decks": twin.decks.both} == vars(round) | {"decks": round.decks.both}


def test_no_deck_stays_empty_while_the_other_can_be_cut(mode):
    for _, _, round in steps(mode):
        fewer, more = sorted(len(deck.cards) for deck in round.decks.both)
        assert fewer or more < 2


def test_a_card_once_seen_stays_known(mode):
    for before, move, after in steps(mode):
        newly_seen = Counter(before.decks.unseen)
        newly_seen.subtract(after.decks.unseen)
        changed = {card: count for card, count in newly_seen.items() if count}
        assert changed in ({}, {after.revealed: 1}), move


def test_two_chameleons_never_outlast_a_turn(mode):
    for _, _, round in steps(mode):
        doubled = [seat for seat, row in enumerate(round.rows) if row.count(Animal.CHAMELEON) > 1]
        assert doubled == ([round.turn] if round.phase is Phase.DISCARD else [])


def test_only_the_active_seat_wins_and_a_forfeited_one_never_moves(mode):
    for before, move, after in steps(mode):
        assert after.turn not in after.forfeited
        if after.end and after.end.winner is not None:
            assert after.end.winner == before.turn and move != FORFEIT


def test_playing_a_copy_leaves_the_game_alone(mode):
    rng = Random(2)
    game = Game(mode, shuffler(rng))
    for _ in range(20):
        game.play(rng.choice(game.legal_moves))
    before, twin = visible(game), game.copy()
    while not twin.over:
        twin.play(rng.choice(twin.legal_moves))
    assert visible(game) == before
    with pytest.raises(IllegalMoveError, match="play is over"):
        twin.play(Move("forfeit"))
