from datetime import timedelta

import pytest

from arena.contest.deadlines import choose_bot, current_pick, deadline_of, extend
from arena.contest.settings import change_settings
from arena.errors import InputError
from arena.store.bots import set_retired
from arena.store.tables import now
from tests.contests import accept, day, entrant, fail, hand_in, queue


def picked(store, account):
    pick = current_pick(store, account)
    return pick.status, pick.upload and (pick.upload.bot, pick.upload.version)


def test_the_last_working_submission_in_time_stands_however_late_it_is_checked(store):
    change_settings(store, deadline=day(10))
    ann = entrant(store, "Ann")
    assert picked(store, ann) == ("absent", None)
    hand_in(store, ann, "first", at=day(1))
    last_moment = queue(store, ann, "second", at=day(10) + timedelta(seconds=0.9))
    fail(store, ann, "first", at=day(10) + timedelta(seconds=0.95))
    hand_in(store, ann, "second", at=day(10) + timedelta(seconds=1))
    assert picked(store, ann) == ("checking", ("second", None))
    accept(store, last_moment)
    assert picked(store, ann) == ("entered", ("second", 2))


def test_an_extension_is_for_one_entrant_and_never_shortens_their_time(store):
    ann, bob = entrant(store, "Ann"), entrant(store, "Bob")
    with pytest.raises(InputError, match="no deadline"):
        extend(store, ann, "2020-03-12")
    change_settings(store, time_zone="asia/tokyo", deadline="2020-03-10 21:00")
    for account in (ann, bob):
        hand_in(store, account, account.name, at=day(11))
    with pytest.raises(
        InputError, match="after the deadline, which is 2020-03-10 21:00 Asia/Tokyo"
    ):
        extend(store, ann, "2020-03-09")
    ann = extend(store, ann, "2020-03-12 21:00")
    assert ann.extension == day(12)
    assert (picked(store, ann)[0], picked(store, bob)[0]) == ("entered", "late")
    assert deadline_of(ann, change_settings(store, deadline=day(20))) == day(20)


def test_a_choice_holds_and_nothing_done_after_the_deadline_changes_it(store):
    ann = entrant(store, "Ann")
    for number, bot in enumerate(["chosen", "chosen", "other"], 1):
        hand_in(store, ann, bot, at=day(number))
    with pytest.raises(InputError, match="Did you mean `chosen`"):
        choose_bot(store, ann, "choosen")
    with pytest.raises(InputError, match="no working bot"):
        choose_bot(store, entrant(store, "Bob"), "chosen")
    choose_bot(store, ann, "chosen")
    assert picked(store, ann) == ("entered", ("chosen", 2))

    change_settings(store, deadline=day(10))
    with pytest.raises(InputError, match="Your deadline was"):
        choose_bot(store, ann, "other")
    assert picked(store, ann) == ("entered", ("other", 1)), "the choice came after this deadline"
    set_retired(store, "other")
    assert picked(store, ann) == ("entered", ("other", 1))

    change_settings(store, deadline=now() + timedelta(days=1))
    set_retired(store, "chosen")
    hand_in(store, ann, "other")
    assert picked(store, ann) == ("entered", ("other", 2)), "a retired bot gives way"
