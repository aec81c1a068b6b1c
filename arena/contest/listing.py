"""Every bot of an arena, as `arena bot list` and the API tell them."""

from collections import defaultdict
from typing import Any

from arena.contest.ladder.quarantine import quarantined
from arena.samples import SAMPLES
from arena.store import Store
from arena.store.bots import NO_VERSION, current_versions


def listed_bots(store: Store) -> list[dict[str, Any]]:
    """The samples first. A sample gets its first version when it first plays."""
    bots = {name: {"bot": name} | NO_VERSION for name in SAMPLES}
    bots |= {version.name: version.as_json() for version in current_versions(store)}
    held = defaultdict(list)
    for facts in (each.as_json() for each in quarantined(store)):
        held[facts["bot"]].append({key: facts[key] for key in ("mode", "reason", "game", "since")})
    return [
        bot | {"sample": name in SAMPLES, "quarantines": held[name]} for name, bot in bots.items()
    ]
