"""The folder where bundles are kept.

DIGEST/      a kept bundle: it appears whole, by a rename, and never changes
.staging-*/  a bundle that a command is reading, with a lock that the command holds
.large/      a hard link to each large kept file, by its hash, for later versions to share
"""

import filecmp
import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from arena.bundles.copying import Copy, copy_file, digest_of
from arena.bundles.entry import Entry
from arena.bundles.folders import DiskEntry
from arena.bundles.limits import MB
from arena.bundles.manifest import MANIFEST_FILE, Manifest, read_manifest
from arena.disk import link_or_copy, sync
from arena.errors import ArenaError
from arena.text import shown, to_disk

_STAGING = ".staging-"
_LARGE = ".large"
_LARGE_BYTES = MB // 4
# A staging folder is made a moment before it is locked.
_GRACE_SECONDS = 60


@dataclass(frozen=True)
class Bundle:
    digest: str
    folder: Path
    manifest: Manifest
    name: str

    def keep(self) -> "Bundle":
        """This bundle in its lasting place on the shelf."""
        return self


@dataclass(frozen=True)
class _StagedBundle(Bundle):
    shelf: Path
    copies: list[Copy] = field(repr=False)
    stamps: dict[str, tuple[int, int]] = field(repr=False)

    def keep(self) -> Bundle:
        kept = self.shelf / self.digest
        with _writing_to(self.shelf):
            if not kept.is_dir():
                self._publish(kept)
            elif lost := [copy for copy in self.copies if not (kept / copy.path).exists()]:
                self._mend(kept, lost)
            sync(self.shelf)
        return Bundle(self.digest, kept, self.manifest, self.name)

    def _durable_tree(self, copies: list[Copy]) -> Path:
        """A second tree, since a bot may be running in the first, and may have left files there."""
        tree = Path(tempfile.mkdtemp(dir=self.folder.parent))
        folders = _make_folders(tree, (copy.path for copy in copies))
        for copy in copies:
            if _stamp(self.folder / copy.path) != self.stamps[copy.path]:
                raise ArenaError(
                    f"{shown(copy.path)} was changed in the arena's copy of the bot. "
                    "A bot must not write to its own files."
                )
            link_or_copy(self.folder / copy.path, tree / copy.path)
        for path in [tree / copy.path for copy in copies] + folders:
            sync(path)
        return tree

    def _mend(self, kept: Path, lost: list[Copy]) -> None:
        tree = self._durable_tree(lost)
        folders = _make_folders(kept, (copy.path for copy in lost))
        for copy in lost:
            (tree / copy.path).replace(kept / copy.path)
        for folder in folders:
            sync(folder)

    def _publish(self, kept: Path) -> None:
        tree = self._durable_tree(self.copies)
        try:
            tree.rename(kept)
        except OSError:
            if not kept.is_dir():  # Otherwise another command has just kept the same bytes.
                raise
        for copy in self.copies:
            if copy.size >= _LARGE_BYTES:
                with suppress(OSError):
                    (self.shelf / _LARGE).mkdir(exist_ok=True)
                    os.link(kept / copy.path, self.shelf / _LARGE / copy.sha256)


def open_bundle(digest: str, shelf: Path) -> Bundle:
    """A kept bundle. Unless its bot.toml names it, it goes by the start of its digest."""
    folder = shelf.absolute() / digest
    if not re.fullmatch(r"[0-9a-f]{64}", digest) or not folder.is_dir():
        raise ArenaError(f"A bot's files are gone from {shown(folder)}. Submit the bot again.")
    file = folder / MANIFEST_FILE
    entry = DiskEntry.at(file, shelf) if file.is_file() else None
    manifest = read_manifest(entry, _FilesIn(folder))
    return Bundle(digest, folder, manifest, manifest.name or digest[:12])


@dataclass
class _FilesIn:
    folder: Path

    def __contains__(self, path: object) -> bool:
        return (self.folder / to_disk(str(path))).is_file()


@contextmanager
def staged(
    files: Mapping[str, Entry], manifest: Manifest, name: str, shelf: Path
) -> Iterator[Bundle]:
    """A copy of `files` on the shelf, for the length of the block."""
    from filelock import FileLock

    shelf = shelf.absolute()
    files = {to_disk(path): file for path, file in files.items()}
    with ExitStack() as stack:
        with _writing_to(shelf):
            shelf.mkdir(parents=True, exist_ok=True)
            _sweep(shelf)
            staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=shelf))
            stack.callback(_remove_folder, staging)
            stack.enter_context(FileLock(staging / "lock", thread_local=False))
            staging.chmod(0o755)
            folder = staging / "bot"
            _make_folders(folder, files)
            copies = [copy_file(file, path, folder) for path, file in files.items()]
            for copy in copies:
                if copy.size >= _LARGE_BYTES:
                    _share(folder / copy.path, shelf / _LARGE / copy.sha256, staging / "link")
            stamps = {path: _stamp(folder / path) for path in files}
        yield _StagedBundle(digest_of(copies), folder, manifest, name, shelf, copies, stamps)


def _remove_folder(folder: Path) -> None:
    """Delete as much as can be; a later sweep tries the rest again."""
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        for path in folder.rglob("*"):
            _allow_deleting(path)
    shutil.rmtree(folder, ignore_errors=True)


def _allow_deleting(file: Path) -> None:
    """Windows deletes no read-only file."""
    if os.name == "nt":
        file.chmod(stat.S_IWRITE)


def _make_folders(top: Path, paths: Iterable[str]) -> list[Path]:
    folders = sorted({top / parent for path in paths for parent in PurePosixPath(path).parents})
    for folder in folders:
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)
    return folders


def _stamp(file: Path) -> tuple[int, int]:
    status = file.lstat()
    return status.st_size, status.st_mtime_ns


def _share(file: Path, earlier: Path, spare: Path) -> None:
    """Swap `file` for a hard link to an earlier copy, if there is one and links work here."""
    with suppress(OSError):
        if file.stat().st_mode != earlier.stat().st_mode:
            return
        # A bot that ran without a sandbox may have written to the earlier copy.
        if not filecmp.cmp(file, earlier, shallow=False):
            earlier.unlink()
            return
        os.link(earlier, spare)
        _allow_deleting(file)
        spare.replace(file)


def _sweep(shelf: Path) -> None:
    """Delete what killed commands left, and large files that no bundle has any longer."""
    from filelock import FileLock

    for staging in shelf.glob(_STAGING + "*"):
        with suppress(OSError):  # A lock that is held raises a TimeoutError.
            if time.time() - staging.stat().st_mtime > _GRACE_SECONDS:
                with FileLock(staging / "lock", blocking=False):
                    pass
                _remove_folder(staging)
    for file in shelf.glob(_LARGE + "/*"):
        with suppress(OSError):
            if file.stat().st_nlink == 1:
                _allow_deleting(file)
                file.unlink()


@contextmanager
def _writing_to(shelf: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ArenaError(
            f"The bot could not be copied to {shown(shelf)}: {error.strerror or error}."
        ) from None
