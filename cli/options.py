"""Options that mean the same in every command."""

from enum import StrEnum
from typing import Annotated

import typer

from referee.limits import Limits
from referee.rules import Mode

DEFAULTS = Limits()
BOT_HELP = (
    "A sample (random, collector, greedy, mcts, champion), a submitted name or name@version, "
    "or a path. "
    "NAME=BOT renames it, and BOT,depth=3 overrides its [params]."
)


class SandboxName(StrEnum):
    AUTO = "auto"
    DOCKER = "docker"
    BUBBLEWRAP = "bubblewrap"
    LANDLOCK = "landlock"
    NONE = "none"


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Luck = Annotated[
    bool, typer.Option("--luck", help="Add each bot's luck, and its score with that taken out.")
]
ModeOption = Annotated[Mode, typer.Option("--mode", help="How many play, and whether in teams.")]
Seed = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="Fixes the deals, to repeat a run. By default a secret."),
]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=1024, metavar="N", help="Referee processes. By default one a core."),
]
SandboxOption = Annotated[
    SandboxName, typer.Option("--sandbox", help="What confines the bots; see `arena doctor`.")
]
ClusterAddress = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Play on the machines of `arena cluster`."),
]
MoveTime = Annotated[
    float,
    typer.Option(min=0.001, max=3600, metavar="SECONDS", help="For a move."),
]
StartTime = Annotated[
    float,
    typer.Option(min=0.1, max=3600, metavar="SECONDS", help="For a bot to start."),
]
Memory = Annotated[int, typer.Option(min=64, max=1 << 20, metavar="MB", help="For each bot.")]
BatchSize = Annotated[
    int,
    typer.Option("--batch", min=1, max=512, metavar="N", help="The most decisions in a message."),
]
