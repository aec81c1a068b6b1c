"""Accounts, their tokens, and whose bots are whose."""

import hashlib
import secrets

from sqlmodel import Session, col, select

from arena.store.contest_tables import Account, Ownership, Token
from arena.store.database import Store


def hashed(secret: str) -> str:
    """Our secrets are long and random, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(session: Session, account: Account, purpose: str) -> str:
    """The only time that the token itself is known."""
    token = secrets.token_urlsafe(24)
    session.add(Token(account_id=account.id, hash=hashed(token), purpose=purpose))
    return token


def account_with_token(store: Store, token: str) -> Account | None:
    query = select(Account).join(Token).where(Token.hash == hashed(token), ~col(Token.revoked))
    with store.reading() as session:
        return session.exec(query).first()


def all_accounts(store: Store) -> list[Account]:
    with store.reading() as session:
        return list(session.exec(select(Account).order_by(Account.name)))


def owners(store: Store) -> dict[str, Account]:
    """By the bot's name."""
    with store.reading() as session:
        return dict(session.exec(select(Ownership.bot_name, Account).join(Account)).all())
