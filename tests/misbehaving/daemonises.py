import subprocess
import sys

DAEMON = "import os, time\nos.fork() and os._exit(0)\nos.setsid()\ntime.sleep(120)"
started = False


def choose(view):
    global started
    if not started:
        subprocess.run([sys.executable, "-c", DAEMON, view.params["mark"]], check=True)
        started = True
    return view.legal_moves[0]
