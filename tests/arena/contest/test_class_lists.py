import io

import pytest

from arena.contest import accounts, invitations
from arena.contest.class_lists import enrol, read_class_list
from arena.errors import InputError
from arena.store.accounts import account_with_token, all_accounts

PLAIN = "name,email\nZoë Lee,zoe@example.org\nBob Roy,bob@example.org\n"


def read(content, column=None):
    content = content if isinstance(content, bytes) else content.encode()
    return read_class_list(io.BytesIO(content), "class.csv", column)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("utf-8-sig").replace(b"\n", b"\r\n"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", ";").encode("cp1252"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Class 4b,\n,\n" + PLAIN.replace("\n", ",,\n") + ",,,\n",
        PLAIN.replace("name", " Full Name ").replace("Zoë Lee", '" Zoe\u0308\xa0Lee "'),
        PLAIN + PLAIN,
        "Surname,First name,email\nLee,Zoë,zoe@example.org\nRoy,Bob,bob@example.org",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(content):
    assert [(person.name, person.details["email"]) for person in read(content).people] == [
        ("Zoë Lee", "zoe@example.org"),
        ("Bob Roy", "bob@example.org"),
    ]


def test_a_row_that_starts_with_a_number_sign_is_no_comment():
    assert [each.name for each in read("id,name\n# Class 4b\n#1042,Ann\n").people] == ["Ann"]


def test_names_alone_may_hold_commas_and_any_column_may_hold_the_names():
    assert [each.name for each in read("Name\nLee, Ann\nBob\n").people] == ["Lee, Ann", "Bob"]
    assert read(PLAIN, "E-mail").people[1].name == "bob@example.org"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ann\nBob\n", "no column called name"),
        ("name\n", "no names below it"),
        (PLAIN + "ZOË LEE,other@example.org\n", "lines 2 and 4 both name"),
        (PLAIN + ",cat@example.org\n", "line 4: the name is empty"),
        (PLAIN + "Lee, Cat,cat@example.org\n", "line 4: this row does not fit"),
        (PLAIN + '"Cat,cat@example.org\n', "line 4: this row cannot be read"),
        (PLAIN + "Greedy,g@example.org\n", "line 4: The name `Greedy` is reserved"),
        ("name,name\na,b\n", "two columns are called name"),
        (b"PK\3\4", "save it as CSV"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_line(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_importing_twice_adds_nobody_and_both_links_work(store):
    first, second = enrol(store, read(PLAIN)), enrol(store, read(PLAIN.upper()))
    assert [each.is_new for each in first + second] == [True, True, False, False]
    names = [account_with_token(store, each.token).name for each in first + second]
    assert names == ["Zoë Lee", "Bob Roy"] * 2
    assert len(all_accounts(store)) == 2


def test_an_import_gives_no_link_to_a_revoked_account_or_to_a_squatter_s(store):
    accounts.revoke(store, accounts.create_account(store, "Bob Roy")[0])
    invitations.join(store, invitations.new_invitation(store), "zoë lee", "here")
    assert [each.token for each in enrol(store, read(PLAIN))] == [None, None]


def test_a_namesake_in_another_class_gets_no_link_to_the_first_and_nothing_is_added(store):
    enrol(store, read(PLAIN))
    with pytest.raises(InputError, match=r"line 3: .* `Bob Roy`, with another Email"):
        enrol(store, read("Name,Email\nCat,cat@example.org\nBob Roy,roy@example.org\n"))
    assert len(all_accounts(store)) == 2
