"""The contest's one row."""

from sqlmodel import Session

from arena.store.contest_tables import Contest


def contest_row(session: Session) -> Contest:
    """Add it to the session to store a change."""
    return session.get(Contest, 1) or Contest(id=1, settings={})
