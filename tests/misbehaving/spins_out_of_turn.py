import subprocess
import sys

SPIN = "import time\nend = time.monotonic() + 120\nwhile time.monotonic() < end: pass"
subprocess.Popen([sys.executable, "-c", SPIN])


def choose(view):
    return view.legal_moves[0]
