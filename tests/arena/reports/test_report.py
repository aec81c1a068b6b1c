import shutil

import pytest

from arena.errors import InputError
from arena.reports import leaderboard_report, tournament_report
from arena.reports.page import report_page
from arena.reports.tables import report_json
from referee.rules import Mode
from tests.stored_games import store_games, wins

MARKUP = "<img src=x onerror=alert(1)>"
RING = wins("a@1", "b", 20) + wins("b", MARKUP, 20) + wins(MARKUP, "a@1", 20) + wins("a@2", "b", 1)


def test_a_leaderboards_tables_count_a_repeated_game_once(store):
    for name in ("cup", "again"):
        store_games(store, name, wins("a", "b", 3) + wins("b", "a", 1), deals="same", faulty="b")
    tables = report_json(leaderboard_report(store, Mode.TWO_PLAYERS))
    play = [
        (row["lion"], row["octopus"], row["timeout"], row["ms_per_move"]) for row in tables["play"]
    ]
    assert play == [(3, 0, 0, 2), (1, 0, 4, 2)]
    assert [(row["games"], row["score"]) for row in tables["seats"]] == [
        (3, 1),
        (1, 0),
        (1, 1),
        (3, 0),
    ]
    pairs = [
        (row["bot"], row["opponent"], row["games"], row["score"]) for row in tables["head_to_head"]
    ]
    assert pairs == [("a", "b", 4, 0.75), ("b", "a", 4, 0.25)]


def test_teams_are_read_from_alternate_seats(store):
    cup = store_games(store, "cup", [("abcd", (1, 0, 1, 0))], mode="2v2")
    pairs = report_json(tournament_report(store, cup))["head_to_head"]
    assert {row["bot"] + row["opponent"] for row in pairs if row["score"]} == {
        "ab",
        "ad",
        "cb",
        "cd",
    }


def test_a_report_narrows_to_a_bot_or_a_version(store):
    report = tournament_report(store, store_games(store, "cup", RING))
    assert [bot.name for bot in report.about("a").histories["a"]] == ["a@1", "a@2"]
    assert (len(report.about("a@1").cycles), len(report.about("a@2").cycles)) == (1, 0)
    with pytest.raises(InputError, match="No bot in cup is called `z`"):
        report.about("z")


def test_names_stay_text_in_the_page(store):
    report = tournament_report(store, store_games(store, "cup", RING))
    for page in map(report_page, (report, report.about(MARKUP))):
        assert "&lt;img" in page
        assert "<img" not in page


def test_an_empty_leaderboard_says_so(store):
    assert "No rated games" in report_page(leaderboard_report(store, Mode.TEAMS))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.parametrize("crowd", [0, 20])
def test_the_page_fits_a_phone_and_loads_nothing(store, tmp_path, crowd):
    from playwright.sync_api import sync_playwright

    games = RING + [game for n in range(crowd) for game in wins("b", "long" * 10 + str(n), 1)]
    file = tmp_path / "report.html"
    report = tournament_report(store, store_games(store, "cup", games, faulty="b"))
    file.write_text(report_page(report), encoding="utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 700})
        events = []
        page.on("console", lambda message: events.append(message.text))
        page.on("request", lambda request: events.append(request.url))
        page.goto(file.as_uri())
        page.locator("#standings").get_by_role("link", name="a@1").click()
        assert page.locator("details[open] summary", has_text="a@1").is_visible()
        assert page.locator(".heat").count() == (3 if crowd else 0)
        assert page.locator(".cycle").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert events == [file.as_uri()]
