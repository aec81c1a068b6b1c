"""`arena games ...`"""

from itertools import islice
from typing import Annotated

import typer

from cli.options import AsJson

TournamentName = Annotated[
    str | None, typer.Option("--tournament", metavar="NAME", help="Only this tournament's games.")
]


def list_all(
    tournament: TournamentName = None,
    limit: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="At most.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the latest games."""
    from arena.store import Store
    from arena.store.games import read_games
    from arena.store.tournaments import find_tournament
    from cli.terminal import notice, print_json, print_table

    with Store() as store:
        chosen = None if tournament is None else find_tournament(store, tournament)
        games = list(islice(read_games(store, chosen, newest_first=True), limit))
    if as_json:
        print_json([game.summary() for game in games])
    elif games:
        rows = (
            [
                game.id,
                game.mode,
                ", ".join(bot.label for bot in game.bots),
                ", ".join(dict.fromkeys(game.bots[seat].label for seat in game.winners)) or "drawn",
                game.decisions,
                ", ".join(f"{game.bots[fault.seat].label}: {fault.kind}" for fault in game.faults),
            ]
            for game in games
        )
        print_table(["Game", "Mode", "Seats", "Winner", ">Moves", "Faults"], rows)
    else:
        notice("There are no such games.")


def export(
    tournament: TournamentName = None,
    as_json: Annotated[bool, typer.Option("--json", help="It is always JSON.")] = True,
) -> None:
    """Print games with their deals and moves, a line of JSON each, in schedule order."""
    from arena.store import Store
    from arena.store.games import read_games
    from arena.store.tournaments import find_tournament
    from cli.terminal import print_json

    with Store() as store:
        chosen = None if tournament is None else find_tournament(store, tournament)
        for game in read_games(store, chosen):
            print_json(game.export())
