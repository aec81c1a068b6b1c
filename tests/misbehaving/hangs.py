import time


def choose(view):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        pass
