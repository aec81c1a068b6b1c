"""Is a new bot better than an old one? They play until a sequential test can tell."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import Any

from arena.candidates import Candidate
from arena.home import Home
from arena.programs import prepare_contestant
from arena.ratings.sequential import (
    CYCLE_GAMES,
    ERROR_RATE,
    LLR_BOUND,
    SequentialTest,
    Verdict,
    seating_cycle,
)
from arena.scheduler import Scheduler
from arena.venues import Venue, local_sandbox, referees_at
from referee.limits import Limits
from referee.records import Conditions, Fault, GameOrder, GameRecord
from referee.rules import Mode
from referee.withdrawals import Withdrawals

NEW, OLD = 0, 1
TOLERATED_FAULTS = 0.02
"""Of the games. Beyond this, forfeits could decide a comparison that is meant to be about play."""


def score_of_new(record: GameRecord, mode: Mode) -> float:
    """What the test is told of a game: the share of the win that went to the new bot's sides."""
    return sum(record.seats[side[0]].share for side in mode.sides if record.lineup[side[0]] == NEW)


def labels_apart(bots: Sequence[Candidate], typed: Sequence[str]) -> Sequence[str]:
    """The shortest names that tell the two bots apart."""
    for labels in ([bot.pinned_label for bot in bots], typed):
        if labels[NEW] != labels[OLD]:
            return labels
    return [f"{typed[NEW]} (new)", f"{typed[OLD]} (old)"]


class Comparison:
    """Told of games in schedule order. Those after the deciding one change nothing."""

    def __init__(self, labels: Sequence[str], mode: Mode, test: SequentialTest, seed: str) -> None:
        self.labels, self.mode, self.test, self.seed = labels, mode, test, seed
        self.seconds = 0.0
        self.results: Counter[str] = Counter()
        """The new bot's wins, draws and losses."""
        self.faulty_games: Counter[int] = Counter()
        self.first_faults: dict[tuple[int, str], tuple[int, Fault]] = {}
        """By bot and kind, with the number of the game."""
        self._withdrawals = Withdrawals()

    def play(
        self,
        bots: Sequence[Candidate],
        home: Home,
        limits: Limits,
        venue: Venue,
        jobs: int | None = None,
        on_progress: Callable[[], None] = lambda: None,
    ) -> None:
        contestants = {role: prepare_contestant(bots[role], home, venue) for role in (NEW, OLD)}
        conditions = Conditions(self.mode, self.seed, contestants, limits, local_sandbox(venue))
        started = monotonic()
        with referees_at(venue, jobs) as referees:
            for records in Scheduler(conditions, referees).play(self.orders()):
                for record in records:
                    self.note(record)
                self.seconds = monotonic() - started
                if self.verdict:
                    return
                on_progress()

    def orders(self) -> Iterator[GameOrder]:
        cycle = seating_cycle(self.mode.seats)
        lineups = [tuple(NEW if held else OLD for held in seating) for seating in cycle]
        for game in range(self.test.max_games):
            yield GameOrder(game + 1, lineups[game % CYCLE_GAMES])

    def note(self, record: GameRecord) -> None:
        if self.verdict:
            return
        self.test.record(score_of_new(record, self.mode))
        winner = record.lineup[record.winners[0]] if record.winners else None
        self.results[{NEW: "wins", OLD: "losses", None: "draws"}[winner]] += 1
        self._withdrawals.note(record.lineup, [fault.seat for fault in record.faults])
        self.faulty_games.update({record.lineup[fault.seat] for fault in record.faults})
        for fault in record.faults:
            bot = record.lineup[fault.seat]
            self.first_faults.setdefault((bot, fault.kind), (record.number, fault))

    @property
    def failing(self) -> list[int]:
        """The bots that faulted too often for the games to say anything of their play."""
        tolerated = max(1, TOLERATED_FAULTS * self.test.games)
        often = {bot for bot, games in self.faulty_games.items() if games > tolerated}
        return sorted(often | self._withdrawals.withdrawn)

    @property
    def verdict(self) -> Verdict | None:
        if not self.test.verdict and not self._withdrawals.withdrawn:
            return None
        return "undecided" if self.failing else self.test.verdict

    def as_json(self) -> dict[str, Any]:
        test = self.test
        figures = [None] * 3 if self.failing else [round(elo, 2) for elo in test.difference()]
        return {
            "new": self.labels[NEW],
            "old": self.labels[OLD],
            "mode": self.mode,
            "verdict": self.verdict,
            **dict(zip(("elo", "low", "high"), figures, strict=True)),
            "bound": None if self.failing else test.bound,
            "games": test.games,
            **{result: self.results[result] for result in ("wins", "draws", "losses")},
            "llr": round(test.llr, 4),
            "llr_bounds": [round(-LLR_BOUND, 4), round(LLR_BOUND, 4)],
            "margin": test.margin,
            "error_rate": ERROR_RATE,
            "max_games": test.max_games,
            "faults": {"new": self.faulty_games[NEW], "old": self.faulty_games[OLD]},
            "failing": [self.labels[bot] for bot in self.failing],
            "first_faults": [
                {"game": game, "bot": self.labels[bot], "kind": kind, "evidence": fault.evidence}
                for (bot, kind), (game, fault) in self.first_faults.items()
            ],
            "seconds": round(self.seconds, 3),
            "seed": self.seed,
        }
