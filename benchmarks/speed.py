"""Decisions a second of whole `arena tournament run` commands, against a bare gRPC stream.

The bots pick a move with `view.rng`. They are sandboxed, every game is stored, and the time is the
command's own, from its start to its end. Run it on a Linux machine that is doing nothing else.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil
from baseline import round_trips_per_second

PARTS = ("headline", "sandboxes", "table", "peers", "field", "scale", "cluster")
SAMPLE_SECONDS = 5
ARENA = Path(sys.executable).with_name("arena")


class Run(NamedTuple):
    rate: float
    games: int
    megabytes: float
    """The peak of the whole process tree, with shared pages counted once."""
    own_seconds: float
    """Of processor time, in the command's own process."""
    stored_bytes: int


def tournament(bots: int, games: int, *options: str, cores: int = 2) -> Run | None:
    """None if the sandbox is not to be had."""
    permitted = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    command = ["taskset", "-c", permitted, ARENA]
    command += ["tournament", "run", *(f"bot{number}=random" for number in range(bots))]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        environment = os.environ | {"ARENA_HOME": home, "ARENA_DB": ""}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [*command, f"--games={games}", "--json", *options],
            env=environment,
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
        sampled_at = start
        # Not reaped yet, so that its processor time can still be read.
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
            if time.perf_counter() - sampled_at > SAMPLE_SECONDS:
                sampled_at, peak = time.perf_counter(), max(peak, memory_of(process))
        seconds, own = time.perf_counter() - start, process.cpu_times()
        if process.wait():
            return None
        output.seek(0)
        result = json.load(output)
        stored = sum(file.stat().st_size for file in Path(home).glob("arena.db*"))
    if any(row["faults"] for row in result["standings"]):
        sys.exit(f"A bot had a fault, so this run measures nothing: {result['first_faults']}")
    rate = result["decisions"] / seconds
    return Run(rate, result["games"], peak / 1e6, own.user + own.system, stored)


def memory_of(process: psutil.Process) -> int:
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.Error, OSError):
            rollup = Path(f"/proc/{member.pid}/smaps_rollup").read_text().split()
            total += int(rollup[rollup.index("Pss:") + 1]) * 1024 if rollup else 0
    return total


@contextlib.contextmanager
def cluster() -> Iterator[tuple[str, psutil.Process]]:
    """The address and the process of a Dask scheduler on loopback, which has one worker."""
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as members:

        def start(*arguments: str) -> psutil.Popen:
            environment = os.environ | {"ARENA_HOME": home}
            member = psutil.Popen([ARENA, *arguments], env=environment, stderr=subprocess.PIPE)
            members.enter_context(member)
            members.callback(member.terminate)
            return member

        scheduler = start("cluster", "start", "127.0.0.1:0")
        address = scheduler.stderr.readline().decode().split()[-1].rstrip(".")
        start("worker", address).stderr.readline()
        yield address, scheduler


def print_cost(title: str, seconds: float, games: int) -> None:
    print(f"  {title} spends {seconds / games * 1e6:.0f} microseconds on a game", flush=True)


class Sheet:
    def __init__(self) -> None:
        self.baseline = statistics.median(round_trips_per_second() for _ in range(3))
        self.missed = False
        self.rate("Baseline: one message back and forth", self.baseline)

    def rate(self, title: str, rate: float) -> None:
        print(f"{title:44}{rate:9,.0f} a second {rate / self.baseline:6.1f} x", flush=True)

    def run(self, title: str, bots: int, games: int, *options: str, cores: int = 2) -> Run:
        if not (run := tournament(bots, games, *options, cores=cores)):
            sys.exit(f"{title}: the tournament failed")
        self.rate(title, run.rate)
        return run

    def target(self, title: str, figure: float, least: float = 0, most: float = 1e9) -> None:
        met = least <= figure <= most
        self.missed |= not met
        wanted = f"at least {least:g}" if least else f"at most {most:g}"
        print(f"  {title}: {figure:,.2f} ({wanted}: {'met' if met else 'MISSED'})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--games", type=int, default=20_000, help="of the headline run")
    parser.add_argument("--peers-python", default=sys.executable, help="where they are installed")
    arguments = parser.parse_args()
    parts, games = arguments.parts or PARTS, arguments.games
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")

    sheet = Sheet()
    two = sheet.run(f"2 bots, {games:,} games, two cores", 2, games)
    sheet.target("times the baseline", two.rate / sheet.baseline, least=14)
    sheet.target("bytes stored for a game", two.stored_bytes / games, most=600)
    short_rates = [two.rate]

    def either_side() -> float:
        """The rate of two bots, before and after a long run in which the machine may drift."""
        short_rates.append(sheet.run(f"2 bots, {games:,} games, again", 2, games).rate)
        return statistics.mean(short_rates[-2:])

    if "headline" in parts:
        # Turn about, since the speed of a virtual machine drifts.
        gains = [
            sheet.run(f"2 bots, {games // 2:,} games, two cores", 2, games // 2).rate
            / sheet.run(f"2 bots, {games // 4:,} games, one core", 2, games // 4, cores=1).rate
            for _ in range(3)
        ]
        sheet.target("two cores against one, the median", statistics.median(gains), least=1.7)
    for sandbox in ("bubblewrap", "landlock", "docker", "none") if "sandboxes" in parts else ():
        for jobs in (1, 2):
            title, options = f"{sandbox}, --jobs {jobs}", (f"--sandbox={sandbox}", f"--jobs={jobs}")
            run = tournament(2, games * jobs // 8, *options)
            sheet.rate(f"{title}, {run.games:,} games", run.rate) if run else print(
                f"{title}: none"
            )
    if "table" in parts:
        sheet.run(f"5 bots at one table, {games // 8:,} games", 5, games // 8, "--mode=5p")
    if "peers" in parts:
        command = [arguments.peers_python, Path(__file__).with_name("peers.py")]
        lines = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).splitlines()
        for name, rate in map(str.split, lines):
            sheet.rate(f"{name}, Connect Four, in one process", float(rate))
    if "field" in parts:
        field = sheet.run("100 bots, 20 games a pair", 100, 20)
        sheet.target("against 2 bots, before and after", field.rate / either_side(), least=0.5)
        sheet.target("MB in all", field.megabytes, most=2000)
    if "scale" in parts:
        long = sheet.run(f"2 bots, {10 * games:,} games", 2, 10 * games)
        sheet.target("against the shorter, before and after", long.rate / either_side(), least=0.95)
        sheet.target("memory against the shorter run", long.megabytes / two.megabytes, most=1.2)
        print_cost("the command", long.own_seconds - two.own_seconds, long.games - two.games)
    if "cluster" in parts:
        with cluster() as (address, dask):
            option = f"--cluster={address}"
            short = sheet.run(f"A cluster, {games // 20:,} games", 2, games // 20, option)
            before = sum(dask.cpu_times()[:2])
            long = sheet.run(f"A cluster, {games:,} games", 2, games, option)
            print_cost("Dask's scheduler", sum(dask.cpu_times()[:2]) - before, long.games)
        print_cost("the command", long.own_seconds - short.own_seconds, long.games - short.games)
    sys.exit(sheet.missed)


if __name__ == "__main__":
    main()
