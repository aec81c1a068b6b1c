"""`arena contest add | invite | link | revoke | entrants`

They work on the store, so they are run on the server's machine, whether or not it is serving.
"""

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.errors import InputError
from cli.options import AsCsv, AsJson
from cli.output.forms import check_one_form

if TYPE_CHECKING:
    from arena.store import Store

Name = Annotated[str, typer.Argument(metavar="NAME", help="An entrant, or `organiser`.")]


def add(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="One entrant.")] = None,
    class_list: Annotated[
        Path | None,
        typer.Option("--list", metavar="FILE", help="A CSV file with a `name` column; - is input."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="The column that holds the names.")
    ] = None,
    organiser: Annotated[
        bool, typer.Option("--organiser", help="NAME sees every bot's code and logs.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make an entrant and print their sign-in link; for a class list, print CSV to mail from."""
    from arena.contest.accounts import create_account
    from arena.store import Store

    if class_list and name is None and not organiser:
        _add_class(class_list, column, as_json)
        return
    if name is None or class_list or column:
        raise InputError("Give NAME [--organiser], or else --list FILE [--column HEADING].")
    if name.lower().endswith((".csv", ".tsv", ".txt", ".xlsx")):
        raise InputError("That looks like a file. For a class list, put --list before it.")
    with Store() as store:
        account, token = create_account(store, name, is_organiser=organiser)
        _print_link(store, account.name, token, as_json)


def _add_class(file: Path, column: str | None, as_json: bool) -> None:
    import io

    from arena.contest.accounts import sign_in_link
    from arena.contest.class_lists import enrol, read_class_list
    from arena.store import Store
    from arena.text import shown
    from cli.output.standings import print_csv
    from cli.output.terminal import counted, notice, print_json

    try:
        is_input = str(file) == "-"
        with io.FileIO(sys.stdin.fileno() if is_input else file, closefd=not is_input) as raw:
            title = "The input" if is_input else shown(file)
            listed = read_class_list(io.BufferedReader(raw), title, column)
    except OSError as error:
        raise InputError(f"Cannot read {shown(file)}: {error.strerror}.") from None
    with Store() as store:
        enrolled, url = enrol(store, listed), _url(store)
    people = [
        (each.account.name, person.details, each.token and sign_in_link(url, each.token))
        for person, each in zip(listed.people, enrolled, strict=True)
    ]
    if as_json:
        print_json([{"name": name, "link": link, "details": more} for name, more, link in people])
    else:
        rows = [
            {
                "name": name,
                **{f"listed {key}" if key == "name" else key: more[key] for key in more},
                "link": link or "",
            }
            for name, more, link in people
        ]
        print_csv(list(rows[0]), rows)
    for warning in listed.warnings[:10]:
        notice(warning, "yellow")
    if without := [each.account.name for each in enrolled if not each.token]:
        notice(
            f"No link for {', '.join(without)}: revoked, or a name that someone took by joining. "
            "If the account is rightly theirs, `arena contest link NAME` makes one.",
            "yellow",
        )
    new = sum(each.is_new for each in enrolled)
    old = f" {len(enrolled) - new} were there already, and their earlier links still work."
    notice(f"Added {counted(new, 'entrant')}.{old if new < len(enrolled) else ''}")


def invite(
    close: Annotated[bool, typer.Option("--close", help="Let nobody else join.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make a code with which people join under names of their own. It replaces the last one."""
    from arena.contest.invitations import close_invitation, new_invitation
    from arena.contest.settings import load_settings
    from arena.store import Store
    from cli.output.terminal import notice, print_json, say

    with Store() as store:
        code = None
        if close:
            close_invitation(store)
            notice("Nobody else can join. Those who have joined stay.")
        else:
            code, url, places = new_invitation(store), _url(store), load_settings(store).places
            notice(
                f"Up to {places} people can join at {url}, or with: "
                f"arena login {url} --code {code} --name NAME"
            )
    if as_json:
        print_json({"code": code})
    elif code:
        say(code)


def link(name: Name, as_json: AsJson = False) -> None:
    """Make another sign-in link for someone. Their earlier ones work until you `revoke` them."""
    from arena.contest.accounts import find_account, new_link_token
    from arena.store import Store

    with Store() as store:
        account = find_account(store, name)
        _print_link(store, account.name, new_link_token(store, account), as_json)


def revoke(name: Name, as_json: AsJson = False) -> None:
    """End all of someone's links and sessions. Their bots stay, and `link` lets them back in."""
    from arena.contest import accounts
    from arena.store import Store
    from cli.output.terminal import counted, print_json, say

    with Store() as store:
        account = accounts.find_account(store, name)
        ended = accounts.revoke(store, account)
    if as_json:
        print_json({"name": account.name, "revoked": ended})
    else:
        say(f"{account.name} can no longer sign in: {counted(ended, 'token')} revoked.")


def list_all(as_json: AsJson = False, as_csv: AsCsv = False) -> None:
    """List the accounts, and whose bots are whose."""
    from arena.store import Store
    from arena.store.accounts import accounts_with_tokens, all_accounts, owners
    from cli.output.standings import print_csv
    from cli.output.terminal import notice, print_json, print_table

    check_one_form(as_json, as_csv)
    with Store() as store:
        accounts, allowed, bots = (
            all_accounts(store),
            accounts_with_tokens(store),
            defaultdict(list),
        )
        for bot, owner in sorted(owners(store).items()):
            bots[owner.id].append(bot)
    facts: list[dict[str, Any]] = [
        {
            "name": account.name,
            "organiser": account.is_organiser,
            "joined": account.joined,
            "revoked": account.id not in allowed,
            "bots": bots[account.id],
            "details": account.details,
        }
        for account in accounts
    ]
    rows = [each | {"bots": ", ".join(each["bots"])} for each in facts]
    marks = ("organiser", "joined", "revoked")
    if as_json:
        print_json(facts)
    elif as_csv:
        print_csv(["name", *marks, "bots"], rows)
    elif rows:
        cells = ([row["name"], row["bots"], ", ".join(filter(row.get, marks))] for row in rows)
        print_table(["Name", "Bots", ""], cells)
    else:
        notice("There is nobody yet. See `arena contest add` and `arena contest invite`.")


def _print_link(store: "Store", name: str, token: str, as_json: bool) -> None:
    from arena.contest.accounts import sign_in_link
    from cli.output.terminal import print_json, say

    link = sign_in_link(_url(store), token)
    if as_json:
        print_json({"name": name, "link": link})
    else:
        say(link)


def _url(store: "Store") -> str:
    from arena.client.connection import is_this_machine
    from arena.contest.settings import load_settings
    from arena.store.contest import last_address
    from cli.output.terminal import notice

    url = load_settings(store).url or last_address(store) or "http://127.0.0.1:8000"
    if is_this_machine(url):
        notice(
            f"{url} works on this machine alone. For others, first run `arena serve --host "
            "0.0.0.0`, or `arena contest set url=ADDRESS`.",
            "yellow",
        )
    return url.rstrip("/")
