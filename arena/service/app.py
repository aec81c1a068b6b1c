"""Puts the routes together."""

from importlib.metadata import version

from fastapi import FastAPI

from arena.store import Store


def make_app(store: Store) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="Collect! Arena", version=version("collect-arena"), docs_url=None, redoc_url=None
    )
    app.state.store = store
    return app
