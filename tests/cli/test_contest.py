import csv
import io

import pytest

from arena.store.accounts import account_with_token


def test_a_class_list_comes_back_with_links_to_mail_and_no_formula(arena, store):
    arena.write("class.csv", "Name;=E-mail\n=Ann;ann@example.org\n")
    [row] = csv.DictReader(io.StringIO(arena("contest", "add", "--list", "class.csv").stdout))
    address, _, token = row.pop("link").partition("/sign-in/")
    assert row == {"name": "'=Ann", "'=E-mail": "ann@example.org"}
    assert (address, account_with_token(store, token).name) == ("http://127.0.0.1:8000", "=Ann")


@pytest.mark.slow
def test_settings_are_changed_checked_and_reset(arena):
    changed = arena("contest", "set", "modes=2p, 3p", "upload-mb=5", "dockerfiles=yes").stdout
    assert changed == "modes=2p,3p\nupload_mb=5\ndockerfiles=yes\n"
    assert "Did you mean `upload_mb`?" in arena.refusal("contest", "set", "upload=5")
    assert "`modes`" in arena.refusal("contest", "set", "title=Cup", "modes=9p")
    settings = arena.json("contest", "set", "upload_mb=")
    assert (settings["upload_mb"], settings["title"]) == (20, "Collect! Arena")


@pytest.mark.slow
def test_a_revoked_entrant_is_listed_so_until_they_get_a_new_link(arena):
    arena("contest", "set", "url=https://arena.example/")
    arena("contest", "add", "Ann")
    assert arena.json("contest", "revoke", "ann") == {"name": "Ann", "revoked": 1}
    assert arena.json("contest", "entrants")[0]["revoked"]
    assert arena("contest", "link", "Ann").stdout.startswith("https://arena.example/sign-in/")
    assert not arena.json("contest", "entrants")[0]["revoked"]
