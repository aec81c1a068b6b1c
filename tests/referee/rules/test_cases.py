"""Written positions. The expected lines in the file are model-labelled."""

import doctest
import json
from pathlib import Path

import pytest

import referee.rules
from referee.rules import moves
from referee.rules.positions import PositionError, trace

LINES = Path(__file__).with_name("model_labelled_cases.jsonl").read_text().splitlines()
SOUND = {"rows": [[], []], "decks": [["lion"], ["crab"]], "turn": 0, "moves": []}


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda c: c["name"])
def test_a_position_leads_where_its_label_says(case):
    assert trace(case) == case["expect"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rows": [["lion"] * 8, []]}, "9 cards of lion"),
        ({"rows": [[], ["chameleon", "crab", "chameleon"]]}, "row 1 holds two Chameleons"),
        ({"rows": [["tiger"], []]}, "'tiger' is not an Animal"),
        ({"rows": [[["lion"]], []]}, "is not an Animal"),
        ({"rows": ["lion", "crab"]}, "list of lists"),
        ({"rows": [[]]}, "2 to 5 rows, not 1"),
        ({"rows": [[]] * 6}, "2 to 5 rows, not 6"),
        ({"decks": [["lion"]]}, "2 decks, not 1"),
        ({"decks": [[], []]}, "both decks empty"),
        ({"turn": 2}, "from 0 to 1, not 2"),
        ({"turn": True}, "not True"),
        ({"teams": True}, "teams need 4 rows"),
        ({"teams": "no"}, "true or false"),
        ({"half_crowns": [2, 0]}, "from 0 to 1"),
        ({"half_crowns": [0]}, "each of 2 seats"),
        ({"rows": [[]] * 4, "half_crowns": [1] * 4}, "only 3 Half Crowns"),
        ({"turns_played": 300}, "from 0 to 299"),
        ({"forfeited": [1]}, "ended the game"),
        ({"rows": [[]] * 3, "forfeited": [0]}, "cannot be its turn"),
        ({"moves": "draw 0"}, "must be a list"),
        ({"moves": [0]}, "list of texts"),
    ],
)
def test_a_position_that_cannot_arise_is_refused(change, message):
    with pytest.raises(PositionError, match=message):
        trace(SOUND | change)


@pytest.mark.parametrize("key", SOUND)
def test_a_missing_key_is_named(key):
    with pytest.raises(PositionError, match=f'"{key}" is missing'):
        trace({name: value for name, value in SOUND.items() if name != key})


@pytest.mark.parametrize(
    "text", ["", "Draw 0", "draw", "draw  0", "draw 00", "draw -0", "draw +1", "call cat 0"]
)
def test_a_move_has_one_spelling(text):
    with pytest.raises(moves.MalformedMoveError):
        moves.Move(text)
    assert trace(SOUND | {"moves": [text]}) == {"illegal": 0}


@pytest.mark.parametrize("module", [referee.rules, moves])
def test_the_examples_in_docstrings_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed
