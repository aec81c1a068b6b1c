import re

import pytest

from tests.browsing import chromium
from tests.serving import Server

pytestmark = pytest.mark.slow
PATIENCE_MS = 240_000


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def test_from_signing_in_and_uploading_to_a_rank_and_a_replay(arena, browser, tmp_path):
    with Server(arena, jobs=1, games_per_version=60) as server:
        page, complaints = browser.new_page(), []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(server.url) or complaints.append(sent))

        page.goto(server.entrant("Ann").link)
        page.get_by_role("button", name="Sign in").press("Enter")
        page.get_by_role("link", name="the starter bot").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download bot.py").click()
        download.value.save_as(file := tmp_path / "bot.py")
        page.locator(".account").click()
        page.get_by_label(re.compile(r"^\s*File")).set_input_files(file)
        page.get_by_role("button", name="Upload").click()

        # Nothing reloads from here on: each page keeps itself fresh.
        page.get_by_role("heading", name="Accepted", exact=True).wait_for()
        page.get_by_role("link", name="Leaderboard").click()
        page.get_by_role("link", name=re.compile(r"#[1-4] Ann")).click()
        assert re.search(r"Rank\s+[1-4] of [2-4]", page.inner_text("main header"))
        page.get_by_role("heading", name="Head to head").wait_for()

        page.get_by_role("link", name="Watch").first.click()
        page.wait_for_load_state()
        assert "Ann" in page.locator(".seat .name").all_inner_texts()
        page.keyboard.press("End")
        assert page.locator(".row .card").count() >= 4
        assert page.inner_text(".news")
        assert not complaints


def test_the_pages_work_without_scripts_and_fit_a_phone(arena, browser):
    with Server(arena, title="A contest with a rather long title, as some have") as server:
        page = browser.new_page(java_script_enabled=False, viewport={"width": 340, "height": 700})
        page.goto(server.organiser.link)
        page.get_by_role("button", name="Sign in").click()
        page.locator(".account").click()
        file = {"name": "W" * 60 + ".zip", "mimeType": "application/zip", "buffer": b"no zip"}
        page.get_by_label(re.compile(r"^\s*File")).set_input_files(file)
        page.get_by_role("button", name="Upload").click()
        page.wait_for_url("**/submissions/1")
        for path in (
            "",
            "rules",
            "enter",
            "tournaments",
            "organiser",
            "submissions/1",
            "submissions",
        ):
            page.goto(f"{server.url}/{path}")
            assert page.evaluate("document.documentElement.scrollWidth") == 340, path
        page.get_by_role("button", name="Sign out").click()
        page.get_by_role("link", name="Sign in").wait_for()
