from pathlib import Path


def choose(view):
    return Path(view.params["canary"]).read_text()
