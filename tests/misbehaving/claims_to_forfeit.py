def choose(view):
    return "forfeit"
