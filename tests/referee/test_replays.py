import pytest

from referee.replays import Replay
from referee.rules import ALL_CARDS, Mode
from tests.in_process import view_at
from tests.random_play import tables, visible


@pytest.mark.parametrize("mode", Mode)
def test_a_stored_game_replays_to_its_result(mode):
    forfeits = 0
    for table in tables(mode, 10):
        if table.game.over:
            record = table.record()
            replay = Replay.unpack(mode, record.replay)
            moves = list(replay.play_through(game := replay.start()))
            assert moves == [event.move for event in view_at(table).events]
            assert game.over and (game.winners, len(moves)) == (record.winners, record.decisions)
            assert game.round_ends == table.game.round_ends
            assert visible(game) == visible(table.game)
            forfeits += "forfeit" in moves
    assert 0 < forfeits < 10


def test_the_stored_form_never_changes():
    replay = Replay(Mode.TWO_PLAYERS, [ALL_CARDS], [2, 0, 300])
    packed = bytes.fromhex("0a20" + "12345678" * 8 + "1204" + "0200ac02")
    assert replay.pack() == packed
    assert Replay.unpack(Mode.TWO_PLAYERS, packed) == replay
