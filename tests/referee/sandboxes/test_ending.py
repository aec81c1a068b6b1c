"""Nothing of a bot outlives it, and a sandbox's failure is never the bot's."""

import os
import pickle
import secrets
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import psutil
import pytest

from referee.sandboxes.choice import choose_sandbox
from referee.sandboxes.interface import SandboxError
from tests.referee.sandboxes.bench import PRELUDE, processes_named, slow, wait_until

DAEMONISE = """
import signal
for each in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
    signal.signal(each, signal.SIG_IGN)
if not os.fork():
    os.setsid()
    if not os.fork():
        dial().send(b"!")
        time.sleep(30)
    os._exit(0)
time.sleep(30)
"""
REFEREE = """
import pickle, sys, time
from referee.limits import Limits
sandbox, program, address = pickle.load(sys.stdin.buffer)
bot = sandbox.start(program, Limits(), address, {})
time.sleep(30)
"""


def leftovers(sandbox, owner):
    pattern = f"arena-bot-*-{owner}-*"
    cgroup = getattr(sandbox, "parent_cgroup", None)
    folders = [Path(tempfile.gettempdir()), *(cgroup.folders if cgroup else ())]
    found = [path for folder in folders for path in folder.glob(pattern)]
    if sandbox.name == "docker":
        from referee.sandboxes.docker.engine import shared_client

        found += shared_client().containers(all=True, filters={"name": f"-{owner}-"})
    return found


def test_stopping_ends_even_a_daemon_and_leaves_nothing(bench):
    mark = secrets.token_hex(8)
    bot = bench.start(DAEMONISE, mark)
    bench.accept().recv(1)
    assert len(processes_named(mark)) >= 2
    bot.stop()
    bot.stop()
    assert processes_named(mark) == []
    wait_until(lambda: not leftovers(bench.sandbox, os.getpid()))


def test_children_end_with_the_bot(bench):
    mark = secrets.token_hex(8)
    assert bench.lines("os.fork() or time.sleep(30)", mark) == []
    assert processes_named(mark) == []


def test_a_killed_referee_takes_its_bots_with_it(bench):
    mark = secrets.token_hex(8)
    program = bench.program(("python", "-c", PRELUDE + DAEMONISE, mark))
    bench.sandbox.prepare(program)
    with subprocess.Popen([sys.executable, "-c", REFEREE], stdin=subprocess.PIPE) as referee:
        try:
            referee.stdin.write(pickle.dumps((bench.sandbox, program, bench.address)))
            referee.stdin.flush()
            bench.accept().recv(1)
            assert len(processes_named(mark)) >= 2
        finally:
            referee.kill()
    wait_until(lambda: not processes_named(mark), seconds=10)
    if getattr(bench.sandbox, "parent_cgroup", None):
        choose_sandbox(bench.sandbox.name, [])  # Empty cgroups wait for the next sweep.
    wait_until(lambda: not leftovers(bench.sandbox, referee.pid))


def test_a_scratch_folder_is_deleted_however_deep_and_locked(bench_for):
    bench = bench_for("none")
    kept = bench.folder("kept", {"file": ""})
    code = """
        os.chdir(os.environ["TMPDIR"])
        print(os.getcwd())
        os.symlink(sys.argv[1], "link")
        for _ in range(1500):
            os.mkdir("deeper", 0o300)
            os.chdir("deeper")
    """
    scratch = Path(bench.run(code, kept)[1].strip())
    assert scratch.name.startswith("arena-bot-")
    assert not scratch.exists()
    assert (kept / "file").exists()


@pytest.mark.parametrize("variant", ["landlock", "landlock-metered", *slow("bubblewrap")])
def test_a_killed_warden_is_no_fault_of_the_bot(bench_for, variant):
    bench, mark = bench_for(variant), secrets.token_hex(8)
    before = set(psutil.Process().children())
    bot = bench.start(DAEMONISE, mark)
    bench.accept().recv(1)
    (warden,) = set(psutil.Process().children()) - before
    warden.kill()
    with pytest.raises(SandboxError):
        wait_until(bot.poll)
    wait_until(lambda: not processes_named(mark), seconds=10)
    assert leftovers(bench.sandbox, os.getpid()) == []


def test_bots_come_and_go_without_leaking_files_or_threads(bench):
    def held():
        return psutil.Process().num_fds(), threading.active_count()

    def come_and_go():
        bot = bench.start("dial().recv(1)")
        with bench.referee.accept()[0]:
            bot.stop()

    come_and_go()
    files, threads = held()
    for _ in range(8):
        come_and_go()
    wait_until(lambda: held()[0] < files + 4 and held()[1] <= threads, seconds=5)
