"""`arena bot check | submit | list | retire`"""

import math
from typing import Annotated

import typer

from cli import options
from cli.options import DEFAULTS, AsJson, SandboxName
from referee.limits import Limits


def check(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=options.BOT_HELP)],
    seconds: Annotated[
        float,
        typer.Option("--seconds", min=0.1, max=3600, metavar="SECONDS", help="How long to play."),
    ] = 8,
    seed: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="For other positions. By default always the same."),
    ] = None,
    sandbox: options.SandboxOption = SandboxName.AUTO,
    move_time: options.MoveTime = DEFAULTS.move_seconds,
    start_time: options.StartTime = DEFAULTS.start_seconds,
    memory: options.Memory = DEFAULTS.memory_mb,
    batch: options.BatchSize = DEFAULTS.batch,
    as_json: AsJson = False,
) -> None:
    """Try a bot in every mode and kind of decision, as a tournament would run it."""
    from arena.candidates import SAMPLES, read_candidates
    from arena.checks import SEED, check_bot
    from arena.store import Store
    from cli.checking import keep_report, print_report
    from cli.confinement import sandbox_for
    from cli.terminal import notice, print_json

    if math.isnan(seconds):
        raise typer.BadParameter("nan is not a number.", param_hint="--seconds")
    limits = Limits(move_time, start_time, memory, batch=batch)
    seed = SEED if seed is None else seed.encode(errors="replace").decode()
    with Store() as store, read_candidates([bot, *SAMPLES], store) as [candidate, *samples]:
        chosen = sandbox_for(sandbox, [candidate, *samples], store.home)
        notice(f"Checking {candidate.label} for up to {seconds:g} s.", "dim")
        report = check_bot(
            candidate, store.home, chosen, limits, samples=samples, seconds=seconds, seed=seed
        )
        facts = keep_report(store.home, report, candidate, bot)
    if as_json:
        print_json(facts)
    else:
        print_report(facts, bot)
    raise typer.Exit(0 if report.passed else 1)


def submit(
    path: Annotated[
        str, typer.Argument(metavar="PATH", help="A file, folder or zip; or NAME=PATH.")
    ],
    sandbox: options.SandboxOption = SandboxName.AUTO,
    move_time: options.MoveTime = DEFAULTS.move_seconds,
    start_time: options.StartTime = DEFAULTS.start_seconds,
    memory: options.Memory = DEFAULTS.memory_mb,
    batch: options.BatchSize = DEFAULTS.batch,
    as_json: AsJson = False,
) -> None:
    """Check a bot briefly, and store a copy: a new version, if its content is new."""
    from arena import submissions
    from arena.candidates import read_candidates
    from arena.sources import remember_source
    from arena.store import Store
    from cli.checking import keep_report, print_faults
    from cli.confinement import sandbox_for
    from cli.terminal import notice, print_json, say

    limits = Limits(move_time, start_time, memory, batch=batch)
    with Store() as store, read_candidates([path], store) as [candidate]:
        submissions.check_submittable(candidate)
        chosen = sandbox_for(sandbox, [candidate], store.home)
        try:
            version, is_new, report = submissions.submit(store, candidate, chosen, limits)
        except submissions.FailedCheckError as failure:
            facts = keep_report(store.home, failure.report, candidate, path)
            if as_json:
                in_play = failure.in_play and failure.in_play.number
                print_json(
                    {"bot": candidate.name, "version": in_play, "new": False, "check": facts}
                )
            else:
                print_faults(facts["faults"])
            raise
        facts = keep_report(store.home, report, candidate, path)
        remember_source(store, version.name, path)
    if as_json:
        print_json(version.as_json() | {"new": is_new, "check": facts})
        return
    if is_new:
        say(f"Submitted {version.name}@{version.number}.")
    else:
        say(f"This is the same as {version.name}@{version.number}, which is the version in play.")
    if report.not_covered:
        notice(f"Its short check did not cover: {'; '.join(report.not_covered)}.", "yellow")


def retire(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A submitted bot's name.")],
    as_json: AsJson = False,
) -> None:
    """Leave a bot out of tournaments that do not name it. Its games and ratings stay."""
    from arena import submissions
    from arena.store import Store
    from cli.terminal import print_json, say

    with Store() as store:
        version = submissions.retire(store, bot)
    if as_json:
        print_json(version.as_json())
    else:
        say(f"{version.name} is retired. Submit it again to bring it back.")


def list_all(as_json: AsJson = False) -> None:
    """List the samples and the submitted bots, each with its version in play."""
    from arena.candidates import SAMPLES
    from arena.store import Store
    from arena.store.bots import current_versions
    from cli.terminal import local_time, print_json, print_table

    with Store() as store:
        versions = {version.name: version for version in current_versions(store)}
    names = [*SAMPLES, *(name for name in versions if name not in SAMPLES)]
    bots, rows = [], []
    for name in names:
        # A sample gets its first version when it first plays.
        version = versions.get(name)
        known = version.as_json() if version else {"bot": name, "version": None}
        bots.append(known | {"sample": name in SAMPLES})
        note = "sample" if name in SAMPLES else "retired" if known["retired"] else ""
        stored = version and [version.number, version.digest[:12], local_time(version.submitted_at)]
        rows.append([name, *(stored or "---"), note])
    if as_json:
        print_json(bots)
    else:
        print_table(["Bot", ">Ver", "Content", "Submitted", ""], rows)
