"""Everything that is kept in the database. No other package writes SQL."""

from arena.store.database import Store

__all__ = ["Store"]
