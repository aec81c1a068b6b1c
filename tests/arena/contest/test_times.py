from datetime import UTC, datetime

import pytest

from arena.contest.times import read_time, time_text
from arena.errors import InputError


@pytest.mark.parametrize(
    ("text", "in_utc"),
    [
        ("2031-03-01 17:00", "2031-03-01 16:00"),
        ("2031-07-01 17:00", "2031-07-01 15:00"),
        ("2031-03-01", "2031-03-01 22:59:59"),
        ("2031-03-01 UTC", "2031-03-01 23:59:59"),
        ("2031-03-01T17:00:30.5Z", "2031-03-01 17:00:30"),
        ("2031-03-01T17:00-05:00", "2031-03-01 22:00"),
        (" 2031/3/1\u00a0 9:05 ", "2031-03-01 08:05"),
        ("1 March 2031 5pm", "2031-03-01 16:00"),
        ("Mar 1, 2031 at 12:30 AM", "2031-02-28 23:30"),
        ("2031-03-01 11:00 america/new_york", "2031-03-01 16:00"),
        ("2031-10-26 02:30 +01:00", "2031-10-26 01:30"),
    ],
)
def test_times_are_read_as_people_type_them(text, in_utc):
    moment = read_time(text, "Europe/Paris")
    assert moment == datetime.fromisoformat(in_utc).replace(tzinfo=UTC)
    if "02:30" not in text:
        assert read_time(time_text(moment, "Europe/Paris"), "UTC") == moment


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("01/03/2031", "without a guess"),
        ("2031-02-30", "without a guess"),
        ("2031-03-01 5", "without a guess"),
        ("2031-03-01 13pm", "without a guess"),
        ("2031-03-01 17:00 +99", "without a guess"),
        ("9999-12-31", "without a guess"),
        ("", "without a guess"),
        ("2031-03-01 17:00 EST", "by a place"),
        ("2031-03-01 17:00 UTC+1", "by a place"),
        ("2031-03-01 17:00 Europe/Pariss", "Did you mean `Europe/Paris`"),
        ("2031-03-30 02:30", "clocks change"),
        ("2031-10-26 02:30", "clocks change"),
    ],
)
def test_a_doubtful_time_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read_time(text, "Europe/Paris")
