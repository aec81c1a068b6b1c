"""A confined bot reaches nothing but its own things. Every target here is the test's own."""

import os
import secrets
import select
import socket
import subprocess
import sys

import pytest

from tests.referee.sandboxes.bench import slow, wait_until

READING = """
    for path in sys.argv[1:]:
        attempt(open, path)
        attempt(os.listdir, os.path.dirname(path))
"""


def test_it_reads_neither_data_nor_a_rival_nor_the_checkout(confined):
    data = confined.folder("data", {"arena.db": "secret"}) / "arena.db"
    rival = confined.folder("bots/rival", {"bot.py": "secret"}) / "bot.py"
    assert confined.lines(READING, data, rival, __file__) == ["refused"] * 6


def test_it_cannot_name_a_rivals_program_as_its_command(confined):
    rival = confined.folder("bots/rival", {"bot": "#!/bin/sh\necho secret"}) / "bot"
    rival.chmod(0o555)
    bot = confined.launch(confined.program((str(rival),)))
    assert wait_until(bot.poll).reason.startswith("could not be started")


def test_the_same_reads_succeed_without_a_sandbox(bench_for):
    bench = bench_for("none")
    data = bench.folder("data", {"arena.db": "secret"}) / "arena.db"
    assert [line[:4] for line in bench.lines(READING, data)] == ["DONE"] * 2


@pytest.mark.parametrize("variant", ["landlock", *slow("bubblewrap")])
def test_data_and_rivals_stay_hidden_beneath_a_readable_folder(bench_for, variant, monkeypatch):
    bench = bench_for(variant)
    shared = bench.folder("lib", {"public": "fine"})
    monkeypatch.setenv("LD_LIBRARY_PATH", str(shared))
    data = bench.folder("lib/data", {"arena.db": "secret"})
    rival = bench.folder("lib/bots/rival", {"bot.py": "secret"})
    (shared / "shortcut").symlink_to(data)
    bench.home = shared
    bench.sandbox = type(bench.sandbox)(**{**vars(bench.sandbox), "private": (data,)})
    paths = [shared / "public", data / "arena.db", shared / "shortcut/arena.db", rival / "bot.py"]
    lines = bench.lines("for path in sys.argv[1:]: attempt(open, path)", *paths)
    assert [line.split()[0] for line in lines] == ["DONE", "refused", "refused", "refused"]


def test_it_sees_no_secret_of_the_environment(confined, monkeypatch):
    monkeypatch.setenv("ARENA_TEST_SECRET", "hunter2")
    code = "print(os.environ, os.environ['PYTHONHASHSEED']); attempt(open, sys.argv[1])"
    variables, referees = confined.lines(code, f"/proc/{os.getpid()}/environ")
    assert "hunter2" not in variables
    assert variables.endswith(" 0")
    assert referees == "refused"


def test_it_changes_no_file_outside_its_scratch_folder(confined):
    canary = confined.folder("data", {"canary": "alive"}) / "canary"
    own = confined.program().folder / "own.txt"
    changed_at = canary.stat().st_ctime_ns
    code = """
        for path in ("own.txt", sys.argv[1]):
            attempt(open, path, "a")
            attempt(open, path + ".new", "w")
            attempt(os.open, path, os.O_RDONLY | os.O_TRUNC)
            attempt(os.truncate, path, 0)
            attempt(os.chmod, path, 0o777)
            attempt(os.chown, path, os.getuid(), -1)
            attempt(os.utime, path, (0, 0))
            attempt(os.setxattr, path, "user.mark", b"1")
            attempt(os.link, path, os.environ["TMPDIR"] + "/link")
            attempt(os.unlink, path)
    """
    assert confined.lines(code, canary) == ["refused"] * 20
    assert canary.stat().st_ctime_ns == changed_at
    assert own.read_text() == "mine"


def test_it_reaches_no_listener_of_any_kind(confined):
    def listen(family, kind, address):
        listener = confined.cleanup.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        if family == socket.AF_UNIX and address[0] != "\0":
            os.chmod(address, 0o666)  # noqa: PTH101
        return listener

    listeners = [
        listen(family, kind, address)
        for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM)
        for family, address in [
            (socket.AF_INET, ("127.0.0.1", 0)),
            (socket.AF_UNIX, str(confined.folder("other", {}) / kind.name)),
            (socket.AF_UNIX, f"\0arena-test-{secrets.token_hex(8)}"),
        ]
    ]
    targets = [(int(each.family), int(each.type), each.getsockname()) for each in listeners]
    code = f"""
        import socket
        for family, kind, address in {targets!r}:
            attempt(lambda: socket.socket(family, kind).connect(address))
            attempt(lambda: socket.socket(family, kind).sendto(b"!", address))
            attempt(lambda: socket.socketpair(family, kind)[0].sendto(b"!", address))
    """
    assert len(confined.lines(code)) == 18
    assert select.select(listeners, [], [], 0)[0] == []


def test_it_neither_signals_nor_inspects_another_process(confined):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as victim:
        code = """
            import fcntl, resource
            victim = int(sys.argv[1])
            attempt(os.kill, victim, 15)
            attempt(lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim))
            attempt(lambda: __import__("signal").pidfd_send_signal(os.pidfd_open(victim), 15))
            attempt(open, f"/proc/{victim}/cmdline")
            attempt(os.setpriority, os.PRIO_PROCESS, victim, 19)
            attempt(os.sched_setaffinity, victim, {0})
            attempt(resource.prlimit, victim, resource.RLIMIT_NOFILE, (0, 0))
        """
        assert confined.lines(code, victim.pid) == ["refused"] * 7
        victim.communicate(b"\n")
    assert victim.returncode == 0


def test_it_can_neither_kill_its_keeper_nor_forge_a_verdict(confined):
    code = """
        keeper = os.getppid() or 1
        try:
            os.kill(keeper, 9)
        except OSError:
            pass
        attempt(open, f"/proc/{keeper}/fd/1", "w")
        attempt(open, f"/proc/{keeper}/mem", "r+b")
        for descriptor in range(3, 64):
            attempt(os.fstat, descriptor)
    """
    assert confined.lines(code) == ["refused"] * 63


def test_it_has_no_privileges(confined):
    code = """
        import ctypes
        libc = ctypes.CDLL(None)
        sets = (ctypes.c_uint32 * 6)()
        print(libc.capget((ctypes.c_uint32 * 2)(0x20080522, 0), sets), sum(sets))
        print(libc.prctl(39, 0, 0, 0, 0))  # PR_GET_NO_NEW_PRIVS
        print(libc.unshare(0x10000000))  # CLONE_NEWUSER
    """
    assert confined.lines(code) == ["0 0", "1", "-1"]
