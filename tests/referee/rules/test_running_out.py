from random import Random

import pytest

from referee.rules import ALL_CARDS, ANIMALS, Animal, Deck, Decks, Game, Mode, Round, RoundEnd

LION, CRAB, MONKEY, PARROT = Animal.LION, Animal.CRAB, Animal.MONKEY, Animal.PARROT


def test_known_cards_stay_known_through_a_cut():
    decks = Decks(Deck((), (PARROT,), ()), Deck((LION,), (CRAB,) * 3, (MONKEY,)))
    decks.reveal(0)
    assert [deck.as_seen for deck in decks.both] == [(None, MONKEY), (LION, None, None)]


def test_a_cut_keeps_the_order_and_leaves_the_larger_half_on_top():
    rng = Random(1)
    for _ in range(300):
        deck = Deck(*(tuple(rng.choices(ANIMALS, k=rng.randint(0, 5))) for _ in range(3)))
        upper, lower = deck.cut()
        assert upper.cards + lower.cards == deck.cards
        assert upper.as_seen + lower.as_seen == deck.as_seen
        assert len(upper.cards) - len(lower.cards) in (0, 1)


@pytest.mark.parametrize("mode", Mode)
def test_the_last_card_draws_the_round_and_the_next_seat_starts_another(mode):
    game = Game(mode, lambda _: ALL_CARDS, round=Round(mode, Decks.face_down([LION], [])))
    game.play("draw 0")
    game.play("right")
    assert game.round_ends == (RoundEnd(),)
    assert (game.over, game.drawn_rounds, game.turn, any(game.half_crowns)) == (False, 1, 1, False)
    assert [len(deck.unseen) for deck in game.round.decks.both] == [32, 32]


def test_ten_rounds_of_300_turns_draw_the_game():
    # With nothing but Chameleons, each row is discarded at its second card, for ever.
    dealt = []
    game = Game(Mode.THREE_PLAYERS, lambda n: dealt.append(n) or [Animal.CHAMELEON] * 64)
    turns = 0
    while not game.over:
        turns += game.legal_moves[0].kind == "draw"
        game.play(game.legal_moves[0])
    assert (turns, dealt) == (3000, list(range(10)))
    assert (game.round_ends, game.winners, game.legal_moves) == ((RoundEnd(),) * 10, (), ())
