"""A bot at the referee's tables. Its processes come and go, and one fault costs it one game."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from time import monotonic

from referee.clocks import TRANSIT_SECONDS
from referee.limits import Limits
from referee.running_bot import BreakdownError, RunningBot
from referee.table import Seat
from referee.v1.referee_pb2 import Answer

MESSAGE_SECONDS = 0.1
"""A message holds about as many decisions as the bot answers in this time."""
EVENTS_PER_MESSAGE = 100_000
"""Keeps a message under 4 MiB, even if each decision comes with its game's whole history."""


class Player:
    def __init__(self, start: Callable[[], RunningBot], limits: Limits) -> None:
        self.waiting: list[Seat] = []
        """Its seats that have something to decide."""
        self.games = 0
        """Its unfinished games."""
        self.message_size = 1
        self.is_speeding_up = True
        """Whether its messages are only as small as they are because they grow step by step."""
        self.wants_game_over = False
        self.process: RunningBot | None = None
        self._start = start
        self._limits = limits
        self._ceiling = limits.batch

    def wake(self) -> RunningBot:
        self.process = self.process or self._start()
        return self.process

    def stop(self) -> None:
        if self.process:
            self.process.stop()
            self.process = None

    def decide(self) -> list[Seat]:
        """Ask about its earliest waiting games, and return the seats that were settled."""
        seats = self._take_waiting()
        process = self.wake()
        if hello := process.greet():
            self.wants_game_over = hello.wants_game_over
        started = monotonic()
        answers, breakdown = self._ask(seats)
        self._set_pace(len(seats), monotonic() - started)
        for seat, answer in zip(seats, answers, strict=False):
            seat.answer(answer)
        settled, still_open = seats[: len(answers)], seats[len(answers) :]
        return settled + self._charge(breakdown, still_open) if breakdown else settled

    def leave(self, seat: Seat) -> None:
        """One of its games is over. Each that ends without a fault restores some trust."""
        self.games -= 1
        if self.process:
            self.process.forget(seat)
        if all(fault.seat != seat.number for fault in seat.table.faults):
            self._ceiling = min(2 * self._ceiling, self._limits.batch)

    def _take_waiting(self) -> list[Seat]:
        self.waiting.sort(key=attrgetter("game_number"))
        seats = self.waiting[: self.message_size]
        while (
            len(seats) > 1 and sum([len(seat.table.events) for seat in seats]) > EVENTS_PER_MESSAGE
        ):
            del seats[len(seats) // 2 :]
        del self.waiting[: len(seats)]
        return seats

    def _ask(self, seats: Sequence[Seat]) -> tuple[list[Answer], BreakdownError | None]:
        answers: list[Answer] = []
        try:
            answers.extend(self.wake().ask(seats))
        except BreakdownError as breakdown:
            self.stop()
            # One game at a time, earliest first: a bot that always fails is soon withdrawn.
            self._ceiling = self.message_size = 1
            return answers, breakdown
        return answers, None

    def _charge(self, breakdown: BreakdownError, suspects: list[Seat]) -> list[Seat]:
        """Find the game that broke the process, by asking a fresh one about each singly.

        If none breaks it again, the oldest pays.
        """
        culprit = suspects[0]
        cleared: dict[Seat, Answer] = {}
        for seat in suspects if len(suspects) > 1 else ():
            answers, again = self._ask([seat])
            if again:
                culprit, breakdown = seat, again
                break
            cleared[seat] = answers[0]
        cleared.pop(culprit, None)
        for seat, answer in cleared.items():
            seat.answer(answer)
        culprit.fault(breakdown.kind, breakdown.evidence)
        self.waiting += [seat for seat in suspects if seat is not culprit and seat not in cleared]
        return [culprit, *cleared]

    def _set_pace(self, decisions: int, seconds: float) -> None:
        # With no room for the journey, a loaded machine would shrink every message to one decision.
        budget = min(MESSAGE_SECONDS, self._limits.move_time / 4) + TRANSIT_SECONDS
        fitting = int(budget * decisions / max(seconds, 1e-6))
        most = max(min(fitting, self._ceiling), 1)
        self.message_size = min(most, 2 * self.message_size)
        self.is_speeding_up = self.message_size < most
