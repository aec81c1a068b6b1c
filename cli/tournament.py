"""`arena tournament ...`"""

from typing import Annotated

import typer

from cli import options
from cli.options import DEFAULTS, AsJson, SandboxName
from referee.limits import Limits
from referee.rules import Mode

Name = Annotated[str, typer.Argument(metavar="NAME", help="The tournament.")]


def run(
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="BOT", help=f"{options.BOT_HELP} By default, every bot."),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="By default tournament-N.")
    ] = None,
    mode: options.ModeOption = Mode.TWO_PLAYERS,
    games: Annotated[
        int, typer.Option(metavar="N", help="For each table, rounded up to balance the seats.")
    ] = 100,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    sandbox: options.SandboxOption = SandboxName.AUTO,
    move_time: options.MoveTime = DEFAULTS.move_seconds,
    start_time: options.StartTime = DEFAULTS.start_seconds,
    memory: options.Memory = DEFAULTS.memory_mb,
    batch: options.BatchSize = DEFAULTS.batch,
    unrated: Annotated[
        bool, typer.Option("--unrated", help="Keep these games off the leaderboard.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play a round-robin, and rank its bots by Elo."""
    from arena.candidates import everyone, read_candidates
    from arena.store import Store
    from arena.tournaments import Plan, check_plan, create_tournament
    from cli.confinement import sandbox_for
    from cli.playing import play_to_the_end

    limits = Limits(move_time, start_time, memory, batch=batch)
    plan = Plan(name, mode, games, seed, limits, rated=not unrated)
    with Store() as store:
        with read_candidates(bots or everyone(store), store) as candidates:
            check_plan(store, plan, candidates)
            chosen = sandbox_for(sandbox, candidates, store.home)
            tournament = create_tournament(store, plan, candidates, chosen)
        play_to_the_end(store, tournament, chosen, jobs)
    show(tournament.name, as_json)


def resume(
    name: Name,
    jobs: options.Jobs = None,
    sandbox: Annotated[
        SandboxName | None, typer.Option(help="By default the one that it was played in.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Finish a tournament that was interrupted."""
    from arena.candidates import entered_in
    from arena.store import Store
    from arena.store.tournaments import find_tournament
    from cli.confinement import sandbox_for
    from cli.playing import play_to_the_end

    with Store() as store:
        tournament = find_tournament(store, name)
        if not tournament.finished_at:
            candidates = list(entered_in(store, tournament).values())
            chosen = sandbox_for(sandbox or tournament.sandbox, candidates, store.home)
            play_to_the_end(store, tournament, chosen, jobs)
    show(name, as_json)


def show(name: Name, as_json: AsJson = False) -> None:
    """Print a tournament's table."""
    from arena.store import Store
    from arena.summaries import summarise
    from cli.playing import print_summary
    from cli.terminal import print_json

    with Store() as store:
        summary = summarise(store, name)
    if as_json:
        print_json(summary.as_json())
    else:
        print_summary(summary)


def list_all(as_json: AsJson = False) -> None:
    """List the tournaments, oldest first."""
    from arena.store import Store
    from arena.store.tournaments import all_tournaments
    from arena.summaries import facts_of
    from arena.tournaments import state_of
    from cli.terminal import local_time, notice, print_json, print_table

    with Store() as store:
        states = [(each, state_of(store, each)) for each in all_tournaments(store)]
    if as_json:
        print_json([facts_of(tournament, state) for tournament, state in states])
    elif states:
        rows = (
            [
                tournament.name,
                tournament.mode,
                f"{tournament.games:,}",
                state if tournament.rated else f"{state}, unrated",
                local_time(tournament.created_at),
            ]
            for tournament, state in states
        )
        print_table(["Name", "Mode", ">Games", "State", "Started"], rows)
    else:
        notice("There are no tournaments yet. To play one: arena tournament run")
