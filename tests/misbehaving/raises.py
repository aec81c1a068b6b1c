def choose(view):
    return view.legal_moves[0] if view.turns_played < 3 else 1 / 0
