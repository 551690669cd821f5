"""Finds a watchlist's names in a text, in any case and with or without accents and spaces."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import accumulate, compress, count, islice, pairwise
from typing import NamedTuple

from tdsc.config.watchlist import Target, Watchlist
from tdsc.errors import InputError
from tdsc.mentions.kinds import kind_of_listed
from tdsc.mentions.names import by_spelling, fold, target_name
from tdsc.mentions.ordinary import is_date_or_verb, is_ordinary
from tdsc.mentions.recognisers import Recogniser
from tdsc.mentions.slogans import LONGEST_HASHTAG, Hashtag
from tdsc.readers.platforms import REPOST_MARK
from tdsc.records import Span, TargetKind
from tdsc.text import EMAIL, HANDLE, LINK, PlainText, find_name, unstyled

_WORD = r"[^\W_](?:[^\W_]|[\u0300-\u036f])*"
_BARE_LINK = r"[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|gov|edu|co\.uk)\b\S*"
_TOKEN = re.compile(
    rf"{LINK}|{EMAIL}|(?<![\w@.-]){_BARE_LINK}"
    rf"|(?P<token>{HANDLE}|#(?:\w|[\u0300-\u036f])+|{_WORD})"
)
_REPOST_MARK = re.compile(REPOST_MARK)
_DASH_OR_SPACE = re.compile(r"[\s\u200b-\u200f\u2060]+|[-\u2010-\u2015_]")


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
        self.targets = {target.name for target in watchlist.targets}
        self._phrases: dict[str, list[_Phrase]] = defaultdict(list)
        for target in watchlist.targets:
            for text in (target.name, *target.aliases):
                self._add(text, target, where, excludes=False)
            for text in target.exclude:
                self._add(text, target, where, excludes=True)
        self._starts = {key[:end] for key in self._phrases for end in range(1, len(key) + 1)}
        self._starts_in_slogans = {start.removeprefix("#") for start in self._starts}
        self._first_words = {
            key[:end]
            for key, phrases in self._phrases.items()
            for end in (len(key), *(place for phrase in phrases for place in phrase.gaps))
        }
        self._first_tokens = lru_cache(maxsize=50_000)(self._first_tokens_of)
        self._in_slogan = lru_cache(maxsize=50_000)(self._phrases_in_slogan)

    def find(self, text: str, entities: Collection[Span]) -> tuple[list[Match], set[Span]]:
        """Matches that do not overlap, the longest winning, and the spans that only look like one.

        The text is plain and unstyled. `entities` are a recogniser's, which decide for an ordinary
        word in lower case.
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

    def may_match(self, given: str) -> bool:
        """False only if the text, as it was given, has no match whatever its entities are."""
        return any(not x.excludes for _, _, x in self._occurrences(unstyled(PlainText(given).text)))

    def aliases_in(self, text: str, matches: list[Match]) -> dict[str, set[str]]:
        """By target, the names that its matches have in them, as "Nora May" also has "May"."""
        aliases = defaultdict(set)
        matched = {at: match for match in matches for at in range(match.start, match.end)}
        for start, end, phrase in self._occurrences(text):
            match = matched.get(start)
            if match and end <= match.end and match.target is phrase.target and not phrase.excludes:
                aliases[match.target.name].add(phrase.text)
        return aliases

    def _add(self, text: str, target: Target, where: str, excludes: bool) -> None:
        plain = unstyled(PlainText(text).text)
        if not (tokens := list(_tokens(plain.split(" ")))):
            raise InputError(f"{where}: {text} is a link or an address, which is never a mention.")
        (_, _, key), gaps = tokens[0], {}
        for (_, end, _), (start, _, letters) in pairwise(tokens):
            gaps[len(key)] = fold(plain[end:start]).strip()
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

        Such a token is a name's first word, an initial, or a hashtag with a name inside.
        """
        return [
            (place, key)
            for place, (start, end, word) in enumerate(_tokens_of(run))
            for key in {word, word.removeprefix("#")}
            if key in self._first_words
            or (len(key) == 1 and key in self._starts and run[end:])
            or (key.startswith("#") and self._in_slogan(run[start:end]))
        ]

    def _phrases_in_slogan(self, written: str) -> list[tuple[int, int, _Phrase]]:
        if len(written) > LONGEST_HASHTAG:
            return []
        tag, found = Hashtag(written), []
        for start, end in tag.spans_in(self._starts_in_slogans):
            key = tag.letters[start:end]
            for phrase in (*self._phrases.get(key, ()), *self._phrases.get(f"#{key}", ())):
                span = tag.as_written(start, end)
                has_case = _has_capitals(written[slice(*span)], phrase.text) or (
                    written.islower() and not phrase.text.isupper()
                )
                may_be_name = has_case or not phrase.is_ordinary
                if phrase.excludes or (may_be_name and tag.names(start, end, phrase.is_ordinary)):
                    found.append((*span, phrase._replace(is_ordinary=False)))
        return found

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
        if key.startswith("#"):
            for first, past, phrase in self._in_slogan(text[start:end]):
                yield start + first, start + past, phrase
        gaps: dict[int, str] = {}
        while key in self._starts:
            for phrase in self._phrases.get(key, ()):
                if _gaps_fit(gaps, phrase.gaps):
                    yield start, end, phrase
            if not (token := next(tokens, None)):
                return
            gaps[len(key)] = fold(text[end : token[0]])
            _, end, letters = token
            key += letters


def can_be_listed(name: str) -> bool:
    """Unlike a link, an address, or a text with a control character or with no letter."""
    return name.isprintable() and bool(re.search(_WORD, PlainText(name).text) and letters_of(name))


def letters_of(name: str) -> str:
    """Two targets cannot have names with the same."""
    return "".join(key for _, _, key in _tokens(unstyled(PlainText(name).text).split(" ")))


def _tokens(runs: list[str], first: int = 0, shift: int = 0) -> Iterator[_Token]:
    """From the run `first` on, which starts at `shift`. No token has a space in it."""
    for number in range(first, len(runs)):
        for start, end, key in _tokens_of(runs[number]):
            yield shift + start, shift + end, key
        shift += len(runs[number]) + 1


@lru_cache(maxsize=50_000)
def _tokens_of(run: str) -> list[_Token]:
    return [(*match.span(), fold(match[0])) for match in _TOKEN.finditer(run) if match["token"]]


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
    looks_like_one = _has_capitals(found, listed) or (start, end) in entities
    return looks_like_one and not is_date_or_verb(text, start, end)


def _has_capitals(found: str, listed: str) -> bool:
    return found.isupper() if listed.isupper() else found[0].isupper()


class Aliases:
    def __init__(self, watchlist: Watchlist, where: str) -> None:
        self.matcher, self._listed = WatchlistMatcher(watchlist, where), by_spelling(watchlist)
        self._types = {target.name: target.type for target in watchlist.targets}

    def kind_of(self, name: str, recogniser: Recogniser) -> TargetKind | None:
        """Return the kind of the listed target that has this name or alias, if one has."""
        listed = self._listed.get(target_name(name))
        return kind_of_listed(listed, self._types[listed], recogniser) if listed else None

    def find(self, text: str, name: str) -> list[Span]:
        if not (listed := self._listed.get(target_name(name))):
            return find_name(text, name)
        plain = PlainText(text)
        matches, _ = self.matcher.find(unstyled(plain.text), ())
        spans = (match[:2] for match in matches if match.target.name == listed)
        found = sorted((plain.given_offset(start), plain.given_offset(end)) for start, end in spans)
        return found or find_name(text, name)

    def target_at(self, text: str, span: Span) -> str | None:
        """The listed target that is named at these offsets, if one is."""
        plain = PlainText(text)
        for match in self.matcher.find(unstyled(plain.text), ())[0]:
            if plain.given_offset(match[0]) < span[1] and span[0] < plain.given_offset(match[1]):
                return match.target.name
        return self._listed.get(target_name(text[slice(*span)]))
