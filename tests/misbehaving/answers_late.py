import time


def choose(view):
    time.sleep(view.time_left + 0.5)
    return view.legal_moves[0]
