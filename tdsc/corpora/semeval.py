"""Reads the XML of SemEval-2014 task 4 (Pontiki et al. 2014) and of MAMS (Jiang et al. 2019)."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from tdsc.corpora.checked_rows import parse_each, required
from tdsc.corpora.label_spellings import parse_label
from tdsc.errors import InputError
from tdsc.records import Example

MAX_OFFSET_ERROR = 2
"""In characters. Copies of the Laptop file lost double spaces, so six offsets are this far out."""


def read_semeval(path: Path) -> list[Example]:
    """Read an XML file in which each aspect term of a sentence is one example."""
    root, lines = _parse_xml(path)
    terms = (
        (lines[term], (sentence.findtext("text", ""), term.attrib))
        for sentence in root.iter("sentence")
        for term in sentence.iter("aspectTerm")
    )
    return parse_each(path, terms, _parse_term)


def _parse_term(text_and_term: tuple[str, dict[str, str]]) -> Iterator[Example]:
    """Yield the example of an aspect term, found in its sentence at or near its stated offset.

    A term that is labelled "conflict" yields nothing, as the baselines of SemEval and MAMS drop
    those.
    """
    text, term = text_and_term
    label = required(term, "polarity")
    if label == "conflict":
        return
    words = required(term, "term")
    stated = int(required(term, "from"))
    nearby = range(stated - MAX_OFFSET_ERROR, stated + MAX_OFFSET_ERROR + 1)
    for start in sorted(nearby, key=lambda offset: abs(offset - stated)):
        if start >= 0 and text[start : start + len(words)].split() == words.split():
            yield Example(text, ((start, start + len(words)),), parse_label(label))
            return
    raise ValueError(f"the term {words!r} is not at offset {stated} of its text")


def _parse_xml(path: Path) -> tuple[Element, dict[Element, int]]:
    """Return the XML tree and each element's line number, which ElementTree's parser forgets."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    lines = {}

    def open_element(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag, attributes)] = parser.CurrentLineNumber

    parser.StartElementHandler = open_element
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(path.read_bytes(), True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{path}, line {error.lineno}: not XML ({cause}). Correct it.") from error
    return builder.close(), lines
