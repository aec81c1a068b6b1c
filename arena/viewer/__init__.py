"""Shows a game: `Story` tells it in words, and `arena.viewer.page` makes a replay to watch.

Both start from a `PlayedGame`, which may come from the store, a file or a referee's record.
"""

from arena.viewer.played import PlayedGame, SeatFault
from arena.viewer.story import Story

__all__ = ["PlayedGame", "SeatFault", "Story"]
