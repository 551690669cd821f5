"""Finds a watchlist's names in a text, in any case and with or without accents and spaces."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import accumulate, compress, count, islice, pairwise
from typing import NamedTuple

from tdsc.config.watchlist import Target, Watchlist
from tdsc.errors import InputError
from tdsc.mentions.names import by_spelling, target_name
from tdsc.mentions.ordinary import is_date_or_verb, is_ordinary
from tdsc.platforms import HANDLE, REPOST_MARK
from tdsc.records import Span
from tdsc.text import EMAIL, LINK, PlainText, find_name

_WORD = r"[^\W_](?:[^\W_]|[\u0300-\u036f])*"
_BARE_LINK = r"[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|gov|edu|co\.uk)\b\S*"
_TOKEN = re.compile(
    rf"{LINK}|{EMAIL}|(?<![\w@.-]){_BARE_LINK}"
    rf"|(?P<token>{HANDLE}|#(?:\w|[\u0300-\u036f])+|{_WORD})"
)
_REPOST_MARK = re.compile(REPOST_MARK)
_DASH_OR_SPACE = re.compile(r"[\s\u200b-\u200f\u2060]+|[-\u2010-\u2015_]")
_PLAIN_LETTERS = str.maketrans("øłđı’‘`´ʼ", "oldi'''''")


class Match(NamedTuple):
    start: int
    end: int
    target: Target


class _Phrase(NamedTuple):
    """`gaps` has what stands between the words, by the number of letters before it."""

    text: str
    target: Target
    gaps: dict[int, str]
    excludes: bool
    is_ordinary: bool


_Token = tuple[int, int, str]
"""Its start, its end, and its letters when folded."""


class WatchlistMatcher:
    def __init__(self, watchlist: Watchlist, where: str = "The watchlist") -> None:
        self._phrases: dict[str, list[_Phrase]] = defaultdict(list)
        for target in watchlist.targets:
            for text in (target.name, *target.aliases):
                self._add(text, target, where, excludes=False)
            for text in target.exclude:
                self._add(text, target, where, excludes=True)
        self._starts = {key[:end] for key in self._phrases for end in range(1, len(key) + 1)}
        self._first_words = {
            key[:end]
            for key, phrases in self._phrases.items()
            for end in (len(key), *(place for phrase in phrases for place in phrase.gaps))
        }
        self._first_tokens = lru_cache(maxsize=50_000)(self._first_tokens_of)

    def find(self, text: str, entities: Collection[Span]) -> tuple[list[Match], set[Span]]:
        """Matches that do not overlap, the longest winning, and the spans that only look like one.

        `entities` are a recogniser's, which decide for an ordinary word in lower case.
        """
        matches, lookalikes = [], set()
        excluded: dict[tuple[str, int], Span] = {}
        for start, end, phrase in self._occurrences(text):
            if phrase.excludes:
                excluded |= {(phrase.target.name, at): (start, end) for at in range(start, end)}
            elif phrase.is_ordinary and not _is_name(text, start, end, phrase.text, entities):
                lookalikes.add((start, end))
            else:
                matches.append(Match(start, end, phrase.target))
        chosen: list[Match] = []
        taken: set[int] = set()
        for match in sorted(matches, key=lambda m: (m.start - m.end, m.start, m.target.name)):
            span = range(match.start, match.end)
            if _is_excluded(match, excluded):
                lookalikes.add((match.start, match.end))
            elif taken.isdisjoint(span):
                taken.update(span)
                chosen.append(match)
        return chosen, lookalikes

    def _add(self, text: str, target: Target, where: str, excludes: bool) -> None:
        plain = PlainText(text).text
        if not (tokens := list(_tokens(plain.split(" ")))):
            raise InputError(f"{where}: {text} is a link or an address, which is never a mention.")
        (_, _, key), gaps = tokens[0], {}
        for (_, end, _), (start, _, letters) in pairwise(tokens):
            gaps[len(key)] = _fold(plain[end:start]).strip()
            key += letters
        # "U.S." is no word, but is also found as "US" and so must be told from "us".
        ordinary = not text.islower() and is_ordinary(key)
        for other in self._phrases[key]:
            if not (excludes or other.excludes) and other.target != target:
                raise InputError(
                    f"{where}: {text} would name both {other.target.name} and {target.name}. "
                    "Give it to one of them."
                )
        self._phrases[key].append(_Phrase(text, target, gaps, excludes, ordinary))

    def _first_tokens_of(self, run: str) -> list[tuple[int, str]]:
        """The tokens of a run between spaces that may begin a name, by their places in it.

        Such a token is a name's first word, or an initial.
        """
        return [
            (place, key)
            for place, (_, end, word) in enumerate(_tokens_of(run))
            for key in {word, word.removeprefix("#")}
            if key in self._first_words or (len(key) == 1 and key in self._starts and run[end:])
        ]

    def _occurrences(self, text: str) -> Iterator[tuple[int, int, _Phrase]]:
        shift = mark.end() if (mark := _REPOST_MARK.match(text)) else 0
        runs = text[shift:].split(" ")
        if not any(firsts := list(map(self._first_tokens, runs))):
            return
        lengths = list(accumulate(map(len, runs), initial=shift))
        for number in compress(count(), firsts):
            for place, key in firsts[number]:
                tokens = islice(_tokens(runs, number, lengths[number] + number), place, None)
                yield from self._phrases_at(text, key, tokens)

    def _phrases_at(
        self, text: str, key: str, tokens: Iterator[_Token]
    ) -> Iterator[tuple[int, int, _Phrase]]:
        """The phrases that begin with the first of the tokens, whose letters are `key`."""
        start, end, _ = next(tokens)
        gaps: dict[int, str] = {}
        while key in self._starts:
            for phrase in self._phrases.get(key, ()):
                if _gaps_fit(gaps, phrase.gaps):
                    yield start, end, phrase
            if not (token := next(tokens, None)):
                return
            gaps[len(key)] = _fold(text[end : token[0]])
            _, end, letters = token
            key += letters


def _tokens(runs: list[str], first: int = 0, shift: int = 0) -> Iterator[_Token]:
    """From the run `first` on, which starts at `shift`. No token has a space in it."""
    for number in range(first, len(runs)):
        for start, end, key in _tokens_of(runs[number]):
            yield shift + start, shift + end, key
        shift += len(runs[number]) + 1


@lru_cache(maxsize=50_000)
def _tokens_of(run: str) -> list[_Token]:
    return [(*match.span(), _fold(match[0])) for match in _TOKEN.finditer(run) if match["token"]]


@lru_cache(maxsize=50_000)
def _fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    letters = letters.replace("_", "") if letters.startswith("#") else letters
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _gaps_fit(found: dict[int, str], listed: dict[int, str]) -> bool:
    """A text may join a name's words. It may part them only as the name does, or as initials."""
    previous = 0
    for place, gap in found.items():
        after_initial = place - previous == 1 and gap.rstrip() == "."
        as_listed = place in listed and (
            not gap or gap.strip() == listed[place] or _DASH_OR_SPACE.fullmatch(gap)
        )
        if not (as_listed or after_initial):
            return False
        previous = place
    return True


def _is_excluded(match: Match, excluded: dict[tuple[str, int], Span]) -> bool:
    """By a phrase that overlaps it, unless that is just a part of it."""
    start, end, target = match
    at_edges = filter(None, (excluded.get((target.name, at)) for at in (start, end - 1)))
    return any(span == (start, end) or span[0] < start or span[1] > end for span in at_edges)


def _is_name(text: str, start: int, end: int, listed: str, entities: Collection[Span]) -> bool:
    found = text[start:end]
    if not found.isalpha():  # a hashtag, or "u.s."
        return True
    has_capitals = found.isupper() if listed.isupper() else found[0].isupper()
    return (has_capitals or (start, end) in entities) and not is_date_or_verb(text, start, end)


class Aliases:
    def __init__(self, watchlist: Watchlist, where: str) -> None:
        self.matcher, self._listed = WatchlistMatcher(watchlist, where), by_spelling(watchlist)

    def find(self, text: str, name: str) -> list[Span]:
        if not (listed := self._listed.get(target_name(name))):
            return find_name(text, name)
        plain = PlainText(text)
        matches, _ = self.matcher.find(plain.text, ())
        spans = (match[:2] for match in matches if match.target.name == listed)
        found = sorted((plain.given_offset(start), plain.given_offset(end)) for start, end in spans)
        return found or find_name(text, name)
