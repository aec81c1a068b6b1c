"""The API's JSON. The server describes itself by these, and the client checks answers by them."""

from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from arena.checks.report import Finding
from arena.contest.settings import Settings
from arena.scenes import Occasion
from referee.limits import Limits
from referee.rules import Mode

MOST_AT_ONCE = 1000
"""Games, logs or submissions in one answer."""
EXPORTED_AT_ONCE = 100


class Problem(BaseModel):
    detail: str


class AccountInfo(BaseModel):
    name: str
    organiser: bool
    deadline: AwareDatetime | None
    """Its own, if it has an extension."""


class ContestInfo(BaseModel):
    service: Literal["collect-arena"]
    version: str
    settings: dict[str, Any] = Field(examples=[Settings().model_dump(mode="json")])
    limits: Limits
    account: AccountInfo | None


class Joining(BaseModel):
    code: str = Field(max_length=200)
    name: str = Field(max_length=200)


class NewToken(BaseModel):
    account: AccountInfo
    token: str = Field(pattern="^[0-9a-f]+$")


class BotInfo(BaseModel):
    """A sample that has not yet played has no version."""

    bot: str
    version: int | None
    digest: str | None = None
    submitted_at: str | None = None
    retired: bool | None = None
    sample: bool | None = None


class CheckInfo(BaseModel, extra="allow"):
    """As `arena bot check --json` prints it."""

    bot: str
    passed: bool
    faults: list[Finding]
    not_covered: list[str]


class SubmissionInfo(BaseModel):
    id: int
    owner: str
    bot: str
    submitted_at: str
    state: Literal["queued", "checking", "accepted", "failed"]
    reason: str | None
    version: int | None
    new: bool
    check: CheckInfo | None


class FaultLog(BaseModel):
    kind: str
    move: int
    evidence: str
    faults_in_game: int = 1


class LogEntry(BaseModel):
    game: str
    seat: int | None
    bot: str
    version: int | None
    text: str
    fault: FaultLog | None


class StandingInfo(BaseModel, extra="allow"):
    bot: str
    version: int | None
    elo: float | None
    low: float | None
    high: float | None
    status: str
    games: int
    wins: int
    draws: int
    faults: int


class LeaderboardInfo(BaseModel, extra="allow"):
    mode: Mode
    games: int
    anchor: str | None
    anchor_version: int | None
    standings: list[StandingInfo]
    notes: list[str]


class FaultInfo(BaseModel):
    seat: int
    kind: str
    evidence: str | None = None
    """For the bot's owner and the organiser."""


class GameSummary(BaseModel):
    id: str
    mode: Mode
    bots: list[str]
    versions: list[int]
    winners: list[int]
    decisions: int
    faults: list[FaultInfo]


class RoundInfo(BaseModel):
    decks: list[list[str]]
    turn: int
    moves: list[str]


class GameInfo(GameSummary):
    rounds: list[RoundInfo] | None
    """Null once the replay has been pruned."""


class SceneInfo(BaseModel):
    """For `arena bot debug`. Its secret deals that one finished game, and no other."""

    occasion: Occasion
