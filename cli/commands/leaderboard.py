"""`arena leaderboard`"""

import gc
from typing import Annotated

import typer

from cli.arenas import Local, open_arena
from cli.options import AsCsv, AsJson
from cli.output.forms import check_one_form
from referee.rules import Mode


def show(
    mode: Annotated[Mode | None, typer.Option(help="By default 2p, or a contest's first.")] = None,
    local: Local = False,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Rank every bot version by all the rated games of a mode."""
    from cli.output.standings import print_standings, print_standings_csv
    from cli.output.terminal import counted, notice, print_json, say

    check_one_form(as_json, as_csv)
    with open_arena(local) as arena:
        standings = arena.leaderboard(mode)
        mode = standings.mode
        advice = "" if standings.rows else arena.how_to_get_games(mode)
    if as_json:
        print_json(standings.as_json())
    elif as_csv:
        print_standings_csv(standings)
    elif standings.rows:
        say(f"Leaderboard: {mode}, {counted(standings.games, 'game')}\n", "bold")
        print_standings(standings)
    else:
        notice(f"No rated {mode} games have been played yet. {advice}")
    # Or Python would spend a fifth of the command's time taking SQLAlchemy apart on its way out.
    gc.freeze()
