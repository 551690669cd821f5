"""Texts that a collector has saved in another form than their readers saw."""

import re

from tdsc.readers.platforms.markup import visible_text

PYTHON_BYTES = "the text was saved as Python's bytes, b'...'; save it again without .encode()"
NESTED = (
    "is a list or an object that was saved as text, as by pandas' to_csv; "
    "give the JSON that the table was made from"
)

_BYTES = re.compile(r"""b(['"])[ -~]*\1""")
_NESTED = re.compile(r"""\[?\{(['"])[\w@$.-]+\1:.*[}\]]|\['.*['"}]\]|\[".*\}\]""")
_GARBLED = re.compile("Ã[¡-¿]|â€|â\x80|ð[Ÿ\x9f]")
_ESCAPED_BREAK_OR_PATH = re.compile(r"(\b[C-H]:\\\S*)|(?:\\r)?\\n")


def is_python_bytes(text: str) -> bool:
    return bool(_BYTES.fullmatch(text.strip()))


def is_nested(cell: object) -> bool:
    """Whether a table's cell is Python's or JSON's spelling of a list or an object."""
    return isinstance(cell, str) and bool(_NESTED.fullmatch(cell))


def is_garbled(text: str) -> bool:
    """Whether it has accents, quotes or emoji whose UTF-8 was once read as Western European."""
    return bool(_GARBLED.search(text))


def as_read(text: str, is_cell: bool) -> str:
    """Paragraphs of HTML lose their markup.

    A table's cell with no line break may have each as a backslash and an n, as twarc-csv writes
    them. What takes their place is as long, so that offsets still count as in the file.
    """
    if text.startswith("<p>") and text.rstrip().endswith("</p>"):
        return visible_text(text)
    if not is_cell or "\\n" not in text or "\n" in text:
        return text
    return _ESCAPED_BREAK_OR_PATH.sub(lambda found: found[1] or "\n".rjust(len(found[0])), text)
