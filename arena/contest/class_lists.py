"""A class list as a spreadsheet saves it, and the accounts that are made of it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from arena.contest.accounts import LINK, account_name
from arena.errors import InputError
from arena.names import folded
from arena.spreadsheets.reading import (
    DELIMITERS,
    TITLE_LINES,
    csv_rows,
    heading_key,
    read_text,
    tidy_cell,
)
from arena.store import Store
from arena.store.accounts import accounts_in, add_account, has_token, issue_token
from arena.store.contest_tables import Account
from arena.text import shown

MAX_BYTES = 5_000_000
MAX_ENTRANTS = 10_000

# By preference. Where there are two, they are joined.
_NAME_HEADINGS = [
    ("name",),
    ("fullname",),
    ("studentname",),
    *(
        (first, last)
        for first in ("firstname", "givenname", "forename", "first")
        for last in ("lastname", "surname", "familyname", "last")
    ),
    ("student",),
    ("entrant",),
    ("team",),
    ("username",),
]
_TELLS_PEOPLE_APART = re.compile(r"e?mail(address)?|username|(student|user)?(id|number|idnumber)")


class Listed(NamedTuple):
    line: int
    name: str
    details: dict[str, str]


@dataclass
class ClassList:
    file: str
    people: list[Listed] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Enrolled(NamedTuple):
    account: Account
    is_new: bool
    token: str | None
    """For a link. None for an account that was revoked, or that someone made by joining."""


def read_class_list(stream: io.BufferedIOBase, file: str, column: str | None = None) -> ClassList:
    """`column` is the heading above the names, if it is not one of the usual ones."""
    found = ClassList(file)
    text = read_text(stream, file, MAX_BYTES, found.warnings)
    by_name: dict[str, Listed] = {}
    for person in _people(text, file, column):
        if (first := by_name.setdefault(folded(person.name), person)).details != person.details:
            raise InputError(
                f"{file}: lines {first.line} and {person.line} both name `{person.name}`. "
                "Tell them apart, or take the names from another column with --column."
            )
        if first is not person:
            found.warnings.append(f"Line {person.line} repeats line {first.line}, and is left out.")
        if len(by_name) > MAX_ENTRANTS:
            raise InputError(f"{file} has more than {MAX_ENTRANTS:,} entrants, which is the limit.")
    if not by_name:
        raise InputError(f"{file} has a heading, but no names below it.")
    found.people = list(by_name.values())
    return found


def enrol(store: Store, class_list: ClassList) -> list[Enrolled]:
    """All or none. Someone who is there already gets one more link, and keeps their others."""
    enrolled = []
    with store.writing() as session:
        known = {folded(account.name): account for account in accounts_in(session)}
        for person in class_list.people:
            if not (account := known.get(folded(person.name))):
                account = add_account(session, Account(name=person.name, details=person.details))
                enrolled.append(Enrolled(account, True, issue_token(session, account, LINK)))
            elif account.joined or account.is_organiser or not has_token(session, account):
                enrolled.append(Enrolled(account, False, None))
            else:
                _check_same_person(account, person, class_list.file)
                account.details = account.details | person.details
                enrolled.append(Enrolled(account, False, issue_token(session, account, LINK)))
    return enrolled


def _check_same_person(account: Account, person: Listed, file: str) -> None:
    """Or a namesake from another class would be sent a link to this account."""
    before = {heading_key(key): value for key, value in account.details.items()}
    agreements = {
        key: folded(value) == folded(old)
        for key, value in person.details.items()
        if _TELLS_PEOPLE_APART.fullmatch(heading_key(key))
        and value
        and (old := before.get(heading_key(key)))
    }
    if agreements and not any(agreements.values()):
        raise InputError(
            f"{file}, line {person.line}: there is already an entrant called `{account.name}`, "
            f"with another {shown(next(iter(agreements)))}. Give a namesake a name of their own; "
            "if it is the same person, leave the row out."
        )


def _people(text: str, file: str, column: str | None) -> Iterator[Listed]:
    above, delimiter, headings, places = _find_heading(text, file, column)
    keys = [heading_key(heading) for heading in headings]
    is_one_column = len(headings) == 1
    for line, row in csv_rows(text, above + 1, delimiter, file):
        cells = [tidy_cell(cell) for cell in row]
        # In a list of names alone, a comma is part of one: Lee, Ann.
        cells = [", ".join(filter(None, cells))] if is_one_column else cells
        cells += [""] * (len(headings) - len(cells))
        is_heading = all(heading_key(cells[place]) == keys[place] for place in places)
        is_comment = cells[0].startswith(("#", "```")) and (is_one_column or not any(cells[1:]))
        if not any(cells) or is_heading or is_comment:
            continue
        try:
            if any(cells[len(headings) :]) or any(
                "\n" in row[at] for at in places if at < len(row)
            ):
                raise InputError(
                    "this row does not fit the heading. A name that holds "
                    f'`{shown(delimiter)}` needs a pair of quotation marks, as in "Lee, Ann".'
                )
            if not (name := " ".join(cells[place] for place in places).strip()):
                raise InputError("the name is empty. Fill it in, or remove the row.")
            if len(row) < len(headings) - 1 and not any(cells[1:]):
                raise InputError(
                    f"`{shown(name, 60)}` is alone on its line. Remove it if it is not an entrant, "
                    "or fill in the other columns."
                )
            details = {
                heading: shown(cell, 1000)
                for place, (heading, cell) in enumerate(zip(headings, cells, strict=False))
                if heading and keys[place] != "link" and [place] != places
            }
            yield Listed(line, account_name(name), details)
        except InputError as error:
            raise InputError(f"{file}, line {line}: {error}") from None


def _find_heading(
    text: str, file: str, column: str | None
) -> tuple[int, str, list[str], list[int]]:
    """The number of lines above it, its delimiter, its cells, and which of them hold the name."""
    choices = [(heading_key(column),)] if column else _NAME_HEADINGS
    for above, line in enumerate(islice(io.StringIO(text), TITLE_LINES)):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
            headings = [shown(tidy_cell(cell), 100) for cell in cells]
            keys = [heading_key(heading) for heading in headings]
            wanted = next((each for each in choices if set(each) <= set(keys)), None)
            is_split_otherwise = len(cells) == 1 and any(mark in line for mark in DELIMITERS)
            if not wanted or is_split_otherwise:
                continue
            for heading, key in zip(headings, keys, strict=True):
                if key and keys.count(key) > 1:
                    raise InputError(
                        f"{file}, line {above + 1}: two columns are called {heading}. Rename one."
                    )
            return above, delimiter, headings, [keys.index(key) for key in wanted]
    raise InputError(
        f"{file} has no column called {f'`{shown(column)}`' if column else 'name'} in its first "
        f"{TITLE_LINES} lines. Put `name` above the names, or give their heading with --column."
    )
