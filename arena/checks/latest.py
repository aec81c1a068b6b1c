"""Each bot's latest check, kept in the cache for `logs` and `debug` to come back to."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.candidates import Candidate
from arena.checks.report import Report
from arena.errors import InputError
from arena.home import Home
from arena.scenes import Occasion, Scene
from arena.text import shown
from referee.limits import Limits

FILES_KEPT = 100


def save_check(home: Home, bot: Candidate, source: Path | None, report: Report) -> Path | None:
    """Gives the file of the lost game, if there is one."""
    file = _file(home, bot.name)
    file.parent.mkdir(exist_ok=True)
    origin = {"source": source and str(source), "version": bot.version, "overrides": bot.overrides}
    _write(file, report.as_json() | origin)
    lost = file.with_suffix(".jsonl") if report.lost_game else None
    if lost:
        _write(lost, report.lost_game)
    with suppress(OSError):  # Another check may be clearing up too.
        by_age = sorted(file.parent.iterdir(), key=lambda path: -path.stat().st_mtime)
        for old in by_age[FILES_KEPT:]:
            old.unlink()
    return lost


def latest_check(home: Home, name: str) -> dict[str, Any] | None:
    try:
        saved: dict[str, Any] = json.loads(_file(home, name).read_text("utf-8"))
    except (OSError, ValueError):
        return None
    return saved


def checked_occasion(home: Home, name: str, fault_id: str) -> Occasion:
    check = latest_check(home, name)
    for fault in check["faults"] if check else ():
        if check and fault["id"] == fault_id:
            scene, limits = Scene(**fault["scene"]), Limits(**check["limits"])
            return Occasion(fault_id, scene, limits, fault["kind"])
    raise InputError(
        f"The latest check of `{name}` has no fault {shown(fault_id)}. "
        "Run `arena bot check` again: it prints a command for each fault that is left."
    )


def _file(home: Home, name: str) -> Path:
    """A name can hold what a file system refuses, or does not tell apart."""
    return home.cache / "checks" / f"{hashlib.sha256(name.encode()).hexdigest()[:12]}.json"


def _write(file: Path, content: object) -> None:
    draft = file.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(content) + "\n", "utf-8")
    draft.replace(file)
