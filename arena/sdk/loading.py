"""Imports a bot's own code, and gives all its forms one face."""

import importlib.util
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.sdk.view import View
from referee.rules import Phase

ENTRY_FILE = "bot.py"


class NotABotError(Exception):
    """The code has nothing to call for a move."""


class LoadedBot:
    """A module with `choose(view)`, `choose_batch(views)` or a class `Bot`."""

    def __init__(self, module: ModuleType) -> None:
        self.choose_batch: Callable[[Sequence[View]], Sequence[object]] | None
        self.choose_batch = getattr(module, "choose_batch", None)
        self._class = getattr(module, "Bot", None)
        self._instances: dict[tuple[str, int], Any] = {}
        self.choose: Callable[[View], object]
        self.wants_game_over = False
        if hasattr(module, "choose"):
            self.choose = module.choose
        elif self.choose_batch:
            self.choose = lambda view: module.choose_batch([view])[0]
        elif hasattr(self._class, "choose"):
            self.choose, self.wants_game_over = self._ask_instance, True
        else:
            raise NotABotError(
                f"{ENTRY_FILE} must define choose(view), choose_batch(views), "
                "or a class Bot with a method choose(self, view)"
            )

    def _ask_instance(self, view: View) -> object:
        """Each seat of each game has an instance of its own."""
        key = (view.game_id, view.seat)
        if (bot := self._instances.get(key)) is None:
            assert self._class
            bot = self._instances[key] = self._class()
            if hasattr(bot, "on_game_start"):
                bot.on_game_start(view)
        if view.phase is not Phase.OVER:
            return bot.choose(view)
        del self._instances[key]
        if hasattr(bot, "on_game_over"):
            bot.on_game_over(view)
        return ""


def load_bot(folder: Path) -> LoadedBot:
    """Import a folder's bot.py as `python bot.py` would: its own modules come first."""
    folder = folder.resolve()
    own_modules = {path.stem for path in folder.glob("*.py")}
    own_modules |= {path.parent.name for path in folder.glob("*/__init__.py")}
    # We hold on to what we have imported, so the bot can have those names for itself.
    for name in own_modules - {"__main__", *sys.builtin_module_names}:
        sys.modules.pop(name, None)
    sys.path.insert(0, str(folder))
    spec = importlib.util.spec_from_file_location("bot", folder / ENTRY_FILE)
    assert spec and spec.loader
    module = sys.modules["bot"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return LoadedBot(module)
