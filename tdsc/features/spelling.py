"""Respells a post for a blind model, and finds the name inside a slogan or an insult.

Every change keeps the text's length, so offsets hold: styled letters become plain, a rare emoji
becomes a common one of its kind, a handle with dots or a server becomes one word, and
#wordsruntogether get capitals, at which tokens part.
"""

import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from math import inf, log
from pathlib import Path
from typing import Self

import yaml

from tdsc.features.tokens import HASHTAG_WORD, LONGEST_WORD
from tdsc.records import TargetSpan
from tdsc.text import HANDLE, unstyled

SPELLING_FILE = "spelling.json"
WORDS_IN_HASHTAGS = 15_000
SHORTEST_NAME, SHORTEST_AFFIX = 3, 4

_HASHTAG = re.compile(r"(?<=#)(?:[a-z]{6,60}|[A-Z]{6,60})(?![A-Za-z])")
_SHORT_WORDS = re.compile(
    "a|i|am|an|as|at|be|by|do|go|he|if|in|is|it|me|my|no|of|on|or|so|to|up|us|we"
)
_RUN_IN_ONE_CASE = re.compile("(?<![A-Z])[a-zà-ö]{6,}|[A-ZÀ-Ö]{6,}(?![a-z])")
_SHORT_ENDINGS = ("out",)
_ANY_HASHTAG = re.compile(r"#\w+")
_HANDLE = re.compile(HANDLE)
_SIGN_IN_A_HANDLE = re.compile(r"@\w*(?:[.@-]\w|[^\0-\x7f])", re.ASCII)
_SKIN_TONES = range(0x1F3FB, 0x1F400)


class Speller:
    """`words` are those into which a hashtag may be split, the most frequent first."""

    def __init__(
        self, slogan_words: list[str], epithets: list[str], emoji: list[str], words: list[str]
    ) -> None:
        self._lists = {"slogan_words": slogan_words, "epithets": epithets, "emoji": emoji}
        self._lists["words"] = words
        self._slogan_words = frozenset(slogan_words)
        self._epithets = re.compile(rf"(?:(?:{'|'.join(epithets)})['’]? +)*", re.IGNORECASE)
        self._costs = {word: log(rank + 10) for rank, word in enumerate(words)}
        self._plain = {ord(x): kind[0] for kind in emoji for x in kind}
        self._plain |= dict.fromkeys(_SKIN_TONES, " ")
        self._split = lru_cache(maxsize=20_000)(self._split_anew)
        self._name_in = lru_cache(maxsize=20_000)(self._name_in_anew)

    def __reduce__(self) -> tuple[type, tuple[list[str], ...]]:
        return type(self), tuple(self._lists.values())

    @classmethod
    def learned_from(cls, counts: Counter[str]) -> Self:
        """`counts` are of the training texts' words, without their names."""
        words = (word for word, count in counts.most_common() if count > 2 and word.isascii())
        words = (
            word for word in words if word.isalpha() and (word[2:] or _SHORT_WORDS.fullmatch(word))
        )
        lists = word_lists()
        return cls(
            lists["slogan_words"], lists["epithets"], lists["emoji"], [*words][:WORDS_IN_HASHTAGS]
        )

    @classmethod
    def of_bundle(cls, folder: Path) -> Self | None:
        path = folder / SPELLING_FILE
        return cls(**json.loads(path.read_bytes())) if path.exists() else None

    def files(self) -> dict[str, bytes]:
        return {SPELLING_FILE: f"{json.dumps(self._lists)}\n".encode()}

    def respell(self, text: str, spans: Sequence[TargetSpan]) -> tuple[str, list[TargetSpan]]:
        """Return the text, and of each mention the part that is the name. A topic stays whole."""
        text = text if text.isascii() else unstyled(text).translate(self._plain)
        if _SIGN_IN_A_HANDLE.search(text):
            text = _HANDLE.sub(lambda x: "@" + re.sub("[^A-Za-z0-9]", "_", x[0][1:]), text)
        given = text
        if "#" in text:
            text = _HASHTAG.sub(lambda tag: self._split(tag[0]), text)
        names = []
        for start, end, kind, target in spans:
            start += given[start] == "#" and end - start > 1
            if kind == "topic":
                names.append(TargetSpan(start, end, kind, target))
                continue
            is_hashtag = given[start - 1 : start] == "#"
            respelled, first, past = self._name_in(given[start:end], is_hashtag)
            if is_hashtag:
                text = text[:start] + respelled + text[end:]
            names.append(TargetSpan(start + first, start + past, kind, target))
        if "#" in text:
            edges = sorted({edge for span in spans for edge in (span.start, span.end)})
            text = _ANY_HASHTAG.sub(lambda tag: self._parted(tag, edges, given), text)
        return text, names

    def _parted(self, tag: re.Match[str], edges: list[int], given: str) -> str:
        """The hashtag, with a new word wherever a mention starts or ends inside it."""
        start, end = tag.start() + 1, tag.end()
        inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        words = HASHTAG_WORD.finditer(tag.string, start, end)
        if not inner or {edge for word in words for edge in word.span()}.issuperset(inner):
            return tag[0]
        parts = (given[first:past] for first, past in pairwise([start, *inner, end]))
        parted = "#" + "".join(map(self._capitalised, parts))
        return parted if len(parted) == len(tag[0]) else tag[0]

    def _capitalised(self, part: str) -> str:
        if part.islower() or part.isupper():
            part = self._split(part.lower()) if len(part) <= 2 * LONGEST_WORD else part
        # Tokens part only at a plain capital.
        return unicodedata.normalize("NFD", part[0])[0].upper() + part[1:]

    def _name_in_anew(self, mention: str, is_hashtag: bool) -> tuple[str, int, int]:
        if not is_hashtag:
            epithets = self._epithets.match(mention)
            first = epithets.end() if epithets else 0
            return mention, first * (first < len(mention)), len(mention)
        mention = _RUN_IN_ONE_CASE.sub(lambda run: self._with_affixes(run[0]), mention)
        words = list(HASHTAG_WORD.finditer(mention))
        own = [x for x in words if x[0].lower() not in self._slogan_words and not x[0].isdigit()]
        return (mention, own[0].start(), own[-1].end()) if own else (mention, 0, len(mention))

    def _with_affixes(self, run: str) -> str:
        """Sets slogan words apart at both ends. The rest is a name, and is not looked up."""
        rest, before, after = run.lower(), "", ""

        def sizes() -> range:
            return range(len(rest) - SHORTEST_NAME, SHORTEST_AFFIX - 1, -1)

        while size := next((n for n in sizes() if rest[:n] in self._slogan_words), 0):
            before, rest = before + rest[:size].title(), rest[size:]
        while size := next(
            (n for n in sizes() if rest[-n:] in self._slogan_words),
            3 * (rest.endswith(_SHORT_ENDINGS) and len(rest) > 2 * SHORTEST_NAME),
        ):
            after, rest = rest[-size:].title() + after, rest[:-size]
        return before + rest.title() + after if before or after else run

    def _split_anew(self, run: str) -> str:
        """The likeliest words by Zipf's law, or the run as it is if no known words make it up."""
        letters = run.lower()
        best = [(0.0, "")]
        for end in range(1, len(letters) + 1):
            best.append(
                min(
                    (cost + self._costs.get(word := letters[start:end], inf), words + word.title())
                    for start, (cost, words) in enumerate(best)
                    if end - start <= LONGEST_WORD
                )
            )
        return best[-1][1] if best[-1][0] < inf and letters not in self._costs else run


@cache
def word_lists() -> dict[str, list[str]]:
    listed = yaml.safe_load((files(__package__) / "spelling.yaml").read_bytes())
    return {name: x.split() if isinstance(x, str) else x for name, x in listed.items()}
