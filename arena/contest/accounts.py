"""Who takes part, and how they prove it.

A sign-in link holds a token that lasts until it is revoked. A browser or the command line trades
it for a token of its own, so that signing out of one leaves the link and the others alone.
"""

import re
from typing import Literal

from arena.contest.refusals import ForbiddenError, NameTakenError, NotSignedInError
from arena.errors import InputError, NotFoundError
from arena.names import NAME_CHARACTERS, folded
from arena.samples import SAMPLES
from arena.store import Store
from arena.store import accounts as stored
from arena.store.contest_tables import Account
from arena.text import composed, did_you_mean, shown

ORGANISER = "organiser"
LINK = "link"
DEVICES_KEPT = 20
UNKNOWN_TOKEN = "This sign-in link or token is unknown or revoked. Ask the organiser for another."

_RESERVED = (*SAMPLES, ORGANISER, "organizer")


def sign_in_link(url: str, token: str) -> str:
    return f"{url.rstrip('/')}/sign-in/{token}"


def account_name(text: str) -> str:
    # Persian names and some emoji are typed with these joiners, which nobody could see to retype.
    name = " ".join(composed(re.sub("[\u200c\u200d]", "", text)).split())
    if not (folded(name) and len(name) <= NAME_CHARACTERS and name.isprintable()):
        raise InputError(
            f"`{shown(text, 80)}` cannot name an entrant. "
            f"A name has 1 to {NAME_CHARACTERS} printable characters."
        )
    if folded(name) in _RESERVED:
        raise NameTakenError(f"The name `{name}` is reserved. Choose another.")
    return name


def check_name_is_free(name: str, accounts: list[Account]) -> None:
    for account in accounts:
        if folded(account.name) == folded(name):
            raise NameTakenError(
                f"There is already an entrant called `{account.name}`. Choose another name, "
                "or if that is the same person, have the organiser make them a new link."
            )


def create_account(store: Store, name: str, *, is_organiser: bool = False) -> tuple[Account, str]:
    """The account, and the token for its link."""
    name = account_name(name)
    with store.writing() as session:
        check_name_is_free(name, stored.accounts_in(session))
        account = stored.add_account(session, Account(name=name, is_organiser=is_organiser))
        return account, stored.issue_token(session, account, LINK)


def create_first_organiser(store: Store) -> str | None:
    """The token for its link, unless the account was there before."""
    with store.writing() as session:
        if any(account.name == ORGANISER for account in stored.accounts_in(session)):
            return None
        account = stored.add_account(session, Account(name=ORGANISER, is_organiser=True))
        return stored.issue_token(session, account, LINK)


def find_account(store: Store, name: str) -> Account:
    accounts = stored.all_accounts(store)
    for account in accounts:
        if folded(account.name) == folded(name):
            return account
    hint = did_you_mean(name, [account.name for account in accounts])
    raise NotFoundError(
        f"There is no entrant called `{shown(name)}`.{hint} `arena contest entrants` shows all."
    )


def new_link_token(store: Store, account: Account) -> str:
    """Earlier links go on working."""
    with store.writing() as session:
        return stored.issue_token(session, account, LINK)


def revoke(store: Store, account: Account) -> int:
    """End all its links and sessions, and count them. Its bots stay."""
    with store.writing() as session:
        return stored.revoke_tokens(session, account)


def sign_in(
    store: Store, token: str, purpose: Literal["browser", "command"] = "browser"
) -> tuple[Account, str]:
    """The account, and a token for this one device."""
    # Looked up first, so that strangers never take a turn at writing.
    if account := stored.account_with_token(store, token):
        with store.writing() as session:
            if stored.token_row(session, token):
                stored.forget_old_tokens(session, account, purpose, DEVICES_KEPT - 1)
                return account, stored.issue_token(session, account, purpose)
    raise NotSignedInError(UNKNOWN_TOKEN)


def sign_out(store: Store, token: str) -> None:
    """A link is left alone: only the organiser could replace it."""
    with store.writing() as session:
        if (row := stored.token_row(session, token)) and row.purpose != LINK:
            session.delete(row)


def may_see_inside(store: Store, visitor: Account | None, bot_name: str) -> bool:
    """Its code, its prints and the evidence of its faults. Whoever may, may also retire it."""
    if visitor is None:
        return False
    return visitor.is_organiser or stored.owner_of(store, shown(bot_name)) == visitor.id


def check_owner(store: Store, visitor: Account | None, bot_name: str) -> None:
    if visitor is None:
        raise NotSignedInError("Sign in first.")
    if not may_see_inside(store, visitor, bot_name):
        raise ForbiddenError(
            f"You have no bot called `{shown(bot_name)}`. Only its owner and the organiser "
            "may see a bot's code and logs, or retire it."
        )
