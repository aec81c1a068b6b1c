"""`arena doctor`: tries each sandbox for real."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from referee.sandboxes.choice import Checkup


def doctor(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """Try each sandbox, and say what it enforces here or how to get it."""
    from rich.console import Console

    from referee.sandboxes.choice import NAMES, check_sandbox

    checkups = []
    with Console(stderr=True).status("") as status:
        for name in NAMES:
            status.update(f"Trying {name}" + " (it may fetch an image)" * (name == "docker"))
            checkups.append(check_sandbox(name))
    auto = next(checkup.name for checkup in checkups if checkup.sandbox)
    if as_json:
        print(json.dumps({"auto": auto, "sandboxes": [_describe(each) for each in checkups]}))
    else:
        _print_report(checkups, auto)


def _describe(checkup: "Checkup") -> dict[str, object]:
    sandbox = checkup.sandbox
    return {
        "name": checkup.name,
        "works": sandbox is not None,
        "barriers": sandbox.barriers._asdict() if sandbox else None,
        "fit_for_strangers": sandbox is not None and sandbox.barriers.fit_for_strangers,
        "gaps": sandbox.gaps if sandbox else (),
        "problem": checkup.problem,
        "remedy": checkup.remedy,
    }


def _print_report(checkups: "list[Checkup]", auto: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from referee.sandboxes.interface import Barriers, Hold

    colours = {Hold.KERNEL: "green", Hold.METERED: "yellow", Hold.OPEN: "red"}
    table = Table("", *(checkup.name for checkup in checkups), box=box.SIMPLE_HEAD)
    table.add_row("works", *("yes" if checkup.sandbox else "no" for checkup in checkups))
    for barrier in Barriers._fields:
        holds = [each.sandbox and getattr(each.sandbox.barriers, barrier) for each in checkups]
        table.add_row(barrier, *(Text(hold, colours[hold]) if hold else "-" for hold in holds))
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(table)
    console.print("kernel: a bot cannot pass. metered: a bot found past the limit is stopped.\n")
    for checkup in checkups:
        if not checkup.sandbox:
            console.print(f"{checkup.name} does not work: {checkup.problem}. {checkup.remedy}")
        elif checkup.sandbox.gaps:
            console.print(f"{checkup.name} cannot {', nor '.join(checkup.sandbox.gaps)}.")
    console.print(f"\n--sandbox auto takes {auto}. A bot with a Dockerfile needs docker.")
