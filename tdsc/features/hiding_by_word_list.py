"""How the blind models of bundle formats 2 and 3 hide names, which keeps their scores as they are.

They know no kinds of target. Every mention is hidden, unless a list of words makes it a topic.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tdsc.features.hiding import STAND_INS, SpansByText, share_a_name, with_spaces_in_hashtags
from tdsc.features.spelling import Speller
from tdsc.features.token_table import TokenTable
from tdsc.features.tokens import HANDLE_WORD, NAME, Tokens, spell_out
from tdsc.records import TargetSpan

TOPICS_FILE = "topics.json"


class WordListHider:
    """Hides names as older bundles do: every mention is hidden unless it is a topic.

    A topic is a mention in lower case that has only `topic_words`. A bundle of format 2 has no
    `speller`. It hides the whole of a slogan such as #NeverBell, and reads a handle as a name.
    """

    def __init__(self, topic_words: Iterable[str], speller: Speller | None = None) -> None:
        self.topic_words = frozenset(topic_words)
        self.speller = speller
        self.hides_all_names = speller is not None

    def files(self) -> dict[str, bytes]:
        """Return the files that save this hider in a bundle, by name."""
        topics = {TOPICS_FILE: f"{json.dumps(sorted(self.topic_words))}\n".encode()}
        return topics | (self.speller.files() if self.speller else {})

    def respell(
        self, texts: Sequence[str], spans: SpansByText
    ) -> tuple[Sequence[str], SpansByText]:
        """Normalise the texts' spelling, and narrow every mention, even a topic, to its name.

        Without a speller, both stay as they are.
        """
        if not self.speller:
            return texts, spans
        without_kinds = [
            [TargetSpan(span.start, span.end) for span in of_text] for of_text in spans
        ]
        return self.speller.respell_all(texts, without_kinds)

    def hide(self, table: TokenTable, texts: Sequence[str], spans: SpansByText) -> TokenTable:
        """Replace each mention by one placeholder token, unless all its words are topic words."""
        names = [
            [span for span in of_text if not self._is_topic(text[span.start : span.end])]
            for text, of_text in zip(texts, spans, strict=True)
        ]
        firsts, pasts = table.locate(names)
        to_hide = firsts[firsts < pasts]
        entries = table.entries.copy()
        if self.speller:  # a handle keeps its own placeholder
            words = table.words
            is_name = [words[entry] != HANDLE_WORD for entry in entries[to_hide]]
            to_hide = to_hide[np.array(is_name, bool)]
        else:
            words = [NAME if word == HANDLE_WORD else word for word in table.words]
        entries[to_hide] = len(words)
        with_placeholders = table._replace(
            words=[*words, NAME], spellings=[*table.spellings, NAME], entries=entries
        )
        return with_placeholders.joined(firsts, pasts)

    def spell_out(self, text: str, tokens: Tokens, targets: Mapping[int, str | None]) -> list[str]:
        """Return the tokens as text for an encoder, with a name like Smith for each placeholder.

        Mentions with the same last word get the same name. Without a speller the placeholders stay,
        and the encoder reads its mask token for them.
        """
        spellings = spell_out(text, tokens)
        if not self.speller:
            return spellings
        surnames: list[str] = []
        for token, (word, start, end) in enumerate(zip(*tokens, strict=True)):
            if word in (NAME, HANDLE_WORD):
                number = _find_or_add_surname(surnames, text[start:end])
                stand_in = STAND_INS[NAME][number % len(STAND_INS[NAME])]
                sign = "@" if word == HANDLE_WORD else ""
                space = " " if spellings[token].endswith(" ") else ""
                spellings[token] = sign + stand_in + space
        return with_spaces_in_hashtags(spellings)

    def _is_topic(self, mention: str) -> bool:
        """Return whether every word of the mention is a listed topic word, in that very case."""
        return self.topic_words.issuperset(mention.split())


def _find_or_add_surname(surnames: list[str], mention: str) -> int:
    """Return the index of a mention's last word in a post's surnames, adding it if it is new."""
    surname = re.sub(r"\W", "", mention.casefold().split()[-1])
    for number, other in enumerate(surnames):
        if share_a_name(surname, other):
            return number
    surnames.append(surname)
    return len(surnames) - 1
