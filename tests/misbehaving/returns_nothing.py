def choose(view):
    pass
