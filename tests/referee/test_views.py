from itertools import islice
from random import Random

import pytest

from referee.rules import Alliance, Animal, Crown, Decks, Mode, Move, RoundEnd
from referee.v1 import referee_pb2
from referee.v1.referee_pb2 import Decision, View
from referee.views import encode_event, encode_view
from tests.random_play import tables


def code(prefix, word):
    return getattr(referee_pb2, f"{prefix}_{word.name if word else 'UNSPECIFIED'}")


def cards(animals):
    return {"animals": [code("ANIMAL", animal) for animal in animals]}


@pytest.mark.parametrize("mode", Mode)
def test_reordering_the_unseen_cards_leaves_the_bytes_equal(mode):
    rng, reordered = Random(1), 0
    for table in islice(tables(mode, 3), 0, None, 3):
        game, twin = table.game, table.game.copy()
        first, second = game.round.decks.both
        hidden = first.unseen + second.unseen
        hidden = tuple(rng.sample(hidden, len(hidden)))
        twin.round.decks = Decks(
            first._replace(unseen=hidden[: len(first.unseen)]),
            second._replace(unseen=hidden[len(first.unseen) :]),
        )
        reordered += twin.round.decks.both != game.round.decks.both
        for seat in range(mode.seats):
            assert encode_view(twin, seat) == encode_view(game, seat)
    assert reordered > 50


@pytest.mark.parametrize("mode", Mode)
def test_the_bytes_parse_to_the_table(mode):
    for table in tables(mode, 2):
        game, round = table.game, table.game.round
        hidden = round.decks[0].unseen + round.decks[1].unseen
        assert View.FromString(encode_view(game, game.turn)) == View(
            mode=code("MODE", mode),
            seat=game.turn,
            phase=code("PHASE", round.phase),
            rows=[cards(row) for row in round.rows],
            decks=[cards(deck.as_seen) for deck in round.decks.both],
            unseen=[hidden.count(animal) for animal in Animal],
            revealed=code("ANIMAL", round.revealed),
            called=code("ANIMAL", round.called),
            played_at=round.played_at,
            half_crowns=game.half_crowns,
            forfeited=sorted(round.forfeited),
            turns_played=round.turns_played,
            drawn_rounds=game.drawn_rounds,
            legal_moves=game.legal_moves,
            winners=game.winners,
        )


def test_joined_events_parse_in_order_and_tell_seat_0_from_a_draw():
    won = RoundEnd(0, Alliance.LION, Crown.FULL, (0, 2))
    draw, win, drawn = Decision.FromString(
        encode_event(1, Move("draw 0"), Animal.CRAB, None)
        + encode_event(0, Move("left"), None, won)
        + encode_event(1, Move("pass"), None, RoundEnd())
    ).events
    assert (draw.seat, draw.move, draw.revealed) == (1, "draw 0", referee_pb2.ANIMAL_CRAB)
    assert not draw.HasField("round_end")
    assert win.round_end.HasField("winner") and win.round_end.game_winners == [0, 2]
    assert win.round_end.alliance == referee_pb2.ALLIANCE_LION
    assert win.round_end.crown == referee_pb2.CROWN_FULL
    assert drawn.HasField("round_end") and not drawn.round_end.HasField("winner")
