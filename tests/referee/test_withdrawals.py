import pytest

from referee.withdrawals import Withdrawals


@pytest.mark.parametrize(
    ("games", "withdrawn_at"),
    [
        ("xxxxx", 5),
        ("xxxx.xxxx.", None),
        ("x.x.x.x.x.x.x.x.x.x", 19),
        ("x.." * 40, None),
        ("." * 100 + "xxxxx", 105),
    ],
)
def test_a_bot_is_withdrawn_for_faults_in_a_row_or_in_half_its_games(games, withdrawn_at):
    withdrawals, verdict = Withdrawals(), None
    for number, game in enumerate(games, 1):
        withdrawals.note((7, 8), [0] if game == "x" else [])
        verdict = verdict or (None if withdrawals.allow((7, 9)) else number)
    assert verdict == withdrawn_at
    assert withdrawals.allow((8, 9))
