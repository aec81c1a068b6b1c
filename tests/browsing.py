"""Visits a served contest's pages: with cookies and forms alone, or in Chromium."""

import re
import shutil
from contextlib import contextmanager

import pytest
import requests


class Visitor:
    """A browser without scripts, which follows no redirect."""

    def __init__(self, server, person=None):
        self._url = server.url
        self.session = requests.Session()
        self.session.trust_env = False
        if person:
            assert self.post(f"/sign-in/{person.token}").status_code == 303

    def request(self, method, path, **options):
        url = self._url + path
        return self.session.request(method, url, allow_redirects=False, timeout=120, **options)

    def get(self, path, **parameters):
        return self.request("GET", path, params=parameters)

    def form_token(self):
        return re.search(r'name="form_token" value="(\w+)"', self.get("/sign-in").text)[1]

    def post(self, path, files=None, **fields):
        fields = {"form_token": self.form_token()} | fields
        return self.request("POST", path, data=fields, files=files)


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)
