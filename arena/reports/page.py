"""A report as HTML, with no script and no inline style, so it suits a strict security policy."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from arena.reports import charts
from arena.reports.report import WAYS, Report, duration_text, faults_text
from arena.standings import (
    adjusted_text,
    chance_text,
    elo_text,
    interval_text,
    luck_text,
    percent_text,
)
from arena.text import shown
from arena.viewer.page import asset, policy_hash

STYLESHEET = Path(__file__).parent / "static" / "report.css"
"""It goes after the viewer's theme.css."""


def report_page(report: Report) -> str:
    """A whole page that needs no other file, and whose own policy lets it load none."""
    style = asset("theme.css") + Markup(STYLESHEET.read_text(encoding="utf-8"))
    policy = (
        f"default-src 'none'; style-src {policy_hash(style)}; base-uri 'none'; form-action 'none'"
    )
    return templates().get_template("report.html").render(report=report, style=style, policy=policy)


@cache
def templates() -> Environment:
    """Another page can use the macros too: `templates().get_template("sections.html").module`."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        adjusted=adjusted_text,
        chance=chance_text,
        duration=duration_text,
        elo=elo_text,
        faults=faults_text,
        interval=interval_text,
        luck=luck_text,
        number="{:,}".format,
        percent=percent_text,
        shown=shown,
    )
    environment.globals.update(geometry=charts, ways=WAYS)
    return environment
