"""Reads a process tree from Linux's /proc. Any process may end at any moment."""

import os


def read(path: str) -> bytes:
    """Empty if the file is gone."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        return os.read(descriptor, 16384)
    except OSError:
        return b""
    finally:
        os.close(descriptor)


def list_folder(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except OSError:
        return []


def descendants(root: int) -> dict[int, list[str]]:
    """The folders in /proc of each descendant's threads, by process, parents first."""
    tree: dict[int, list[str]] = {}
    pending = [root]
    while pending:
        pid = pending.pop()
        if pid not in tree:
            tree[pid] = threads(pid)
            for thread in tree[pid]:
                pending += map(int, read(f"{thread}/children").split())
    del tree[root]
    return tree


def threads(pid: int) -> list[str]:
    return [f"/proc/{pid}/task/{thread}" for thread in list_folder(f"/proc/{pid}/task")]


def kilobytes(path: str, names: tuple[bytes, ...]) -> int:
    """The sum of some lines of a file such as `status`."""
    return sum(int(line.split()[1]) for line in read(path).split(b"\n") if line.startswith(names))
