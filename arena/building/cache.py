"""Folders that are made once, named after what went into them.

Each appears whole, by a rename, never changes, and holds no symbolic link.
"""

import contextlib
import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path

from arena.home import Home
from referee.sandboxes.leftovers import is_ownerless, owned_name
from referee.sandboxes.warden.scratch import delete_scratch

UNUSED_DAYS = 30


def cached(home: Home, kind: str, ingredients: object, make: Callable[[Path], None]) -> Path:
    """`make` fills the folder that it is given, and may use the one above as scratch."""
    shelf = home.cache / "made"
    folder = shelf / f"{kind}-{hashlib.sha256(repr(ingredients).encode()).hexdigest()[:32]}"
    shelf.mkdir(exist_ok=True)
    if folder.is_dir():
        os.utime(folder)
    _sweep(shelf)
    if not folder.is_dir():
        scratch = shelf / owned_name()
        try:
            (draft := scratch / folder.name).mkdir(parents=True)
            make(draft)
            publish_folder(draft, folder)
        finally:
            delete_scratch(str(scratch))
    return folder


def _sweep(shelf: Path) -> None:
    """Delete the drafts of killed commands, and what nobody has used for long."""
    for folder in shelf.iterdir():
        with contextlib.suppress(OSError):  # Another command may be sweeping too.
            is_stale = time.time() - folder.stat().st_mtime > UNUSED_DAYS * 86400
            if is_stale or is_ownerless(folder.name):
                # Half a folder must never pass for a whole one.
                delete_scratch(str(folder.rename(shelf / owned_name())))


def publish_folder(draft: Path, folder: Path) -> None:
    """Make a folder appear whole, readable by a sandbox's user, unless another command just has."""
    for path in [draft, *draft.rglob("*")]:
        status = path.lstat()
        is_shared = path.is_file() and status.st_nlink > 1
        if not (path.is_symlink() or is_shared):
            path.chmod(0o755 if status.st_mode & 0o100 else 0o644)
    try:
        draft.rename(folder)
    except OSError:
        if not folder.is_dir():
            raise
