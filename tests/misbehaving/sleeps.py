import time


def choose(view):
    time.sleep(120)
