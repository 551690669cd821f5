"""Detection and repair of texts that a collector saved in another form than their readers saw."""

import re

from tdsc.readers.platforms.html_text import visible_text

PYTHON_BYTES = "the text was saved as Python's bytes, b'...'; save it again without .encode()"
NESTED_AS_TEXT = (
    "is a list or an object that was saved as text, as by pandas' to_csv; "
    "give the JSON that the table was made from"
)

_BYTES_LITERAL = re.compile(r"""b(['"])[ -~]*\1""")
_LIST_OR_OBJECT = re.compile(r"""\[?\{(['"])[\w@$.-]+\1:.*[}\]]|\['.*['"}]\]|\[".*\}\]""")
_GARBLED = re.compile("Ã[¡-¿]|â€|â\x80|ð[Ÿ\x9f]")
# A Windows path such as C:\new is matched too, so that its \n is left alone.
_ESCAPED_BREAK_OR_PATH = re.compile(r"(?P<path>\b[C-H]:\\\S*)|(?:\\r)?\\n")


def is_python_bytes(text: str) -> bool:
    """Return whether the text is how Python prints bytes, as in b'Hello'."""
    return bool(_BYTES_LITERAL.fullmatch(text.strip()))


def is_nested_as_text(cell: object) -> bool:
    """Return whether a table's cell is a list or an object, written out as in Python or JSON."""
    return isinstance(cell, str) and bool(_LIST_OR_OBJECT.fullmatch(cell))


def is_garbled(text: str) -> bool:
    """Return whether the text has accents, quotes or emoji that were decoded wrongly, as in PeÃ±a.

    That happens when UTF-8 is read as Western European.
    """
    return bool(_GARBLED.search(text))


def repair_text(text: str, is_cell: bool) -> str:
    r"""Return the text as its readers saw it, without HTML markup or escaped line breaks.

    Markup is removed only if the text is whole paragraphs of HTML. If the text `is_cell` of a table
    and has no line break, each written \n becomes one, because twarc-csv saves them so. Spaces pad
    the break to the same length, so that offsets still count as in the file.
    """
    if text.startswith("<p>") and text.rstrip().endswith("</p>"):
        return visible_text(text)
    if not is_cell or "\\n" not in text or "\n" in text:
        return text
    return _ESCAPED_BREAK_OR_PATH.sub(
        lambda match: match["path"] or "\n".rjust(len(match[0])), text
    )
