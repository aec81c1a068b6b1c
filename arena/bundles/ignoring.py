"""What is left out of a bot: litter, secrets, and what its author lists."""

import fnmatch
import re
import time
import warnings

from arena.bundles.entry import Entry
from arena.bundles.text import composed, shown

IGNORE_FILE = ".arenaignore"
# Patterns become regular expressions, whose time grows as a power of the number of wildcards.
MAX_WILDCARDS = 3
MAX_PATTERNS = 500
MAX_MATCHING_SECONDS = 5


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns.split())), re.IGNORECASE)


_LITTER = _any_of("""
    __MACOSX .DS_Store ._* Icon[!!-~] .Spotlight-V100 .Trashes .fseventsd
    Thumbs.db ehthumbs.db desktop.ini $RECYCLE.BIN *:Zone.Identifier .directory
    .git .hg .svn .jj .gitignore .gitattributes .idea .vscode .vs *.swp *.swo *~ .#* #*#
    __pycache__ *.pyc .mypy_cache .pytest_cache .ruff_cache .hypothesis .ipynb_checkpoints .tox
""")
_ONLY_ON_REQUEST = _any_of("""
    node_modules .venv .direnv .env .env.* *.env .envrc .netrc _netrc .npmrc .pypirc
    .git-credentials .ssh .aws .azure .gnupg .kube .docker *.pem *.key *.p12 *.pfx
    id_rsa* id_dsa* id_ecdsa* id_ed25519*
""")


def is_litter(entry: Entry) -> bool:
    return _LITTER.match(entry.name) is not None


def is_unwanted(entry: Entry) -> bool:
    """Whether an entry is left out unless an ignore file asks for it with `!`."""
    return _ONLY_ON_REQUEST.match(entry.name) is not None


def is_environment(contents: list[Entry]) -> bool:
    """Whether a folder with these contents is a virtual or conda environment."""
    return any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in contents)


class IgnoreFile:
    """An .arenaignore, which speaks for the folder that holds it and those below."""

    def __init__(self, entry: Entry, folder: str) -> None:
        from pathspec import GitIgnoreSpec, Pattern

        self._entry, self._folder = entry, folder
        patterns: list[Pattern] = []
        for number, line in enumerate(composed(entry.settings()).split("\n"), 1):
            if not line.strip() or line.startswith("#"):
                continue
            if len(patterns) >= MAX_PATTERNS:
                raise entry.mistake(number, f"the limit is {MAX_PATTERNS} patterns.")
            if (
                sum(1 if part == "**" else part.count("*") for part in line.split("/"))
                > MAX_WILDCARDS
            ):
                raise entry.mistake(number, f"the limit is {MAX_WILDCARDS} wildcards.", line)
            # Git would read `data\big` as `databig`, and silently leave nothing out.
            if re.search(r"\\[\w.]|\w\\\*", line):
                raise entry.mistake(number, "write / between folders, not \\.", line)
            try:
                with warnings.catch_warnings(action="ignore"):
                    patterns += GitIgnoreSpec.from_lines([line]).patterns
            except (ValueError, re.error) as error:
                raise entry.mistake(number, f"not a pattern ({shown(error)}).", line) from None
        self._spec = GitIgnoreSpec(patterns)
        self.has_exceptions = any(pattern.include is False for pattern in patterns)

    def ignores(self, path: str, deadline: float) -> bool | None:
        """None if no pattern matches. A folder's path ends in a slash."""
        if time.thread_time() > deadline:
            raise self._entry.refusal("takes too long to apply. Use fewer or simpler patterns.")
        return self._spec.check_file(path.removeprefix(self._folder)).include
