"""Holds a bot to what the organiser allows: Dockerfiles, and packages."""

import re

from arena.building.fetching import AllowedPackages
from arena.candidates import Candidate
from arena.contest.settings import Settings
from arena.errors import ArenaError, InputError
from arena.home import Home
from arena.programs import prepare_contestant, program_for
from referee.sandboxes.interface import PYTHON, Sandbox

_NPM = "npm:"


def allowed_packages(settings: Settings) -> AllowedPackages:
    npm = {name.removeprefix(_NPM) for name in settings.packages if name.startswith(_NPM)}
    python = {re.sub(r"[-_.]+", "-", name).lower() for name in settings.packages}
    return AllowedPackages(None if "*" in python else python, None if "*" in python | npm else npm)


def check_allowed(bot: Candidate, settings: Settings, home: Home, sandbox: Sandbox) -> None:
    """It is built on the way, since only then is it known what its packages depend on."""
    program, in_docker = program_for(bot.bundle, home), sandbox.name == "docker"
    dockerfile = program.dockerfile or (in_docker and program.spare_dockerfile)
    if dockerfile and not settings.dockerfiles:
        raise InputError(
            "This contest takes no bot with a Dockerfile. Leave it out, or ask the organiser."
        )
    if dockerfile and not in_docker:
        raise ArenaError("Dockerfiles are allowed: restart `arena serve` with --sandbox docker.")
    if in_docker and not dockerfile and program.command[0] != PYTHON:
        raise InputError("In Docker, a bot whose `command` is not Python needs a Dockerfile.")
    prepare_contestant(bot, home, sandbox, allowed_packages(settings))
