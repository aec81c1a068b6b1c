import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from arena.errors import InputError
from cli.commands.rules import LONGEST_LINE, trace

CASES = Path(__file__).parents[1] / "referee" / "rules" / "model_labelled_cases.jsonl"
LINE = '{"é": 1, "rows": [[], []], "decks": [["lion"], ["crab"]], "turn": 0, "moves": ["left"]}'
ANSWER = '{"illegal": 0}\n'


def test_each_position_gets_its_line(capsys):
    trace(CASES)
    expected = [json.loads(line)["expect"] for line in CASES.read_text().splitlines()]
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, capsys, encoding, newline):
    (file := tmp_path / "in").write_bytes(newline.join(["", LINE, " \t", LINE]).encode(encoding))
    trace(file)
    assert capsys.readouterr().out == ANSWER * 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not JSON"),
        ("[]", "not a JSON object"),
        ("{}", '"rows" is missing'),
        ("[" * 100_000, "nested too deeply"),
        ("1" * 5000, "too long a number"),
        (LINE.replace('"lion"', ", ".join(['"lion"'] * 9)), "9 cards of lion"),
        (LINE.replace("lion", r"\u001b[2J"), r"'\\x1b\[2J' is not an Animal"),
        ("x" * (LONGEST_LINE + 1), "at most 1,000,000 characters"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_wrong_input_is_named_with_its_line(tmp_path, capsys, line, message):
    (file := tmp_path / "in.jsonl").write_bytes(f"{LINE}\r\n\r\n{line}\r\n{LINE}".encode())
    with pytest.raises(InputError, match=f"in.jsonl, line 3: .*{message}"):
        trace(file)
    assert capsys.readouterr().out == ANSWER


@pytest.mark.parametrize("name", ["missing", "."])
def test_a_file_that_cannot_be_read_is_named(tmp_path, name):
    with pytest.raises(InputError, match=f"Cannot read .*{(tmp_path / name).name}"):
        trace(tmp_path / name)


@pytest.mark.parametrize("arguments", [[], ["-", "--json"]])
def test_another_program_can_converse_with_it(arguments):
    command = [sys.executable, "-c", "import typer, cli.commands.rules as r; typer.run(r.trace)"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*command, *arguments], **pipes) as process, ThreadPoolExecutor() as pool:
        try:
            for _ in range(3):
                print(LINE, file=process.stdin, flush=True)
                assert pool.submit(process.stdout.readline).result(timeout=30) == ANSWER
        finally:
            process.stdin.close()
    assert process.returncode == 0
