"""`arena leaderboard`"""

import gc

from cli.forms import AsCsv, check_one_form
from cli.options import AsJson, ModeOption
from referee.rules import Mode


def show(
    mode: ModeOption = Mode.TWO_PLAYERS, as_json: AsJson = False, as_csv: AsCsv = False
) -> None:
    """Rank every bot version by all the rated games of a mode."""
    from arena.rankings import leaderboard
    from arena.store import Store
    from cli.standings import print_standings, print_standings_csv
    from cli.terminal import command_line, counted, notice, print_json, say

    check_one_form(as_json, as_csv)
    with Store() as store:
        standings = leaderboard(store, mode)
    if as_json:
        print_json(standings.as_json())
    elif as_csv:
        print_standings_csv(standings)
    elif standings.rows:
        say(f"Leaderboard: {mode}, {counted(standings.games, 'game')}\n", "bold")
        print_standings(standings)
    else:
        command = command_line("tournament", "run", "--mode", mode)
        notice(f"No rated {mode} games have been played yet. To play some: {command}")
    # Or Python would spend a fifth of the command's time taking SQLAlchemy apart on its way out.
    gc.freeze()
