"""bot.toml: how a bot is named, built, started and tuned."""

import math
import posixpath
import re
import shlex
import tomllib
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import Any

from arena.bundles.entry import Entry
from arena.errors import InputError
from arena.text import composed, did_you_mean, shown

MAIN_FILE = "bot.py"
MANIFEST_FILE = "bot.toml"
DOCKERFILE = "Dockerfile"

Param = bool | int | float | str

_KEYS = ("name", "command", "build", "dockerfile", "params")
_SHELL_OPERATOR = re.compile(r"&&?|\|\|?|;|\d?>>?(&\d)?|<")
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}
_EXPECTED = {
    bool: "true or false",
    int: "a whole number of at most 64 bits",
    float: "a finite number",
    str: "text",
}


@dataclass(frozen=True)
class Manifest:
    """A bot with neither a command nor a Dockerfile is a Python bot that the SDK runs."""

    name: str | None = None
    command: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    dockerfile: str | None = None
    params: dict[str, Param] = field(default_factory=dict)

    @property
    def uses_sdk(self) -> bool:
        return not self.command and self.dockerfile is None

    def with_overrides(self, texts: Mapping[str, str]) -> dict[str, Param]:
        """All the params, with those in `texts` read as the type of their defaults.

        >>> Manifest(params={"depth": 2, "c": 1.4}).with_overrides({"c": "3"})
        {'depth': 2, 'c': 3.0}
        """
        params = dict(self.params)
        for key, text in texts.items():
            if key not in params:
                raise InputError(
                    f"The bot has no parameter `{shown(key)}`.{did_you_mean(key, params)} "
                    + self._known_params()
                )
            kind = type(params[key])
            value = _converted(text, kind)
            if value is None:
                raise InputError(
                    f"`{key}` must be {_EXPECTED[kind]}, not `{shown(text)}`. "
                    + self._known_params()
                )
            params[key] = value
        return params

    def _known_params(self) -> str:
        if not self.params:
            return f"It has none: declare them under [params] in {MANIFEST_FILE}."
        defaults = (
            f"{key}={str(value).lower() if isinstance(value, bool) else shown(value, 40)}"
            for key, value in self.params.items()
        )
        return f"The bot's parameters are {', '.join(defaults)}."


def _converted(text: str, kind: type[Param]) -> Param | None:
    try:
        value = _TRUTHS[text.strip().lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        return None
    return value if _is_param(value) else None


def _is_param(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    # Bytes that a command line could not decode arrive as surrogates.
    return isinstance(value, str) and not re.search(r"[\ud800-\udfff]", value)


def read_manifest(file: Entry | None, paths: Container[str]) -> Manifest:
    """The manifest of a bot that has the files at `paths`, and perhaps a bot.toml."""
    manifest = _ManifestFile(file, paths).read() if file else Manifest()
    if manifest.uses_sdk and MAIN_FILE not in paths and DOCKERFILE in paths:
        return Manifest(manifest.name, (), manifest.build, DOCKERFILE, manifest.params)
    return manifest


class _ManifestFile:
    def __init__(self, file: Entry, paths: Container[str]) -> None:
        self._file, self._paths = file, paths
        text = file.settings()
        self._lines = text.split("\n")
        try:
            self._table = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise self._bad_toml(error) from None

    def read(self) -> Manifest:
        for key in self._table:
            if key not in _KEYS:
                raise self._mistake(
                    f"unknown key `{shown(key)}`.{did_you_mean(key, _KEYS)} "
                    "The keys are name, command, build, dockerfile and [params].",
                    key,
                )
        name, dockerfile = self._text("name"), self._text("dockerfile")
        command, build = self._arguments("command"), self._arguments("build")
        if dockerfile:
            dockerfile = self._own_file(dockerfile.replace("\\", "/"), "dockerfile")
        elif (first := build or command) and first[0].find("/") > 0:
            # A relative path, and no earlier step that could have made the file.
            self._own_file(first[0], "build" if build else "command")
        return Manifest(name, command, build, dockerfile, self._params())

    def _text(self, key: str) -> str | None:
        value = self._table.get(key)
        if value is not None and not (isinstance(value, str) and value.strip()):
            raise self._mistake(f"`{key}` must be text in quotes, and not empty.", key)
        return value and composed(value)

    def _arguments(self, key: str) -> tuple[str, ...]:
        if key not in self._table:
            return ()
        value = self._table[key]
        words = self._split(value, key) if isinstance(value, str) else value
        if not (
            isinstance(words, list)
            and all(isinstance(word, str) and "\0" not in word for word in words)
            and words
            and words[0]
        ):
            raise self._mistake(
                f'`{key}` must be a command, such as "node bot.js" or ["node", "bot.js"].', key
            )
        return tuple(map(composed, words))

    def _split(self, command: str, key: str) -> list[str]:
        if re.search(r"\\\w", command):
            raise self._mistake(f"write / between folders, or give `{key}` as a list.", key)
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise self._mistake(f"`{key}` cannot be split into words: {error}.", key) from None
        if any(map(_SHELL_OPERATOR.fullmatch, words)) or re.match(r"\s*\w+=", command):
            raise self._mistake(
                f'`{key}` runs without a shell. For one, write {key} = ["sh", "-c", "..."].', key
            )
        return words

    def _own_file(self, path: str, key: str) -> str:
        path = posixpath.normpath(path)
        if path not in self._paths:
            raise self._mistake(f"{shown(path)} is not among the bot's files.", key)
        return path

    def _params(self) -> dict[str, Param]:
        params = self._table.get("params", {})
        if not isinstance(params, dict):
            raise self._mistake("write [params] on a line, and `depth = 3` below it.", "params")
        for key, value in params.items():
            if key in ("command", "build", "dockerfile"):
                raise self._mistake(f"move `{key}` above [params].", "params", key)
            if not re.fullmatch(r"[\w-]+", key):
                reason = "a parameter's name may have letters, digits, _ and - only."
                raise self._mistake(reason, "params", key)
            if not _is_param(value):
                expected = _EXPECTED.get(type(value), "a number, text in quotes, true or false")
                raise self._mistake(f"`{key}` must be {expected}.", "params", key)
        return params

    def _bad_toml(self, error: Exception) -> InputError:
        if isinstance(error, RecursionError):
            return self._file.mistake(None, "this is nested too deeply.")
        reason, _, position = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", position)
        number = int(found[1]) if found else len("\n".join(self._lines).rstrip().split("\n"))
        line = self._lines[number - 1]
        cure = ""
        if re.search("[\u2018\u2019\u201c\u201d]", line):
            cure = ' Use straight quotes: ".'
        elif "\xa0" in line:
            cure = " Replace the no-break space with an ordinary one."
        elif reason == "Invalid value":
            cure = " Text goes in quotes, and true and false in lower case."
        return self._file.mistake(number, f"not valid TOML: {shown(reason)}.{cure}", line)

    def _mistake(self, reason: str, *keys: str) -> InputError:
        """tomllib keeps no positions: a key is on the last line that has not yet seen it set."""
        mention = re.compile(rf"""^(?!\s*#).*?(?<![\w-]){re.escape(keys[-1])}["']?\s*[=.\]]""")
        candidates = [index for index, line in enumerate(self._lines) if mention.match(line)]
        for index in reversed(candidates[:20]):
            try:
                table: Any = tomllib.loads("\n".join(self._lines[:index]))
            except ValueError:
                continue
            for key in keys[:-1]:
                table = table.get(key, {})
            if keys[-1] not in table:
                return self._file.mistake(index + 1, reason, self._lines[index])
        return self._file.mistake(None, reason)
