"""Accounts, their tokens, and whose bots are whose."""

import hashlib
import secrets
from datetime import datetime

from sqlmodel import Session, col, select

from arena.errors import InputError
from arena.store.contest_tables import Account, Ownership, Token
from arena.store.database import Store


def hashed(secret: str) -> str:
    """Our secrets are long and random, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(session: Session, account: Account, purpose: str) -> str:
    """The only time that the token itself is known."""
    # No leading -, which a command would take for an option.
    token = secrets.token_hex(20)
    session.add(Token(account_id=account.id, hash=hashed(token), purpose=purpose))
    return token


def account_with_token(store: Store, token: str) -> Account | None:
    query = select(Account).join(Token).where(Token.hash == hashed(token))
    with store.reading() as session:
        return session.exec(query).first()


def all_accounts(store: Store) -> list[Account]:
    with store.reading() as session:
        return list(session.exec(select(Account).order_by(Account.name)))


def owners(store: Store) -> dict[str, Account]:
    """By the bot's name."""
    with store.reading() as session:
        return dict(session.exec(select(Ownership.bot_name, Account).join(Account)).all())


def accounts_in(session: Session) -> list[Account]:
    return list(session.exec(select(Account)))


def add_account(session: Session, account: Account) -> Account:
    session.add(account)
    session.flush()
    return account


def has_token(session: Session, account: Account) -> bool:
    query = select(Token.id).where(Token.account_id == account.id)
    return session.exec(query.limit(1)).first() is not None


def accounts_with_tokens(store: Store) -> set[int]:
    with store.reading() as session:
        return set(session.exec(select(Token.account_id).distinct()))


def token_row(session: Session, token: str) -> Token | None:
    query = select(Token).where(Token.hash == hashed(token))
    return session.exec(query).first()


def revoke_tokens(session: Session, account: Account) -> int:
    query = select(Token).where(Token.account_id == account.id)
    for token in (tokens := session.exec(query).all()):
        session.delete(token)
    return len(tokens)


def forget_old_tokens(session: Session, account: Account, purpose: str, kept: int) -> None:
    query = select(Token).where(Token.account_id == account.id, Token.purpose == purpose)
    for token in session.exec(query.order_by(col(Token.id).desc()).offset(kept)).all():
        session.delete(token)


def check_unowned(session: Session, bot_name: str) -> None:
    """A version that came from this machine would play for the entrant, unchecked."""
    if session.get(Ownership, bot_name):
        raise InputError(
            f"`{bot_name}` is an entrant's bot in the contest, and only they can replace it. "
            "Give these files another name: NAME=PATH."
        )


def owner_of(store: Store, bot_name: str) -> int | None:
    """The account's id."""
    with store.reading() as session:
        ownership = session.get(Ownership, bot_name)
        return ownership.account_id if ownership else None


def set_extension(store: Store, account: Account, until: datetime | None) -> Account:
    with store.writing() as session:
        row = session.get_one(Account, account.id)
        row.extension = until
    return row
