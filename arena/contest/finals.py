"""A final: one tournament that ranks the finalists, and a gauntlet for each sample bot."""

from dataclasses import asdict, replace
from math import comb

from arena.bots.candidates import entered_in
from arena.bundles import open_bundle
from arena.contest.deadlines import Pick, deadline_of, in_time, pick_of
from arena.contest.policy import check_dockerfile
from arena.contest.samples import keep_samples
from arena.contest.settings import Settings, load_settings
from arena.contest.times import time_text
from arena.errors import InputError
from arena.formats import GAMES_PER_FINALIST, GAMES_PER_SAMPLE, Format
from arena.names import NAME_CHARACTERS, checked_name, unused_name
from arena.samples import YARDSTICKS
from arena.store import Store
from arena.store.bots import add_entrant
from arena.store.contest_tables import Account
from arena.store.finals import StoredFinal, add_final, all_finals, read_dossiers, read_finals
from arena.store.submissions import Upload
from arena.store.tables import Tournament, now
from arena.store.tournaments import add_tournament, all_tournaments
from arena.tournaments.plans import Plan
from arena.tournaments.schedules import seatings
from referee.rules import Mode
from referee.seeds import new_secret

_LONGEST_NAME = NAME_CHARACTERS - len("-vs-") - max(map(len, YARDSTICKS))
_NAMES_IN_A_MESSAGE = 5


def start_final(
    store: Store,
    *,
    name: str | None = None,
    mode: Mode | None = None,
    games: int = GAMES_PER_FINALIST,
    sample_games: int = GAMES_PER_SAMPLE,
    early: bool = False,
) -> StoredFinal:
    """Pin each entrant's bot, and play nothing: a running ladder takes the final up.

    `games` is for each finalist. With `early`, deadlines that are still to come are not waited for.
    """
    settings = load_settings(store)
    name = name or unused_name("final", (each.name for each in all_tournaments(store)))
    if len(name := checked_name(name, "final")) > _LONGEST_NAME:
        raise InputError(f"A final's name has {_LONGEST_NAME} characters at most.")
    if min(games, sample_games) < 1:
        raise InputError("Each finalist must play at least 1 game.")
    # With one decision in a message, no bot can think ahead on another game's clock.
    limits = replace(settings.limits, batch=1)
    plan = Plan(name, mode or settings.modes[0], limits=limits, rated=False)
    samples = keep_samples(store)
    with store.writing() as session:
        if playing := [final for final in read_finals(session) if final.unfinished]:
            raise InputError(
                f"The final `{playing[0].tournament.name}` has not finished. A running ladder "
                "plays it, and so does `arena contest final --resume`; --cancel gives it up."
            )
        picks = [
            (dossier.account, pick_of(dossier, deadline_of(dossier.account, settings)))
            for dossier in read_dossiers(session)
        ]
        _check_ready(picks, settings, plan.mode, early)
        finalists = {
            add_entrant(session, upload.bot, upload.digest, {}): (account, upload)
            for account, pick in picks
            if pick.status == "entered" and (upload := pick.upload) and upload.digest
        }
        if not settings.dockerfiles:
            _check_no_dockerfiles(store, [upload for _, upload in finalists.values()])
        yardsticks = {bot.name: add_entrant(session, bot.name, bot.digest, {}) for bot in samples}
        field = [*finalists, *yardsticks.values()]

        def add(plan: Plan, entrants: list[int]) -> Tournament:
            add_tournament(session, tournament := _tournament(plan, len(entrants)), entrants)
            return tournament

        final = StoredFinal(add(_fitted(plan, len(field), games), field), {})
        # In a gauntlet each bot sits at as many tables as there are seats beside the sample's.
        table_games = -(-sample_games // (plan.mode.seats - 1))
        for sample, entrant in yardsticks.items():
            gauntlet = replace(
                plan, name=f"{name}-vs-{sample}", format=Format.GAUNTLET, games=table_games
            )
            final.gauntlets[sample] = add(gauntlet, sorted(field, key=lambda bot: bot != entrant))
        add_final(session, final, finalists)
    return final


def unfinished_final(store: Store) -> StoredFinal | None:
    """There is one at most."""
    return next((final for final in all_finals(store) if final.unfinished), None)


def check_playable(store: Store, final: StoredFinal, sandbox: str) -> None:
    settings = load_settings(store)
    for bot in entered_in(store, final.tournament).values():
        try:
            check_dockerfile(bot, settings, store.home, sandbox)
        except InputError as error:
            raise InputError(
                f"`{bot.name}` cannot play in the sandbox {sandbox}. Use the one that checked it, "
                "or run `arena contest set dockerfiles=yes`."
            ) from error


def _check_ready(
    picks: list[tuple[Account, Pick]], settings: Settings, mode: Mode, early: bool
) -> None:
    deadlines = [deadline for account, _ in picks if (deadline := deadline_of(account, settings))]
    if not early and deadlines and in_time(now(), last := max(deadlines)):
        raise InputError(
            f"The last deadline is {time_text(last, settings.time_zone)}. Wait for it, or start "
            "the final early (--early), with the bots as they stand now."
        )
    if waiting := [account.name for account, pick in picks if pick.status == "checking"]:
        more = " and others" if len(waiting) > _NAMES_IN_A_MESSAGE else ""
        raise InputError(
            f"What {', '.join(waiting[:_NAMES_IN_A_MESSAGE])}{more} submitted in time is still to "
            "be checked. Leave `arena serve` running, and try again in a moment. If it is stuck, "
            "the organiser's page has its number, for `arena contest reject NUMBER`."
        )
    entered = sum(pick.status == "entered" for _, pick in picks)
    if entered < (least := max(1, mode.seats - len(YARDSTICKS))):
        raise InputError(
            f"A final in {mode} needs {least} or more entrants with a working bot that was "
            f"submitted in time, and there are {entered}. `arena contest export` shows who has one."
        )


def _check_no_dockerfiles(store: Store, uploads: list[Upload]) -> None:
    for each in uploads:
        if each.digest and open_bundle(each.digest, store.home.bundles).manifest.dockerfile:
            raise InputError(
                f"`{each.bot}` was accepted with a Dockerfile, and is its author's bot for the "
                "final. Run `arena contest set dockerfiles=yes`, or have them submit another."
            )


def _fitted(plan: Plan, bots: int, games: int) -> Plan:
    """A round-robin if each table can play its seatings once, and else a balanced sample."""
    seats = plan.mode.seats
    cycle, tables_of_a_bot = len(seatings(seats)), comb(bots - 1, seats - 1)
    if tables_of_a_bot * cycle <= games:
        return replace(plan, games=-(-games // tables_of_a_bot))
    tables = -(-bots * max(games, 2 * cycle) // (seats * cycle))
    return replace(plan, format=Format.SAMPLE, budget=tables * cycle)


def _tournament(plan: Plan, bots: int) -> Tournament:
    return Tournament(
        name=plan.name or "",
        mode=plan.mode,
        schedule=plan.schedule_settings,
        secret=new_secret(),
        limits=asdict(plan.limits),
        sandbox="auto",
        rated=plan.rated,
        planned=plan.schedule(bots).total,
    )
