"""`arena bot submit | list`"""

from typing import Annotated

import typer

from cli.options import AsJson


def submit(
    path: Annotated[
        str, typer.Argument(metavar="PATH", help="A file, folder or zip; or NAME=PATH.")
    ],
    as_json: AsJson = False,
) -> None:
    """Store a copy of a bot, as a new version if its content is new."""
    from arena import submissions
    from arena.candidates import read_candidates
    from arena.store import Store
    from cli.terminal import print_json, say

    with Store() as store, read_candidates([path], store) as [candidate]:
        version, is_new = submissions.submit(store, candidate)
    if as_json:
        print_json(version.as_json() | {"new": is_new})
    elif is_new:
        say(f"Submitted {version.name}@{version.number}.")
    else:
        say(f"This is the same as {version.name}@{version.number}, which is the version in play.")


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
