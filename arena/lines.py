"""A user's text, a line at a time as it arrives, however an editor or a shell encoded it."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain

from arena.errors import InputError
from arena.text import wide_encoding

_LONGEST_MARK = len(codecs.BOM_UTF32)


def numbered_lines(stream: io.BufferedIOBase, name: str, longest: int) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, counted from 1. None waits for the one after it."""
    number, unfinished = 1, ""
    for text in chain(_decoded(stream), "\n"):
        *lines, unfinished = (unfinished + text).split("\n")
        for line in lines:
            _check_length(line, name, number, longest)
            # Files that were joined have a byte-order mark at each seam.
            if line := line.lstrip("\ufeff").strip():
                yield number, line
            number += 1
        _check_length(unfinished, name, number, longest)


def _decoded(stream: io.BufferedIOBase) -> Iterator[str]:
    head = stream.read(_LONGEST_MARK)
    characters = codecs.getincrementaldecoder(wide_encoding(head) or "utf-8")(errors="replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    for chunk in chain([head], iter(stream.read1, b"")):
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)


def _check_length(line: str, name: str, number: int, longest: int) -> None:
    if len(line) > longest:
        raise InputError(f"{name}, line {number}: a line may have at most {longest:,} characters.")
