"""Lines and tables in which users' text stays text: no markup, no control characters."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
WIDTH_WITHOUT_TERMINAL = 1_000


def note(message: str) -> None:
    print(_CONTROL.sub(" ", message), file=sys.stderr, flush=True)


def say(message: str = "") -> None:
    print(_CONTROL.sub(" ", message))


@contextmanager
def native_messages_hidden() -> Iterator[None]:
    """Only Python reaches standard error.

    Ray's C++ core prints a false alarm whenever Ray Data starts a pool, and has no switch for it.
    Its log files keep everything that it prints.
    """
    # Left open, for the log handlers that are made meanwhile.
    stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
    with Path(os.devnull).open("w") as nowhere, redirect_stderr(stderr):
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_styled(parts: Iterable[tuple[str, str]]) -> None:
    """One paragraph, from each part's text and rich style."""
    _console().print(Text.assemble(*((_CONTROL.sub(" ", text), style) for text, style in parts)))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], words: int) -> None:
    """The first `words` columns are set left, and the numbers after them right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(name, justify="left" if index < words else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_CONTROL.sub(" ", str(cell))) for cell in row))
    _console().print(table)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else WIDTH_WITHOUT_TERMINAL)
