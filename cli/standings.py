"""The Elo table."""

from rich.text import Text

from arena.store.standings import Standing, Standings
from cli.terminal import print_table, say
from referee.withdrawals import RULE

_BOUNDS = {"lower": ">", "upper": "<"}


def print_standings(standings: Standings) -> None:
    headings = [">#", "Bot", ">Ver", ">Elo", ">95% interval", ">Games", ">Won", ">Faults", ""]
    print_table(headings, (_cells(place, row) for place, row in enumerate(standings.rows, 1)))
    say()
    for note in _notes(standings):
        say(note, "dim")


def _cells(place: int, row: Standing) -> list[object]:
    rated = row.elo is not None
    return [
        place if rated else "-",
        row.bot,
        row.version,
        Text(f"{_BOUNDS.get(row.bound or '', '')}{row.elo:.0f}" if rated else "-", "bold"),
        f"{row.low:.0f} to {row.high:.0f}" if rated else "-",
        f"{row.games:,}",
        f"{row.wins / row.games:.1%}" if row.games else "-",
        Text(f"{row.faults:,}", "red" if row.faults else ""),
        Text("" if row.status == "ranked" else row.status, "yellow"),
    ]


def _notes(standings: Standings) -> list[str]:
    rows = standings.rows
    scale = f"{standings.anchor} is pinned at 1500" if standings.anchor else "the mean is 1500"
    notes = {
        f"On this scale {scale}.": any(row.elo is not None for row in rows),
        "> and < mark a bot that won or lost every game: its figure is only a bound.": any(
            row.bound for row in rows
        ),
        "A provisional bot has too few rated games to be placed.": any(
            row.status == "provisional" for row in rows
        ),
        f"A bot is withdrawn for {RULE}. Its games count for nobody's Elo.": any(
            row.status == "withdrawn" for row in rows
        ),
        "Some bots share no games with the rest, so their ratings cannot be compared.": any(
            row.group for row in rows
        ),
    }
    return [note for note, holds in notes.items() if holds]
