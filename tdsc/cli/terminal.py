"""Printing of lines, tables and JSON, in which users' text stays text.

Nothing is read as markup, and control characters become spaces.
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from itertools import starmap
from pathlib import Path

from rich.cells import cell_len

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
"""Control characters, line separators, marks that turn the text's direction, and surrogates."""
WIDTH_WITHOUT_TERMINAL = 1_000
"""Wide enough that a post is not wrapped when the output goes to a file or a pipe."""
COLUMN_GAP = "   "
STDERR_DESCRIPTOR = 2


def say(message: str = "") -> None:
    """Print one line of a result on standard output."""
    print(_CONTROL.sub(" ", message))


def note(message: str) -> None:
    """Print one line of progress, a warning or an error on standard error."""
    print(_CONTROL.sub(" ", message), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_styled(parts: Iterable[tuple[str, str]]) -> None:
    """Print one paragraph from its parts, each a text and the rich style to show it in."""
    from rich.console import Console
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else WIDTH_WITHOUT_TERMINAL)
    console.print(Text.assemble(*((_CONTROL.sub(" ", text), style) for text, style in parts)))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int) -> None:
    """Print a table. The first `text_columns` are aligned left, and the other columns right."""
    cells = [[_CONTROL.sub(" ", str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(_screen_width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        """Return the cell with the spaces that fill its column."""
        spaces = " " * (widths[column] - _screen_width(cell))
        return cell + spaces if column < text_columns else spaces + cell

    heading, *body = [COLUMN_GAP.join(starmap(padded, enumerate(row))) for row in cells]
    rule = "─" * _screen_width(heading)
    print("\n".join(line.rstrip() for line in [heading, rule, *body]))


def _screen_width(text: str) -> int:
    """Return how many terminal columns the text takes. An emoji, for one, takes two."""
    return len(text) if text.isascii() else cell_len(text)


@contextmanager
def native_messages_hidden() -> Iterator[None]:
    """Hide what C and C++ code prints on standard error, and let Python's own messages through.

    Ray's C++ core prints a false alarm whenever Ray Data starts a pool, and has no switch for it.
    Its log files keep everything that it prints.
    """
    # Never closed, since log handlers that are made meanwhile go on writing to it.
    stderr = os.fdopen(os.dup(STDERR_DESCRIPTOR), "w", buffering=1, errors="backslashreplace")
    with Path(os.devnull).open("w") as nowhere, redirect_stderr(stderr):
        os.dup2(nowhere.fileno(), STDERR_DESCRIPTOR)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), STDERR_DESCRIPTOR)
