"""What an arena says of its data, and whether it still says what it once did."""

import hashlib
import json

import pytest

TOKEN = "0" * 40
"""Ann's, in the stored arena."""
QUESTIONS = [
    "tournament list",
    "tournament show cup",
    "leaderboard --mode 3p",
    "report cup",
    "games list --tournament teams",
    "games show cup/1",
    "bot list",
    "bot logs faulty",
    "bot logs reader --limit 2",
    "contest show",
    "contest entrants",
    "contest export",
]
ROUTES = ["/api/contest", "/api/submissions/1", "/api/bots/anns/logs", "/api/games/cup/2"]
# Sentences may be reworded, and these others tell of the machine and of the release.
FREE_KEYS = {"notes", "result", "words", "command", "release"}


def without_free_keys(value):
    if isinstance(value, dict):
        return {key: without_free_keys(each) for key, each in value.items() if key not in FREE_KEYS}
    return list(map(without_free_keys, value)) if isinstance(value, list) else value


def digest_of_games(arena, tournament):
    games = [
        [game["bots"], game["winners"], [[r["decks"], r["moves"]] for r in game["rounds"]]]
        for game in arena.export(tournament)
    ]
    return hashlib.sha256(json.dumps(games).encode()).hexdigest()


def as_then(now, then):
    """`now`, less what a later release may add: keys, and samples that have not played."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list):
        now = [each for each in now if not _is_new_sample(each, then)]
        return [*map(as_then, now, then), *now[len(then) :]]
    return then if isinstance(then, float) and now == pytest.approx(then, abs=1e-3) else now


def _is_new_sample(bot, then):
    is_sample = isinstance(bot, dict) and bot.get("sample")
    return is_sample and all(bot["bot"] != each["bot"] for each in then)
