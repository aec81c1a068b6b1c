"""Who plays whom, in which seats, in what order. Schedules are lazy, and never change."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb

from arena.errors import InputError
from referee.records import BOTS_PER_BATCH
from referee.rules import Mode

Lineup = tuple[int, ...]
"""By seat, a bot's place in the list of entrants."""

MAX_GAMES = 1_000_000_000


def seatings(bots: int) -> list[Lineup]:
    """Orders in which any two bots hold any two seats exactly once.

    So each bot starts equally often, and follows each other bot equally often. These are the lines
    a * seat + b over the finite field with that many elements.
    """
    if bots == 4:
        multiples = [(0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2)]
        return [tuple(m ^ b for m in multiple) for multiple in multiples for b in range(4)]
    return [
        tuple((a * seat + b) % bots for seat in range(bots))
        for a in range(1, bots)
        for b in range(bots)
    ]


@dataclass(frozen=True)
class RoundRobin:
    """Every possible table plays `games`, rounded up until its seats are balanced."""

    mode: Mode
    bots: int
    games: int

    def __post_init__(self) -> None:
        if self.games < 1:
            raise InputError(f"A table must play at least 1 game, not {self.games}.")
        if self.bots < self._bots_per_table:
            raise InputError(
                f"{self.mode} needs at least {self._bots_per_table} different bots, not "
                f"{self.bots}. Add some, or enter a copy under another name, as in random2=random."
            )
        if self.total > MAX_GAMES:
            raise InputError(
                f"That would be {self.total:,} games; a tournament has {MAX_GAMES:,} at most."
            )

    @property
    def total(self) -> int:
        size = self._bots_per_table
        return comb(self.bots, size) * self._cycles * len(seatings(size))

    def __iter__(self) -> Iterator[Lineup]:
        size = self._bots_per_table
        orders = [seating * (self.mode.seats // size) for seating in seatings(size)]
        for tables in self._blocks():
            for _ in range(self._cycles):
                for table, order in product(tables, orders):
                    yield tuple(map(table.__getitem__, order))

    @property
    def _bots_per_table(self) -> int:
        """With too few bots for two teams, each bot is its own team-mate."""
        return 2 if self.mode is Mode.TEAMS and self.bots < 4 else self.mode.seats

    @property
    def _cycles(self) -> int:
        return -(-self.games // len(seatings(self._bots_per_table)))

    def _blocks(self) -> Iterator[Sequence[Lineup]]:
        """The tables, in runs that need no more bots than a referee keeps running."""
        size = self._bots_per_table
        step = self.bots if self.bots <= BOTS_PER_BATCH else BOTS_PER_BATCH // size
        groups = [range(self.bots)[start : start + step] for start in range(0, self.bots, step)]
        for chosen in combinations_with_replacement(groups, size):
            parts = (combinations(group, count) for group, count in Counter(chosen).items())
            yield [tuple(chain(*table)) for table in product(*parts)]
