"""A bar on a terminal; in a log, a line now and then."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich import progress

from cli.terminal import console, notice

_LINE_SECONDS = 10.0


@contextmanager
def games_progress(done: int, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number of games settled so far."""
    errors = console(stderr=True)
    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "games",
        progress.TimeRemainingColumn(compact=True),
        console=errors,
        transient=True,
        refresh_per_second=5,
        disable=not errors.is_terminal,
    )
    task = bar.add_task("", total=total, completed=done)
    told_at = monotonic()

    def update(done: int) -> None:
        nonlocal told_at
        bar.update(task, completed=done)
        if bar.disable and monotonic() - told_at > _LINE_SECONDS:
            told_at = monotonic()
            notice(f"{done:,} of {total:,} games")

    if bar.disable:
        yield update
    else:
        with bar:
            yield update
