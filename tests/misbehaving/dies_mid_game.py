import os


def choose(view):
    if view.turns_played >= 3:
        print("last words")
        os._exit(7)
    return view.legal_moves[0]
