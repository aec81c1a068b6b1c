"""What an organiser sees while a tournament is played, and after."""

from collections.abc import Sequence

from arena.errors import ArenaError
from arena.standings import Standings
from arena.store import Store
from arena.store.tables import Tournament
from arena.store.tournaments import entrants_of, withdrawn_from
from arena.tournaments.running import play_tournament
from arena.tournaments.summaries import Summary
from arena.venues import Venue
from cli.output.hints import debug_command
from cli.output.progress import games_progress
from cli.output.standings import print_standings
from cli.output.terminal import command_line, counted, indented, notice, say
from referee.records import GameRecord
from referee.withdrawals import RULE


def play_to_the_end(store: Store, tournament: Tournament, venue: Venue, jobs: int | None) -> None:
    go_on = f"To go on: {command_line('tournament', 'resume', tournament.name)}"
    try:
        play_with_progress(store, tournament, venue, jobs)
    except KeyboardInterrupt:
        notice(f"Interrupted. {go_on}")
        raise
    except (ArenaError, OSError) as error:
        error.add_note(f"The games stored so far are safe. {go_on}")
        raise


def play_with_progress(
    store: Store, tournament: Tournament, venue: Venue, jobs: int | None
) -> None:
    entrants = {bot.id: bot for bot in entrants_of(store, tournament)}
    bots = {id: bot.label for id, bot in entrants.items()}
    left = counted(tournament.planned - tournament.reached, "game")
    notice(f"Playing {tournament.name}: {left} of {tournament.mode} among {len(bots)} bots.", "dim")
    told_of_faults: set[tuple[int, str]] = set()
    told_withdrawn = withdrawn_from(store, tournament)

    def on_progress(records: Sequence[GameRecord], withdrawn: set[int]) -> None:
        advance(records[-1].number)
        for record in records:
            for fault in record.faults:
                if (first := (record.lineup[fault.seat], fault.kind)) not in told_of_faults:
                    told_of_faults.add(first)
                    game = f"{tournament.name}/{record.number}"
                    notice(f"{bots[first[0]]} has a fault in {game}: {fault.kind}.", "yellow")
                    command = debug_command(store, entrants[first[0]], game, fault.seat)
                    notice(f"To debug: {command}", "dim")
        for bot in sorted(withdrawn - told_withdrawn):
            told_withdrawn.add(bot)
            notice(f"{bots[bot]} is withdrawn, for {RULE}.", "yellow")

    with games_progress(tournament.reached, tournament.planned) as advance:
        play_tournament(store, tournament.name, venue, jobs, on_progress)


def measure_luck(standings: Standings, store: Store, tournament: Tournament | None) -> Standings:
    from arena.analysis.luck import with_luck

    with games_progress(0, standings.games, "Measuring luck: ") as advance:
        return with_luck(standings, store, tournament, advance)


def print_summary(summary: Summary, left_out_told: bool) -> None:
    tournament = summary.tournament
    if left_out_told and tournament.left_out:
        say(f"Left out: {', '.join(each['path'] for each in tournament.left_out)}", "yellow")
        say(f"For the reasons again: {command_line('tournament', 'show', tournament.name)}\n")
    for submission in () if left_out_told else tournament.left_out:
        say(f"Left out: {submission['path']}", "yellow")
        say(indented(submission["reason"]) + "\n")
    for game, fault in summary.first_faults:
        say(f"First {fault.kind} of {game.bots[fault.seat].label}, in {game.id}:", "yellow")
        say(indented(fault.evidence))
        with Store() as store:
            say(f"To debug: {debug_command(store, game.bots[fault.seat], game.id, fault.seat)}\n")
    games = counted(tournament.games, "game")
    say(f"{tournament.name}: {tournament.mode}, {games} in {tournament.seconds:.1f} s\n", "bold")
    print_standings(summary.standings)
    if tournament.finished_at:
        say(f"Seed: {tournament.secret}", "dim")
    elif tournament.is_ladder:
        say(f"It is {summary.state}. A ladder has no end: `arena serve` plays it.", "dim")
    else:
        left = counted(tournament.planned - tournament.reached, "game")
        say(f"It is {summary.state}, with {left} to go.", "yellow")
        if summary.state != "running":
            say(f"To go on: {command_line('tournament', 'resume', tournament.name)}")
