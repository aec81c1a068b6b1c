"""What `arena bot new` writes, built and played for real. The npm packages are downloaded."""

import shutil

import pytest

from tests.command import Arena
from tests.referee.sandboxes.bench import sandbox_or_skip
from tests.wheels import WheelHouse

pytestmark = pytest.mark.slow

TOOLS = ("node", "npm", "make", "g++", "pkg-config", "protoc", "grpc_cpp_plugin")
SANDBOX = ("--sandbox", "bubblewrap")
TROUBLED = {
    "node/bot.js": """
        export function choose(view) {
          console.log(`${view.params.daring} in ${view.gameId} é\\ud800`);
          if (view.random() < 0.05) throw new Error(`lost in ${view.gameId}`);
          return view.legalMoves[0];
        }
    """,
    "cpp/bot.cpp": """
        #include <iostream>
        #include "prebuild/arena.h"
        std::string choose(arena::View& view) {
          std::cout << view.params.numbers.at("daring") << " in " << view.game_id << " é\\xff\\n";
          if (view.rng() % 20 == 0) throw std::runtime_error("lost in " + view.game_id);
          return view.legal_moves[0];
        }
    """,
}
# Quick until its 200th decision, so that batches have grown. Then each takes most of its time.
SLOWING = {
    "node/bot.js": """
        let asked = 0;
        export function choose(view) {
          const until = Date.now() + (++asked > 200 && asked <= 210 ? 150 : 0);
          while (Date.now() < until);
          return view.legalMoves[0];
        }
    """,
    "cpp/bot.cpp": """
        #include <unistd.h>
        #include "prebuild/arena.h"
        std::string choose(arena::View& view) {
          static int asked = 0;
          if (++asked > 200 && asked <= 210) usleep(150000);
          return view.legal_moves[0];
        }
    """,
}


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    """One home for all the tests, so that the slow part of each build is done once."""
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        pytest.skip(f"not installed: {', '.join(missing)}")
    sandbox_or_skip("bubblewrap")
    with Arena(tmp_path_factory.mktemp("templates")) as arena:
        yield arena


def variant(arena, name, file, code):
    language, _, main = file.partition("/")
    arena("bot", "new", f"{name}-{language}", "--language", language)
    arena.write(f"{name}-{language}/{main}", code)
    return f"{name}-{language}"


def play(arena, name, *arguments):
    arena("tournament", "run", *arguments, "--name", name, "--seed", "s", *SANDBOX, timeout=900)
    return arena.export(name)


def test_all_three_and_a_bot_with_requirements_play_one_tournament_without_a_fault(workshop):
    wheels = WheelHouse(workshop.folder / "wheels")
    wheels.add("lastly", {"lastly.py": "def last(items): return items[-1]"})
    workshop.environment |= wheels.variables
    workshop.write("needy/requirements.txt", "lastly==1.0")
    workshop.write(
        "needy/bot.py", "import lastly\ndef choose(v): return lastly.last(v.legal_moves)"
    )
    for language in ("python", "node", "cpp"):
        workshop("bot", "new", language, "--language", language)
    games = play(workshop, "all", "./python", "./node", "./cpp", "./needy", "--games", 10)
    assert len(games) == 60
    assert [game["faults"] for game in games if game["faults"]] == []


@pytest.mark.parametrize("file", TROUBLED)
def test_prints_and_exceptions_stay_with_their_game_and_a_seed_repeats_them(workshop, file):
    bot = variant(workshop, "troubled", file, TROUBLED[file])
    outcomes = []
    for name in (f"{bot}-1", f"{bot}-2"):
        play(workshop, name, f"./{bot},daring=0.5", "random", "--games", 4)
        logs = workshop.json("bot", "logs", bot, "--tournament", name)
        for log in logs:
            [line] = set(log["text"].splitlines())
            daring, _, game, text = line.split()
            assert (daring, text[0]) == ("0.5", "é")
            assert not log["fault"] or f"lost in {game}" in log["fault"]["evidence"]
        outcomes.append([log["fault"] and log["fault"]["move_number"] for log in logs])
    assert outcomes[0] == outcomes[1] and any(outcomes[0])


@pytest.mark.parametrize("file", SLOWING)
def test_a_bot_that_is_in_time_alone_is_in_time_in_a_batch(workshop, file):
    bot = variant(workshop, "slowing", file, SLOWING[file])
    games = play(
        workshop, bot, f"./{bot}", "random", "--games", 60, "--move-time", 0.3, "--jobs", 1
    )
    assert len(games) == 60
    assert not any(game["faults"] for game in games)
