from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlmodel import select

from arena.contest import accounts, invitations
from arena.contest.refusals import ForbiddenError, NameTakenError, NotSignedInError, TooOftenError
from arena.contest.settings import change_settings
from arena.errors import InputError
from arena.store.accounts import account_with_token, all_accounts
from arena.store.contest_tables import Contest, Token


def test_no_token_or_code_is_stored_as_it_is(store):
    _, link = accounts.create_account(store, "Ann")
    secrets = [link, accounts.sign_in(store, link)[1], invitations.new_invitation(store)]
    with store.reading() as session:
        stored = repr(
            [row.model_dump() for kind in (Token, Contest) for row in session.exec(select(kind))]
        )
    assert "hash" in stored
    assert not [secret for secret in secrets if secret.replace("-", "") in stored.replace("-", "")]


def test_signing_out_ends_one_device_and_revoking_ends_all(store):
    ann, link = accounts.create_account(store, "Ann")
    phone, laptop = (accounts.sign_in(store, link)[1] for _ in range(2))

    def working():
        return [token for token in (link, phone, laptop) if account_with_token(store, token)]

    accounts.sign_out(store, phone)
    accounts.sign_out(store, link)
    assert working() == [link, laptop]
    assert accounts.revoke(store, ann) == 2
    assert working() == []
    with pytest.raises(NotSignedInError):
        accounts.sign_in(store, link)
    assert account_with_token(store, accounts.new_link_token(store, ann)).name == "Ann"


def test_signing_in_without_end_does_not_fill_the_store(store):
    _, link = accounts.create_account(store, "Ann")
    tokens = [accounts.sign_in(store, link)[1] for _ in range(accounts.DEVICES_KEPT + 1)]
    assert [bool(account_with_token(store, token)) for token in tokens[:2]] == [False, True]
    assert account_with_token(store, link)


def test_devices_that_were_signed_out_of_push_no_other_out(store):
    _, link = accounts.create_account(store, "Ann")
    _, at_home = accounts.sign_in(store, link)
    for _ in range(accounts.DEVICES_KEPT):
        accounts.sign_out(store, accounts.sign_in(store, link)[1])
    assert account_with_token(store, at_home).name == "Ann"


def test_a_name_cannot_pass_for_another(store):
    accounts.create_account(store, "Zoë Lee")
    for name in [
        "ZOË LEE",
        "zoe\u0308  lee ",
        "\uff3aoë Lee",
        "Zoë Lee\ufe0f",
        "Zo\u200cë Lee",
        "Greedy",
        "ORGANISER",
    ]:
        with pytest.raises(NameTakenError):
            accounts.create_account(store, name)
    for name in ["", " ", "\u2800", "a\x1b[2J", "a\u202eb", "x" * 65, "\udcff"]:
        with pytest.raises(InputError, match="cannot name an entrant"):
            accounts.create_account(store, name)


def test_a_code_works_however_it_is_typed_until_it_is_replaced_or_closed(store):
    with pytest.raises(ForbiddenError):
        invitations.join(store, "", "Eve", "early")
    old = invitations.new_invitation(store)
    account, token = invitations.join(store, f" {old.lower().replace('-', ' ')}", "Ann", "here")
    assert account_with_token(store, token).id == account.id
    new = invitations.new_invitation(store)
    with pytest.raises(ForbiddenError):
        invitations.join(store, old, "Bob", "here")
    invitations.close_invitation(store)
    with pytest.raises(ForbiddenError):
        invitations.join(store, new, "Bob", "here")


def test_a_guesser_is_stopped_and_others_are_not(store, database_kind):
    code, guesser = invitations.new_invitation(store), f"guesser on {database_kind}"
    for _ in range(invitations.WRONG_CODES_A_MINUTE):
        with pytest.raises(ForbiddenError):
            invitations.join(store, "wrong", "Eve", guesser)
    with pytest.raises(TooOftenError):
        invitations.join(store, code, "Eve", guesser)
    assert invitations.join(store, code, "Ann", "elsewhere")[0].name == "Ann"


def test_no_more_join_than_there_are_places_even_at_once(store):
    change_settings(store, places=3)
    code = invitations.new_invitation(store)

    def join(number):
        with suppress(ForbiddenError):
            invitations.join(store, code, f"Joiner {number}", "class")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(join, range(8)))
    assert len(all_accounts(store)) == 3
