"""Takes names out of a post before a model reads it, so that it cannot favour anyone.

Each mention becomes one placeholder, whatever its length. Only a topic stays readable, since
"cuts" and "wages" carry much of a sentence's meaning.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from tdsc.features.spelling import Speller, word_lists
from tdsc.features.token_table import TokenTable
from tdsc.features.tokens import HANDLE_WORD, NAME, tokenise
from tdsc.records import Example, Span

TOPICS_FILE = "topics.json"
MIN_TOPIC_COUNT = 3
TELLING_SHARE_IN_LOWER_CASE = 0.2, 0.8


class NameHider:
    """A mention is a topic if it is in lower case and all its words are `topic_words`.

    A bundle of format 2 has no `speller`. It hides a slogan whole, and reads a handle as a name.
    """

    def __init__(self, topic_words: Iterable[str], speller: Speller | None = None) -> None:
        self.topic_words, self.speller = frozenset(topic_words), speller

    @classmethod
    def learned_from(cls, corpora: Iterable[Sequence[Example]]) -> Self:
        """Topic words are those that targets mostly have in lower case.

        A corpus is no evidence if nearly all its targets are in lower case, as in Dong's, or if
        nearly none are: then those few are carelessly typed names.
        """
        lower: Counter[str] = Counter()
        capital: Counter[str] = Counter()
        least, most = TELLING_SHARE_IN_LOWER_CASE
        for corpus in corpora:
            mentions = [
                text[start:end]
                for text, spans, *_ in corpus
                for start, end in spans
                if not text[:start].rstrip().endswith(("@", "#"))
            ]
            if least * len(mentions) < sum(map(str.islower, mentions)) < most * len(mentions):
                for mention in mentions:
                    words = filter(str.isalpha, tokenise(mention).words)
                    (lower if mention.islower() else capital).update(words)
        topics = {w for w, count in lower.items() if count >= max(MIN_TOPIC_COUNT, capital[w])}
        return cls(topics.difference(word_lists()["camps"]))

    @classmethod
    def of_bundle(cls, folder: Path) -> Self | None:
        path = folder / TOPICS_FILE
        return (
            cls(json.loads(path.read_bytes()), Speller.of_bundle(folder)) if path.exists() else None
        )

    def files(self) -> dict[str, bytes]:
        topics = {TOPICS_FILE: f"{json.dumps(sorted(self.topic_words))}\n".encode()}
        return topics | (self.speller.files() if self.speller else {})

    def respell(
        self, texts: Sequence[str], spans: Sequence[Sequence[Span]]
    ) -> tuple[Sequence[str], Sequence[Sequence[Span]]]:
        """What `hide` takes: the texts as the model reads them, and the names in the mentions."""
        if not (self.speller and texts):
            return texts, spans
        respelled, names = zip(*map(self.speller.respell, texts, spans), strict=True)
        return respelled, names

    def hide(
        self, table: TokenTable, texts: Sequence[str], spans: Sequence[Sequence[Span]]
    ) -> TokenTable:
        """Handles are hidden too, and names that overlap share a placeholder."""
        firsts, pasts = table.locate(
            [
                [(a, b) for a, b in own if not self.topic_words.issuperset(text[a:b].split())]
                for text, own in zip(texts, spans, strict=True)
            ]
        )
        firsts, pasts = firsts[firsts < pasts], pasts[firsts < pasts]
        size = len(table.entries) + 1
        depths = np.bincount(firsts + 1, minlength=size) - np.bincount(pasts, minlength=size)
        bounds = np.flatnonzero(depths.cumsum() == 0)
        entries = table.entries.copy()
        if self.speller:  # who is spoken to is seldom who is spoken of
            words = table.words
            firsts = firsts[np.array([words[x] != HANDLE_WORD for x in entries[firsts]], bool)]
        else:
            words = [NAME if word == HANDLE_WORD else word for word in table.words]
        entries[firsts] = len(table.words)
        return table._replace(
            words=[*words, NAME],
            spellings=[*table.spellings, NAME],
            entries=entries[bounds[:-1]],
            starts=table.starts[bounds[:-1]],
            ends=table.ends[bounds[1:] - 1],
        )
