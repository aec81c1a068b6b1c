from math import prod

import numpy as np
import pytest

from arena.sdk import ANIMALS, Mode
from arena.sdk.encoding import LONGEST_ROW, WORDS, Choice, actions_of, layout, observe
from arena.sdk.testing import view_of
from tests.in_process import play


def parts_of(observation, mode):
    shapes = layout(mode)
    pieces = np.split(observation, np.cumsum([prod(shape) for shape in shapes.values()]))
    assert not len(pieces.pop())
    return {name: piece.reshape(shapes[name]) for name, piece in zip(shapes, pieces, strict=True)}


def animals(cells):
    return " ".join(ANIMALS[animal] for animal in np.nonzero(cells)[-1])


def reachable(view, begun=()):
    choice = Choice(view)
    for action in begun:
        if move := choice.take(action):
            return [move]
    allowed = np.flatnonzero(choice.mask())
    return [move for action in allowed for move in reachable(view, (*begun, action))]


@pytest.mark.parametrize("mode", list(Mode))
def test_the_masks_lead_to_each_legal_move_once_and_to_no_other(mode):
    def choose(view):
        if len(view.legal_moves) < 60:
            assert sorted(reachable(view)) == sorted(view.legal_moves)
        return view.rng.choice(view.legal_moves)

    play(mode, [choose] * 5)


def test_an_observation_holds_the_table_from_the_observers_seat():
    view = view_of(
        ["lion", "crab parrot monkey monkey", ""],
        on_top=["monkey lion", "octopus"],
        turn=1,
        half_crowns=[1, 0, 0],
        turns_played=30,
        moves=["draw 0"],
    )
    parts = parts_of(observe(view), view.mode)
    assert list(map(animals, parts["rows"])) == ["crab parrot monkey monkey", "", "lion"]
    assert list(map(animals, parts["right_ends"])) == ["monkey", "", "lion"]
    assert list(map(animals, parts["deck_tops"])) == ["lion", "octopus"]
    assert animals(parts["in_hand"]) == "monkey"
    assert parts["runs"].tolist() == [[0, 0, 0], [1, 1, 0]]
    assert parts["half_crowns"].tolist() == [0, 0, 0.5]
    assert (parts["unseen"] * 8).tolist() == [8, 7, 7, 6, 5, 8, 7, 8]
    assert (parts["deck_sizes"] * 64).tolist() == [[29, 28], [29, 28]]
    assert parts["turns"] == pytest.approx(0.1)


def test_a_crocodile_picks_a_card_and_then_a_deck():
    view = view_of(["crab", "lion parrot"], on_top=["crocodile", ""], moves=["draw 0", "right"])
    first, second = actions_of(view, view.legal_moves[-1])
    assert (first, WORDS[second]) == (len(WORDS) + LONGEST_ROW + 1, "under 1")
    choice = Choice(view)
    assert choice.take(first) is None
    parts = parts_of(choice.observation(), view.mode)
    assert np.argwhere(parts["picked"]).tolist() == [[1, 1]]
    assert (animals(parts["played"]), parts["played_at"].argmax()) == ("crocodile", 1)
    assert choice.take(second) == "eat 1 1 1"
