"""A version that keeps failing leaves a mode's ladder, and its games leave the ratings."""

from collections import Counter
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.store import Store
from arena.store.bots import StoredEntrant, current_versions, entrants_by_id
from arena.store.contest_tables import Quarantine
from arena.store.ladders import delete_quarantines, quarantines
from arena.text import composed, did_you_mean, shown
from referee.records import FaultKind
from referee.withdrawals import RULE


class Quarantined(NamedTuple):
    bot: StoredEntrant
    quarantine: Quarantine

    def as_json(self) -> dict[str, Any]:
        return {
            "bot": self.bot.name,
            "version": self.bot.version,
            "mode": self.quarantine.mode,
            "reason": self.quarantine.reason,
            "game": self.quarantine.game,
            "since": self.quarantine.since.isoformat(timespec="seconds"),
        }


def quarantined(store: Store) -> list[Quarantined]:
    """Of the versions that would be playing otherwise, oldest first."""
    current = {(bot.name, bot.number) for bot in current_versions(store) if not bot.retired}
    rows = quarantines(store)
    bots = entrants_by_id(store, {row.entrant_id for row in rows})
    return [
        Quarantined(bot, row)
        for row in rows
        if ((bot := bots[row.entrant_id]).name, bot.version) in current
    ]


def release(store: Store, name: str) -> None:
    """Let a bot play again in every mode. It starts with no rated games where it was held."""
    held = quarantined(store)
    if not (entrants := {bot.id for bot, _ in held if bot.name == composed(name)}):
        hint = did_you_mean(name, (bot.name for bot, _ in held))
        raise InputError(f"`{shown(name)}` is not in quarantine.{hint}")
    delete_quarantines(store, entrants)


def reason_for(kinds: Counter[FaultKind]) -> str:
    commonest = kinds.most_common(1)[0][0]
    return f"It had {RULE}. The commonest kind was `{commonest}`."
