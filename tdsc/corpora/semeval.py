"""SemEval-2014 task 4 (Pontiki et al. 2014) and MAMS (Jiang et al. 2019): aspect terms in XML."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from tdsc.corpora.files import parse_each, required
from tdsc.corpora.labels import parse_label
from tdsc.errors import InputError
from tdsc.records import Example

SLIP = 2
"""Copies of the Laptop file have lost double spaces, which leaves six offsets this far out."""


def read_semeval(path: Path) -> list[Example]:
    root, lines = _parse_xml(path)
    terms = (
        (lines[term], (sentence.findtext("text", ""), term.attrib))
        for sentence in root.iter("sentence")
        for term in sentence.iter("aspectTerm")
    )
    return parse_each(path, terms, _parse)


def _parse(marked: tuple[str, dict[str, str]]) -> Iterator[Example]:
    text, term = marked
    if (label := required(term, "polarity")) == "conflict":  # both papers' baselines drop these
        return
    words, stated = required(term, "term"), int(required(term, "from"))
    for start in sorted(range(stated - SLIP, stated + SLIP + 1), key=lambda at: abs(at - stated)):
        if start >= 0 and text[start : start + len(words)].split() == words.split():
            yield Example(text, ((start, start + len(words)),), parse_label(label))
            return
    raise ValueError(f"the term {words!r} is not at offset {stated} of its text")


def _parse_xml(path: Path) -> tuple[Element, dict[Element, int]]:
    """The tree and each element's line, which ElementTree's own parser forgets."""
    builder, parser, lines = TreeBuilder(), expat.ParserCreate(), {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag, attributes)] = parser.CurrentLineNumber

    parser.StartElementHandler = start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(path.read_bytes(), True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{path}, line {error.lineno}: not XML ({cause}). Mend it.") from error
    return builder.close(), lines
