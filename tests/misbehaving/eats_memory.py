hoard = []


def choose(view):
    for _ in range(100):
        hoard.append(b"x" * 10_000_000)
    return "got 1 GB"
