"""The bots that a referee keeps running from batch to batch, and its watch over them."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from time import monotonic

from referee.player import Player
from referee.records import BOTS_PER_BATCH, Conditions
from referee.running_bot import RunningBot

PATROL_SECONDS = 0.1


class Lobby:
    def __init__(self, on_patrol: Callable[[], None] = lambda: None) -> None:
        """`on_patrol` is called ten times a second, and may raise to stop all play."""
        self._players: dict[Hashable, Player] = {}
        self._on_patrol = on_patrol
        self._patrolled_at = 0.0

    def __enter__(self) -> "Lobby":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def gather(self, conditions: Conditions, bots: Iterable[int]) -> dict[int, Player]:
        """Have these bots running, in place of those that have been idle for longest."""
        limits, sandbox = conditions.limits, conditions.sandbox
        assert sandbox
        players = {}
        for bot in bots:
            contestant = conditions.contestants[bot]
            key = (bot, contestant, limits, sandbox.name)
            start = partial(RunningBot, contestant, limits, sandbox, self.patrol)
            players[bot] = self._players[key] = self._players.pop(key, Player(start, limits))
        while len(self._players) > max(BOTS_PER_BATCH, len(players)):
            self._players.pop(next(iter(self._players))).stop()
        # All start at once, and none is on the clock until the last is ready.
        for process in [player.wake() for player in players.values()]:
            process.greet()
        return players

    def patrol(self) -> None:
        """Cheap to call often: it does its round only when one is due."""
        if monotonic() - self._patrolled_at < PATROL_SECONDS:
            return
        for player in self._players.values():
            if player.process:
                player.process.inspect()
        self._patrolled_at = monotonic()
        self._on_patrol()

    def clear(self) -> None:
        while self._players:
            self._players.popitem()[1].stop()
