"""What a route can ask for: the store, and who is visiting."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request

from arena.store import Store
from arena.store.accounts import account_with_token
from arena.store.contest_tables import Account

SESSION_COOKIE = "arena_session"


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


TheStore = Annotated[Store, Depends(_store)]


def _browser_visitor(request: Request, store: TheStore) -> Account | None:
    """Pages go by the cookie. The API never does, so no other site can make a browser call it."""
    token = request.cookies.get(SESSION_COOKIE)
    return account_with_token(store, token) if token else None


def _api_visitor(request: Request, store: TheStore) -> Account | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if not scheme:
        return None
    if scheme.lower() != "bearer" or not (account := account_with_token(store, token)):
        raise HTTPException(401, "This token is unknown or revoked. Ask the organiser for another.")
    return account


BrowserVisitor = Annotated[Account | None, Depends(_browser_visitor)]
ApiVisitor = Annotated[Account | None, Depends(_api_visitor)]
