"""What bots and tournaments may be called."""

import re
from collections.abc import Iterable, Mapping

from arena.errors import InputError
from arena.text import composed, shown

NAME_CHARACTERS = 64
# These mean something in a command: cup/17, bot@2, bot,depth=3, name=path.
_RESERVED = re.compile(r"[/\\@,=]")


def checked_name(name: str, of: str) -> str:
    name = composed(name)
    if name != tidy_name(name) or not name:
        raise InputError(
            f"`{shown(name)}` cannot name a {of}. A name has 1 to {NAME_CHARACTERS} printable "
            "characters, none of / \\ @ , = among them, and no - or space at its start."
        )
    return name


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, or if it is taken in any case of letters, the first of name-2, name-3, ..."""
    folded = {each.casefold() for each in taken}
    free, number = name, 1
    while free.casefold() in folded:
        number += 1
        free = f"{name[: NAME_CHARACTERS - len(str(number)) - 1]}-{number}"
    return free


def entrant_label(name: str, overrides: Mapping[str, str]) -> str:
    return ",".join([name, *(f"{key}={value}" for key, value in overrides.items())])


def tidy_name(text: str) -> str:
    """The nearest thing to a file's name that is allowed."""
    printable = "".join(character if character.isprintable() else "_" for character in text)
    return _RESERVED.sub("_", composed(printable)).lstrip("- ")[:NAME_CHARACTERS].rstrip()
