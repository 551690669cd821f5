"""The progress bar on standard error: a moving bar in a terminal, and plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tdsc.cli.terminal import note

SECONDS_BETWEEN_LOG_LINES = 15
LOGGED_BAR_CHARACTERS = 20

ShowProgress = Callable[[float, str], None]
"""A function that takes the share of the work that is done, from 0 to 1, and a caption."""


@contextmanager
def progress_bar(first_caption: str) -> Iterator[ShowProgress]:
    """Show a progress bar, and yield the function that moves it."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(first_caption, total=None)

            def move_bar(share_done: float, caption: str) -> None:
                bar.update(task, total=1, completed=share_done, description=caption)

            yield move_bar
        return
    note(first_caption)
    next_line_at = 0.0

    def log_line(share_done: float, caption: str) -> None:
        """Print the bar as a line, if enough time has passed or the work is done."""
        nonlocal next_line_at
        if time.monotonic() >= next_line_at or share_done >= 1:
            next_line_at = time.monotonic() + SECONDS_BETWEEN_LOG_LINES
            filled = "#" * int(LOGGED_BAR_CHARACTERS * share_done)
            note(f"[{filled:<{LOGGED_BAR_CHARACTERS}}] {share_done:4.0%} {caption}")

    yield log_line
