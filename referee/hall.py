"""Plays a batch: many tables at once, and one bot thinking at a time.

A referee and its bots share one core. While a bot thinks, the referee only waits and the other
bots are idle, which keeps the clock simple and fair. Speed comes from asking each bot about many
games in one message.
"""

from collections import deque
from collections.abc import Iterator
from time import monotonic

from referee.lobby import Lobby
from referee.player import Player
from referee.records import Batch, GameOrder, GameRecord
from referee.table import Seat, Table
from referee.withdrawals import Withdrawals

OPENING_SECONDS = 10.0
"""No game is started later than this into a batch, so that other referees can share slow work."""


def play_batch(batch: Batch, lobby: Lobby) -> Iterator[GameRecord]:
    """Give each game's record as it ends.

    Games are left out when the batch has run too long or one of their bots keeps failing. Whoever
    ordered them can order them again. The first game is always played.
    """
    try:
        yield from _Hall(batch, lobby).play()
    except BaseException:
        lobby.clear()
        raise


class _Hall:
    def __init__(self, batch: Batch, lobby: Lobby) -> None:
        self._conditions = batch.conditions
        self._lobby = lobby
        bots = sorted({bot for order in batch.orders for bot in order.lineup})
        self._players = lobby.gather(batch.conditions, bots)
        self._unopened = deque(batch.orders)
        self._last_opening = monotonic() + OPENING_SECONDS
        self._tables: set[Table] = set()
        self._to_tell: dict[Table, int] = {}
        """For a game that is over, how many seats have yet to hear so."""
        self._withdrawals = Withdrawals()
        self._unnoted = deque(batch.orders)
        self._faulty_seats: dict[int, list[int]] = {}

    def play(self) -> Iterator[GameRecord]:
        while self._open_tables():
            self._lobby.patrol()
            for seat in self._next_player().decide():
                table = seat.table
                if not table.game.over:
                    turn = table.game.round.turn
                    self._players[table.order.lineup[turn]].waiting.append(table.seats[turn])
                elif self._all_told(table):
                    record = table.record()
                    self._close(table)
                    self._faulty_seats[table.order.number] = [fault.seat for fault in table.faults]
                    yield record
            self._drop_failing_bots()
        if self._withdrawals.withdrawn:
            # The others remember games that never ended, and may be dealt them again.
            self._lobby.clear()

    def _open_tables(self) -> bool:
        """Start games while their bots have room for more. False when nothing is left to play."""
        conditions = self._conditions
        if monotonic() > self._last_opening:
            self._unopened.clear()
        while self._unopened and self._has_room(self._unopened[0]):
            order = self._unopened.popleft()
            if self._withdrawals.allow(order.lineup):
                table = Table(conditions.mode, conditions.secret, order, conditions.limits)
                self._tables.add(table)
                for bot in order.lineup:
                    self._players[bot].games += 1
                self._player_of(table.seats[0]).waiting.append(table.seats[0])
        return bool(self._tables)

    def _has_room(self, order: GameOrder) -> bool:
        """A bot has the turn in about one of as many games as there are seats."""
        players = map(self._players.__getitem__, order.lineup)
        return all(player.games < player.message_size * len(order.lineup) for player in players)

    def _next_player(self) -> Player:
        """Whoever can take the fullest message; of those with a single game, the earliest game.

        A bot that is speeding up goes first, or its small messages would keep new games unopened.
        """
        for player in self._players.values():
            if player.is_speeding_up and player.waiting:
                return player
        player = max(self._players.values(), key=_ready)
        if _ready(player) > 1:
            return player
        waiting = (seat for player in self._players.values() for seat in player.waiting)
        return self._player_of(min(waiting, key=lambda seat: seat.game_number))

    def _all_told(self, table: Table) -> bool:
        if table in self._to_tell:
            self._to_tell[table] -= 1
        else:
            self._to_tell[table] = 0
            for seat in table.seats:
                player = self._player_of(seat)
                if player.wants_game_over:
                    player.waiting.append(seat)
                    self._to_tell[table] += 1
        return self._to_tell[table] == 0

    def _close(self, table: Table) -> None:
        self._tables.remove(table)
        self._to_tell.pop(table, None)
        for seat in table.seats:
            self._player_of(seat).leave(seat)
        table.clear()

    def _drop_failing_bots(self) -> None:
        """Spare the batch the time-outs of a bot that the scheduler is about to withdraw."""
        withdrawals, unnoted = self._withdrawals, self._unnoted
        known = len(withdrawals.withdrawn)
        while unnoted:
            number, lineup = unnoted[0]
            if withdrawals.allow(lineup):
                if number not in self._faulty_seats:
                    break
                withdrawals.note(lineup, self._faulty_seats[number])
            unnoted.popleft()
        if len(withdrawals.withdrawn) > known:
            for table in list(self._tables):
                if not withdrawals.allow(table.order.lineup):
                    self._close(table)
            for player in self._players.values():
                player.waiting = [seat for seat in player.waiting if seat.table in self._tables]

    def _player_of(self, seat: Seat) -> Player:
        return self._players[seat.table.order.lineup[seat.number]]


def _ready(player: Player) -> int:
    return min(len(player.waiting), player.message_size)
