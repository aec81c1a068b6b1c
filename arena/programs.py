"""How a bundle is started."""

import compileall
import hashlib
import json
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from arena.bundles import Bundle
from arena.candidates import Candidate
from arena.errors import InputError
from arena.home import Home
from referee.records import Contestant
from referee.sandboxes.interface import PYTHON, BuildError, Program, Sandbox

_PACKAGES = Path(__file__).parent.parent
_SDK_FILES = (
    "arena/__init__.py",
    "arena/sdk/*.py",
    "referee/__init__.py",
    "referee/limits.py",
    "referee/rules/*.py",
    "referee/seeds.py",
    "referee/v1/*.py",
    "referee/views.py",
    "referee/wire.py",
)


def program_for(bundle: Bundle, home: Home) -> Program:
    manifest = bundle.manifest
    command = (PYTHON, "-P", "-m", "arena.sdk") if manifest.uses_sdk else manifest.command
    return Program(bundle.digest, bundle.folder, command, (_sdk_copy(home),), manifest.dockerfile)


def prepare_contestant(bot: Candidate, home: Home, sandbox: Sandbox) -> Contestant:
    """Do all that has to be done once before a bot can start."""
    program = program_for(bot.bundle, home)
    try:
        sandbox.prepare(program)
    except BuildError as error:
        raise InputError(f"`{bot.name}` could not be built: {error}") from None
    return Contestant(program, json.dumps(bot.bundle.manifest.with_overrides(bot.overrides)))


@cache
def _sdk_copy(home: Home) -> Path:
    """The SDK alone, so that a sandbox need not show a bot the folder that we are installed in."""
    files = sorted(path for pattern in _SDK_FILES for path in _PACKAGES.glob(pattern))
    digest = hashlib.sha256(str(sys.implementation.cache_tag).encode())
    for file in files:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    folder = home.cache / f"sdk-{digest.hexdigest()[:16]}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=home.cache) as scratch:
            draft = Path(scratch) / "sdk"
            for file in files:
                copy = draft / file.relative_to(_PACKAGES)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
            compileall.compile_dir(draft, quiet=2)
            publish_folder(draft, folder)
    return folder


def publish_folder(draft: Path, folder: Path) -> None:
    """Make a folder appear whole, readable by a sandbox's user, unless another command just has."""
    for path in [draft, *draft.rglob("*")]:
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
    try:
        draft.rename(folder)
    except OSError:
        if not folder.is_dir():
            raise
