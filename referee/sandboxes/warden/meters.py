"""Checks, from /proc, the limits that the kernel does not hold for this bot."""

import os
import stat

from .orders import Orders, Verdict, too_many_processes, too_much_memory
from .scratch import check_scratch
from .tree import Tree, kilobytes, list_folder, own_descendants

MEMORY = (b"RssAnon", b"RssShmem", b"VmSwap")
SHARE_OF_MEMORY = (b"Pss_Anon", b"Pss_Shmem", b"SwapPss")


def check_limits(orders: Orders, thorough: bool) -> Verdict | None:
    """`thorough` adds the checks that cost too much to make every time."""
    if orders.cgroup_doors and not thorough:
        return check_scratch(orders)
    tree = own_descendants()
    if not orders.seccomp and sum(map(len, tree.values())) > orders.processes:
        return too_many_processes(orders.processes)
    if not orders.cgroup_doors and _exceeds_memory(tree, orders.memory_mb * 1024):
        return too_much_memory(orders.memory_mb)
    hidden = _deleted_but_held(tree, orders) if thorough and orders.owns_scratch else 0
    return check_scratch(orders, hidden)


def _exceeds_memory(tree: Tree, limit_kb: int) -> bool:
    # A process whose first thread has ended shows its memory only under the others.
    processes = [threads[-1] for threads in tree.values() if threads]
    at_most = [kilobytes(f"{process}/status", MEMORY) for process in processes]
    if sum(at_most) <= limit_kb:
        return False
    # Slower, but counts only once what a forked child shares with its parent.
    shares = (
        kilobytes(f"{process}/smaps_rollup", SHARE_OF_MEMORY)
        or kilobytes(f"{process}/status", MEMORY)
        for process in processes
    )
    return sum(shares) > limit_kb


def _deleted_but_held(tree: Tree, orders: Orders) -> int:
    """Bytes of scratch files that no longer have a name."""
    sizes = {}
    for process in (threads[-1] for threads in tree.values() if threads):
        for descriptor in list_folder(f"{process}/fd"):
            link = f"{process}/fd/{descriptor}"
            try:
                status = os.stat(link)
                is_nameless = stat.S_ISREG(status.st_mode) and not status.st_nlink
                if is_nameless and os.readlink(link).startswith(orders.scratch):
                    sizes[status.st_ino] = status.st_size
            except OSError:
                continue
    return sum(sizes.values())
