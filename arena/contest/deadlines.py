"""Each entrant's deadline, and the bot that stands for them when it comes."""

from dataclasses import dataclass
from datetime import datetime

from arena.contest.settings import Settings, load_settings
from arena.contest.times import read_time, time_text
from arena.errors import InputError
from arena.store import Store
from arena.store.accounts import set_extension
from arena.store.contest_tables import Account
from arena.store.finals import Dossier, add_choice, read_dossiers
from arena.store.submissions import ACCEPTED, FAILED, Upload
from arena.store.tables import now
from arena.text import composed, did_you_mean, shown


@dataclass(frozen=True)
class Pick:
    """What stands for an entrant in a final."""

    status: str
    """One of entered, checking, broken, late and absent."""
    upload: Upload | None = None
    """The one that plays if it is entered; else the one that explains why none does."""
    chosen: bool = False
    """By the entrant, and not by default."""


def deadline_of(account: Account, settings: Settings) -> datetime | None:
    """An extension never shortens anyone's time."""
    return settings.deadline and max(settings.deadline, account.extension or settings.deadline)


def extend(store: Store, account: Account, until: str | None) -> Account:
    """None takes an extension back."""
    if until is None:
        return set_extension(store, account, None)
    settings = load_settings(store)
    moment = read_time(until, settings.time_zone)
    if not settings.deadline:
        raise InputError("The contest has no deadline to extend. Set one with `arena contest set`.")
    if moment <= settings.deadline:
        deadline = time_text(settings.deadline, settings.time_zone)
        raise InputError(f"An extension must end after the deadline, which is {deadline}.")
    return set_extension(store, account, moment)


def choose_bot(store: Store, account: Account, bot: str) -> None:
    """For the final, in which its latest version by the deadline plays."""
    settings, name = load_settings(store), composed(shown(bot))
    with store.writing() as session:
        [dossier] = read_dossiers(session, account)
        if (deadline := deadline_of(dossier.account, settings)) and not in_time(now(), deadline):
            passed = time_text(deadline, settings.time_zone)
            raise InputError(f"Your deadline was {passed}. Only an extension reopens the choice.")
        sound = [upload for upload in dossier.uploads if upload.state != FAILED]
        latest = {upload.bot: upload for upload in sound}
        if name not in latest:
            raise InputError(
                f"You have no working bot called `{name}`.{did_you_mean(name, latest)} "
                "Submit it first."
            )
        if _is_retired(latest[name], dossier, None):
            raise InputError(f"`{name}` is retired. Submit it again, or choose another bot.")
        add_choice(session, account, name)


def current_pick(store: Store, account: Account) -> Pick:
    """What would play for them if a final began now."""
    settings = load_settings(store)
    with store.reading() as session:
        [dossier] = read_dossiers(session, account)
    return pick_of(dossier, deadline_of(dossier.account, settings))


def pick_of(dossier: Dossier, deadline: datetime | None) -> Pick:
    """Their chosen bot, or else the one that they submitted last, as it stood at the deadline.

    A submission counts from when it arrived, however much later it was checked.
    """
    timely = [each for each in dossier.uploads if in_time(each.submitted_at, deadline)]
    if not timely:
        return Pick("late", dossier.uploads[0]) if dossier.uploads else Pick("absent")
    sound = [each for each in timely if each.state != FAILED]
    if not sound:
        return Pick("broken", timely[-1])
    # To retire every bot is more likely a slip than a wish for no marks.
    standing = [each for each in sound if not _is_retired(each, dossier, deadline)] or sound
    choices = [choice.bot_name for choice in dossier.choices if in_time(choice.made_at, deadline)]
    chosen = [each for each in standing if each.bot in choices[-1:]]
    latest = (chosen or standing)[-1]
    return Pick("entered" if latest.state == ACCEPTED else "checking", latest, bool(chosen))


def _is_retired(upload: Upload, dossier: Dossier, deadline: datetime | None) -> bool:
    return any(
        bot == upload.bot and upload.submitted_at < at and in_time(at, deadline)
        for bot, at in dossier.retirements
    )


def in_time(moment: datetime, deadline: datetime | None) -> bool:
    """The deadline's own second is in time to its end."""
    return deadline is None or moment.replace(microsecond=0) <= deadline
