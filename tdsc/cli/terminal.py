"""Lines and tables in which users' text stays text: no markup, no control characters."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from itertools import starmap
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
WIDTH_WITHOUT_TERMINAL = 1_000
GAP = "   "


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
    console = Console(width=None if sys.stdout.isatty() else WIDTH_WITHOUT_TERMINAL)
    console.print(Text.assemble(*((_CONTROL.sub(" ", text), style) for text, style in parts)))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], words: int) -> None:
    """The first `words` columns are set left, and the numbers after them right."""
    cells = [[_CONTROL.sub(" ", str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(index: int, cell: str) -> str:
        space = " " * (widths[index] - _width(cell))
        return cell + space if index < words else space + cell

    lines = [GAP.join(starmap(padded, enumerate(row))) for row in cells]
    rule = "─" * _width(lines[0])
    print("\n".join(map(str.rstrip, [lines[0], rule, *lines[1:]])))


def _width(cell: str) -> int:
    return len(cell) if cell.isascii() else cell_len(cell)
