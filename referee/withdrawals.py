"""When a bot has failed too often to play on."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence

FAULTS_IN_A_ROW = 5
FAULTS_AMONG_RECENT = 10
RECENT_GAMES = 20
RULE = f"faults in {FAULTS_IN_A_ROW} games in a row, or in {FAULTS_AMONG_RECENT} of {RECENT_GAMES}"


class Withdrawals:
    """Told of games in schedule order, so that the verdict never depends on their timing."""

    def __init__(self) -> None:
        self.withdrawn: set[int] = set()
        self._recent: dict[int, deque[bool]] = defaultdict(lambda: deque(maxlen=RECENT_GAMES))

    def allow(self, lineup: Iterable[int]) -> bool:
        return self.withdrawn.isdisjoint(lineup)

    def note(self, lineup: Sequence[int], faulty_seats: Collection[int]) -> None:
        faulty = {lineup[seat] for seat in faulty_seats}
        for bot in set(lineup):
            self._recent[bot].append(bot in faulty)
        for bot in faulty:
            recent = list(self._recent[bot])
            in_a_row = sum(recent[-FAULTS_IN_A_ROW:]) == FAULTS_IN_A_ROW
            if in_a_row or sum(recent) >= FAULTS_AMONG_RECENT:
                self.withdrawn.add(bot)
