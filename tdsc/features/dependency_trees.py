"""Part-of-speech tags and dependency trees over tdsc's own tokens, from a spaCy pipeline."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tdsc.errors import InputError
from tdsc.features.parse_cache import read_or_compute
from tdsc.features.spacy_pipelines import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PARSER_FILE = "parser.json"
TEXTS_PARSED_AT_ONCE = 64

TAG, HEAD, RELATION, TWIN = range(4)
"""The columns of a tree, [T, 4]. A root is its own head. A token's twin is the first token that
is spelled like it."""


@dataclass(frozen=True)
class Parser:
    """A spaCy pipeline's tagger and parser, with the labels that a model was trained on.

    Tags and relations are numbered from 1. One that training never had is 0. `cache` is a file of
    earlier parses, which are read without the pipeline. It serves training, and is no part of a
    bundle.
    """

    pipeline: str
    version: str
    tags: list[str]
    relations: list[str]
    cache: Path | None = None

    @classmethod
    def named(cls, pipeline: str, cache: Path | None = None) -> Self:
        """Make the parser for a spaCy pipeline, with that pipeline's version and labels.

        With a `cache` file that has these already, the pipeline is not loaded.
        """
        if cache:
            [description] = read_or_compute(
                cache, pipeline, ["labels"], lambda _: [_version_and_labels(pipeline)]
            )
        else:
            description = _version_and_labels(pipeline)
        return cls(pipeline, **description, cache=cache)

    @classmethod
    def of_bundle(cls, folder: Path) -> Self | None:
        """Load the parser that a bundle names. Return None if its model reads no trees."""
        path = folder / PARSER_FILE
        return cls(**json.loads(path.read_bytes())) if path.exists() else None

    def files(self) -> dict[str, bytes]:
        """Return the file that describes this parser in a bundle, by its name."""
        fields = {name: value for name, value in vars(self).items() if name != "cache"}
        return {PARSER_FILE: json.dumps(fields).encode()}

    def require_installed(self) -> None:
        """Fail if the pipeline is not installed, and warn if it is of another version.

        Another version is allowed, or a bundle would not outlive its spaCy release.
        """
        installed = _tagger_and_parser(self.pipeline).meta["version"]
        if installed != self.version:
            warnings.warn(
                f"This model was trained with the spaCy pipeline {self.pipeline} {self.version}, "
                f"but {installed} is installed, so its scores may differ. "
                f"Install version {self.version} to get the same ones.",
                stacklevel=2,
            )

    def trees(self, texts: Sequence[tuple[str, ...]]) -> list[np.ndarray]:
        """Parse texts into dependency trees: each token's tag, head, relation and twin, [T, 4].

        A text is given as its written tokens, each with any space that follows it. It is parsed as
        one sentence, so that all its tokens are connected. A token's twin is the first token in the
        text that is spelled like it.
        """
        distinct = list(dict.fromkeys(texts))
        if self.cache:
            parses = read_or_compute(self.cache, self.pipeline, distinct, self._parse)
        else:
            parses = self._parse(distinct)
        trees = {
            text: np.array(rows, np.int32) for text, rows in zip(distinct, parses, strict=True)
        }
        return [trees[text] for text in texts]

    def _parse(self, texts: list[tuple[str, ...]]) -> list[list[tuple[int, int, int, int]]]:
        """Run the pipeline. Return the tag, head, relation and twin of each token of each text.

        A token's twin is the first token in its text with the same spelling, in any case.
        """
        nlp = _tagger_and_parser(self.pipeline)
        tags = {tag: number for number, tag in enumerate(self.tags, 1)}
        relations = {relation: number for number, relation in enumerate(self.relations, 1)}
        trees = []
        with nlp.memory_zone():
            docs = (_as_one_sentence(nlp, text) for text in texts)
            for doc in nlp.pipe(docs, batch_size=TEXTS_PARSED_AT_ONCE):
                twins: dict[int, int] = {}
                rows = [
                    (
                        tags.get(token.tag_, 0),
                        token.head.i,
                        relations.get(token.dep_, 0),
                        twins.setdefault(token.lower, token.i),
                    )
                    for token in doc
                ]
                trees.append(rows)
        return trees


def _as_one_sentence(nlp: "Language", spellings: tuple[str, ...]) -> "Doc":
    """Make a spaCy document of the given tokens, marked so that it is parsed as one sentence."""
    from spacy.tokens import Doc

    return Doc(
        nlp.vocab,
        words=[word.rstrip(" ") for word in spellings],
        spaces=[word.endswith(" ") for word in spellings],
        sent_starts=[index == 0 for index in range(len(spellings))],
    )


def _version_and_labels(pipeline: str) -> dict[str, Any]:
    """Return an installed pipeline's version, part-of-speech tags and dependency relations."""
    nlp = _tagger_and_parser(pipeline)
    return {
        "version": nlp.meta["version"],
        "tags": list(nlp.get_pipe("tagger").labels),
        "relations": list(nlp.get_pipe("parser").labels),
    }


@cache
def _tagger_and_parser(name: str) -> "Language":
    """Load a spaCy pipeline with only what tagging and parsing need. Fail if it lacks either."""
    nlp = load_pipeline(name, exclude=["senter", "attribute_ruler", "lemmatizer", "ner"])
    if not {"tagger", "parser"} <= set(nlp.pipe_names):
        raise InputError(
            f"{name}: this spaCy pipeline has no tagger and parser. "
            "Set features.parser to one that has both, such as en_core_web_sm."
        )
    return nlp
