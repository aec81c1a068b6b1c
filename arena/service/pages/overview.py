"""The settings and leaderboards, read from the store once a second however many are watching."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from threading import Lock
from time import monotonic

from markupsafe import Markup

from arena.contest.settings import Settings, load_settings
from arena.rankings import stored_leaderboard
from arena.service.pages.templating import bot_link, sections
from arena.standings import Standing, Standings
from arena.store import Store
from arena.store.bot_records import BotState, bot_states
from arena.store.standings import stored_revisions
from referee.rules import Mode

FRESH_SECONDS = 1


@dataclass(frozen=True)
class Board:
    whole: Standings
    """Every version, as the ladder stored them."""
    bots: dict[str, BotState]

    @cached_property
    def current(self) -> Standings:
        """A row for each bot in play: its current version, or until that is rated its newest."""
        versions: dict[str, list[Standing]] = defaultdict(list)
        for row in self.whole.rows:
            versions[row.bot].append(row)
        wanted = {self.whole.anchor_entrant}
        for label, rows in versions.items():
            if (bot := self.bots.get(label.partition(",")[0])) and not bot.retired:
                _, _, entrant = max((r.version == bot.version, r.version, r.entrant) for r in rows)
                wanted.add(entrant)
        # The chance of being ahead of the next row says nothing once that row is left out.
        kept = [
            row if below and below.entrant in wanted else replace(row, better_than_next=None)
            for row, below in zip_longest(self.whole.rows, self.whole.rows[1:])
            if row.entrant in wanted
        ]
        return replace(self.whole, rows=kept)

    @cached_property
    def ranks(self) -> dict[int, int]:
        """By entrant, among the `current`."""
        rows = enumerate(self.current.rows, 1)
        return {row.entrant: rank for rank, row in rows if row.elo is not None}

    @cached_property
    def rows_by_owner(self) -> dict[int | None, list[Standing]]:
        rows = defaultdict(list)
        for row in self.current.rows:
            if bot := self.bots.get(row.bot):
                rows[bot.owner_id].append(row)
        return dict(rows)

    @cached_property
    def current_table(self) -> Markup:
        return Markup(sections().leaderboard(self.current, bot_link(self.whole.mode)))

    @cached_property
    def whole_table(self) -> Markup:
        return Markup(sections().leaderboard(self.whole, bot_link(self.whole.mode)))


@dataclass(frozen=True)
class Overview:
    settings: Settings = field(default_factory=lambda: Settings.model_validate({}))
    boards: dict[Mode, Board] = field(default_factory=dict)
    """For every mode."""

    @property
    def modes(self) -> list[Mode]:
        """The contest's own, then any other in which rated games were played."""
        played = [mode for mode, board in self.boards.items() if board.whole.rows]
        return list(dict.fromkeys([*self.settings.modes, *played]))


class Lookout:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._reading = Lock()
        self._fresh_until = 0.0
        self.overview = Overview()

    @property
    def is_due(self) -> bool:
        """Not while someone else is at it, unless there is nothing to show meanwhile."""
        busy = self._reading.locked()
        return not self.overview.boards or (monotonic() > self._fresh_until and not busy)

    def refresh(self) -> None:
        with self._reading:
            if monotonic() > self._fresh_until:
                revisions, bots = stored_revisions(self._store), bot_states(self._store)
                boards = {mode: self._board(mode, revisions.get(mode, 0), bots) for mode in Mode}
                self.overview = Overview(load_settings(self._store), boards)
                self._fresh_until = monotonic() + FRESH_SECONDS

    def _board(self, mode: Mode, revision: int, bots: dict[str, BotState]) -> Board:
        board = self.overview.boards.get(mode)
        if not board or board.whole.revision != revision:
            board = Board(stored_leaderboard(self._store, mode), bots)
        elif board.bots != bots:
            board = Board(board.whole, bots)
        _ = board.current_table  # Drawn here, so that no reader waits for it.
        return board
