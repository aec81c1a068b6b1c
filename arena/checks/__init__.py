"""Tries a bot under a tournament's sandbox and limits, and stores no game."""

from arena.checks.report import CheckReport
from arena.checks.stages import SEED, check_bot

__all__ = ["SEED", "CheckReport", "check_bot"]
