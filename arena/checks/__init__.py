"""Tries a bot under a tournament's sandbox and limits, and stores no game."""

from arena.checks.report import Report
from arena.checks.stages import SEED, check_bot

__all__ = ["SEED", "Report", "check_bot"]
