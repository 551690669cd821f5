"""Detection and repair of texts that a collector saved in another form than their readers saw."""

import re

from tdsc.readers.garbled_text import decoded_again, restored_apostrophes, restored_signs
from tdsc.readers.platforms.html_text import decoded_entities, is_html, remove_markup
from tdsc.readers.text_edits import EditedText
from tdsc.readers.text_escapes import decoded_escapes, decoded_line_breaks

PYTHON_BYTES = "the text was saved as Python's bytes, b'...'; save it again without .encode()"
NESTED_AS_TEXT = (
    "is a list or an object that was saved as text, as by pandas' to_csv; "
    "give the JSON that the table was made from"
)

_BYTES_LITERAL = re.compile(r"""b(['"])[ -~]*\1""")
_LIST_OR_OBJECT = re.compile(r"""\[?\{(['"])[\w@$.-]+\1:.*[}\]]|\['.*['"}]\]|\[".*\}\]""")
_STARTS_OF_ESCAPED_HTML = ("&lt;div class=", "&lt;!-- SC_OFF", "&lt;p&gt;")  # as Reddit has it


def is_python_bytes(text: str) -> bool:
    """Return whether the text is how Python prints bytes, as in b'Hello'."""
    return bool(_BYTES_LITERAL.fullmatch(text.strip()))


def is_nested_as_text(cell: object) -> bool:
    """Return whether a table's cell is a list or an object, written out as in Python or JSON."""
    return isinstance(cell, str) and bool(_LIST_OR_OBJECT.fullmatch(cell))


def repair_text(text: str, is_cell: bool) -> str:
    r"""Return the text as its readers saw it, without escapes, garbled characters or HTML markup.

    A text with none of these is returned as it is. If it `is_cell` of a table, a written \n may
    stand for a line break.
    """
    return repaired(text, is_cell).text


def repaired(given: str, is_cell: bool) -> EditedText:
    """Repair a text as `repair_text` does, and return it with the means to convert its offsets."""
    text = EditedText(given)
    text.apply(decoded_line_breaks(text.text, is_cell))
    for step in (decoded_escapes, restored_signs, decoded_again, restored_apostrophes):
        text.apply(step(text.text))
    if text.text.startswith(_STARTS_OF_ESCAPED_HTML) and text.text.rstrip().endswith("&gt;"):
        text.apply(decoded_entities(text.text))
    if "<" in text.text and is_html(text.text):
        remove_markup(text)
    return text


def unrepaired_text(written: str, is_cell: bool) -> str:
    """Return the text that a store of format 4 has for a post, so that it can be recognised there.

    That format had none of today's repairs but two: whole paragraphs of HTML lost their tags, and
    escaped line breaks were decoded if the text `is_cell` of a table.
    """
    text = EditedText(written)
    if written.startswith("<p>") and written.rstrip().endswith("</p>"):
        remove_markup(text)
    elif is_cell:
        text.apply(decoded_line_breaks(written, is_cell))
    return text.text
