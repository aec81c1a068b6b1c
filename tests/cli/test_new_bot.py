import shlex

import pytest

from arena.bots.templates import write_new_bot
from arena.errors import InputError


@pytest.mark.slow
def test_it_ends_with_a_command_that_passes_even_under_a_samples_name(arena):
    program, *check = shlex.split(arena("bot", "new", "my bots/greedy").stdout.splitlines()[-1])
    assert [program, *check] == ["arena", "bot", "check", "my_greedy=./my bots/greedy"]
    assert "passed" in arena(*check, "--seconds", 0.3).stdout


@pytest.mark.parametrize("taken", ["ada", "ada/bot.cpp", "ada/notes.txt", "ada/.arenaignore"])
def test_nothing_is_overwritten_or_mixed_in(tmp_path, taken):
    (file := tmp_path / taken).parent.mkdir(exist_ok=True)
    file.write_text("mine")
    with pytest.raises(InputError, match="Name a new"):
        write_new_bot(tmp_path / "ada", "cpp")
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_a_fresh_repository_counts_as_empty(tmp_path):
    (tmp_path / ".git").mkdir()
    write_new_bot(tmp_path, "node")
    assert "service RefereeService" in (tmp_path / "referee.proto").read_text()
