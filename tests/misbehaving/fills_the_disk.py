import time
from pathlib import Path


def choose(view):
    for number in range(200):
        (Path.home() / str(number)).write_bytes(b"x" * 1_000_000)
    time.sleep(1)
    return "wrote 200 MB"
