"""How the blind models of bundle formats 2 and 3 hide names, which keeps their scores as they are.

They know no kinds of target. Every mention is hidden, unless a list of words makes it a topic.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tdsc.features.hiding import STAND_INS, AllSpans, NameHider, share_a_name, with_hashtags_parted
from tdsc.features.spelling import Speller
from tdsc.features.token_table import TokenTable
from tdsc.features.tokens import HANDLE_WORD, NAME, Tokens, spell_out
from tdsc.records import TargetSpan

TOPICS_FILE = "topics.json"


class WordListHider:
    """A mention is a topic if it is in lower case and all its words are `topic_words`.

    A bundle of format 2 has no `speller`. It hides a slogan whole, and reads a handle as a name.
    """

    def __init__(self, topic_words: Iterable[str], speller: Speller | None = None) -> None:
        self.topic_words, self.speller = frozenset(topic_words), speller
        self.hides_all_names = speller is not None

    def files(self) -> dict[str, bytes]:
        topics = {TOPICS_FILE: f"{json.dumps(sorted(self.topic_words))}\n".encode()}
        return topics | (self.speller.files() if self.speller else {})

    def respell(self, texts: Sequence[str], spans: AllSpans) -> tuple[Sequence[str], AllSpans]:
        if not self.speller:
            return texts, spans
        without_kinds = [[TargetSpan(span.start, span.end) for span in own] for own in spans]
        return NameHider(self.speller).respell(texts, without_kinds)

    def hide(self, table: TokenTable, texts: Sequence[str], spans: AllSpans) -> TokenTable:
        names = [
            [span for span in own if not self._is_topic(text[span.start : span.end])]
            for text, own in zip(texts, spans, strict=True)
        ]
        firsts, pasts = table.locate(names)
        hidden, entries = firsts[firsts < pasts], table.entries.copy()
        if self.speller:  # a handle keeps its own placeholder
            words = table.words
            is_name = [words[entry] != HANDLE_WORD for entry in entries[hidden]]
            hidden = hidden[np.array(is_name, bool)]
        else:
            words = [NAME if word == HANDLE_WORD else word for word in table.words]
        entries[hidden] = len(words)
        return table._replace(
            words=[*words, NAME], spellings=[*table.spellings, NAME], entries=entries
        ).joined(firsts, pasts)

    def spell_out(self, text: str, tokens: Tokens, targets: Mapping[int, str | None]) -> list[str]:
        """Spell the tokens for an encoder. Mentions share a stand-in by their last word."""
        spellings = spell_out(text, tokens)
        if not self.speller:
            return spellings
        surnames: list[str] = []
        for token, (word, start, end) in enumerate(zip(*tokens, strict=True)):
            if word in (NAME, HANDLE_WORD):
                surname = re.sub(r"\W", "", text[start:end].casefold().split()[-1])
                alike = (n for n, other in enumerate(surnames) if share_a_name(surname, other))
                number = next(alike, len(surnames))
                if number == len(surnames):
                    surnames.append(surname)
                sign = "@" if word == HANDLE_WORD else ""
                space = " " if spellings[token].endswith(" ") else ""
                spellings[token] = sign + STAND_INS[NAME][number % len(STAND_INS[NAME])] + space
        return with_hashtags_parted(spellings)

    def _is_topic(self, mention: str) -> bool:
        return self.topic_words.issuperset(mention.split())
