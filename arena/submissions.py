"""Makes a candidate a stored bot: an immutable copy, versioned by its content."""

from arena.candidates import Candidate
from arena.errors import InputError
from arena.store import Store
from arena.store.bots import BotVersion, add_version


def submit(store: Store, candidate: Candidate) -> tuple[BotVersion, bool]:
    """The version that is now in play, and whether it is new."""
    if candidate.is_sample or candidate.version:
        raise InputError(
            f"`{candidate.name}` is in the arena already. Give a path, such as ./bot.py."
        )
    if candidate.overrides:
        raise InputError("A bot is submitted with its own [params]; override them when it plays.")
    candidate.bundle.keep()
    with store.writing() as session:
        return add_version(session, candidate.name, candidate.bundle.digest)
