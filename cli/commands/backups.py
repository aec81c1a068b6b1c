"""`arena backup` and `arena restore`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import AsJson

if TYPE_CHECKING:
    from arena.backups import Contents

File = Annotated[Path, typer.Argument(metavar="FILE", help="A zip file.", show_default=False)]


def backup(file: File, as_json: AsJson = False) -> None:
    """Save this machine's whole arena in one file, even while it is served."""
    from arena.backups import back_up
    from arena.store import Store

    with Store() as store:
        _tell("Saved", back_up(store, file), file, as_json)


def restore(file: File, as_json: AsJson = False) -> None:
    """Fill an empty arena on this machine from a backup."""
    from arena import backups
    from arena.store import Store

    with Store() as store:
        _tell("Restored", backups.restore(store, file), store.home.root, as_json)


def _tell(verb: str, contents: "Contents", place: Path, as_json: bool) -> None:
    from cli.output.terminal import counted, print_json, say

    if as_json:
        print_json(contents._asdict())
    else:
        bots, games, accounts = map(counted, contents, ("bot", "game", "account"))
        say(f"{verb} {bots}, {games} and {accounts} in {place}.")
