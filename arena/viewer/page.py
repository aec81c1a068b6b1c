"""A replay as HTML. It has no inline style or handler, so it suits a strict security policy."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from arena.analysis.commentary import MARKS, Commentary
from arena.standings import percent_text
from arena.text import shown
from arena.viewer.frames import film, frame_after
from arena.viewer.narration import ABILITIES, animal_name
from arena.viewer.played import PlayedGame
from arena.viewer.story import Story

STATIC = Path(__file__).parent / "static"
"""theme.css and art.svg are for any page; replay.css and replay.js for those with a replay."""


def replay_page(played: PlayedGame) -> str:
    """A whole page that needs no other file, and whose own policy lets it load none."""
    style, script = asset("theme.css") + asset("replay.css"), asset("replay.js")
    policy = (
        f"default-src 'none'; style-src {policy_hash(style)}; script-src {policy_hash(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return (
        _templates()
        .get_template("page.html")
        .render(
            played=played, replay=replay_html(played), style=style, script=script, policy=policy
        )
    )


def replay_html(played: PlayedGame) -> Markup:
    """The viewer alone, for a page that links theme.css, replay.css and replay.js itself."""
    commentary = Commentary(story := Story(played))
    template = _templates().get_template("replay.html")
    return Markup(
        template.render(
            story=story, commentary=commentary, film=film(commentary), art=asset("art.svg")
        )
    )


@cache
def asset(name: str) -> Markup:
    """One of the `STATIC` files, to put inside a page."""
    return Markup((STATIC / name).read_text(encoding="utf-8"))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        animal_name=animal_name, shown_lines=shown_lines, shown=shown, percent=percent_text
    )
    templates.globals.update(abilities=ABILITIES, marks=MARKS, frame_after=frame_after)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def policy_hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def shown_lines(text: str) -> str:
    lines = text.replace("\r\n", "\n").expandtabs(4).split("\n")
    return "\n".join(shown(line, len(line)) for line in lines)
