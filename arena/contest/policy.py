"""Holds an upload to what the organiser allows, before any of it is built or run."""

from arena.bundles import Bundle
from arena.contest.settings import Settings
from arena.errors import ArenaError, InputError
from referee.sandboxes.interface import PYTHON, Sandbox


def check_allowed(bundle: Bundle, settings: Settings, sandbox: Sandbox) -> None:
    manifest = bundle.manifest
    if manifest.dockerfile and not settings.dockerfiles:
        raise InputError(
            "This contest takes no bot with a Dockerfile. Leave it out, or ask the organiser."
        )
    if manifest.dockerfile and sandbox.name != "docker":
        raise ArenaError("Dockerfiles are allowed: restart `arena serve` with --sandbox docker.")
    is_python = manifest.command[:1] in ((), (PYTHON,))
    if sandbox.name == "docker" and not (manifest.dockerfile or is_python):
        raise InputError(
            "This contest runs bots in Docker, where one with a `command` needs a Dockerfile."
        )
