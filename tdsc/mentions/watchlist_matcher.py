"""Finds a watchlist's names in a text, in any case and with or without accents and spaces.

A phrase is a target's name, an alias or an `exclude` entry. It is looked up by its key, which is
its tokens run together, in lower case and without accents. For speed, a text is split at its spaces
into runs, and what each distinct run can start is worked out only once.

Some matches hold only in some languages, as a German genitive does. A text's language is detected
only when it has such a match.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import accumulate, chain, compress, count, islice, pairwise
from typing import NamedTuple

from tdsc.config.watchlist import Target, Watchlist
from tdsc.errors import InputError
from tdsc.mentions.inflections import other_forms
from tdsc.mentions.names_in_hashtags import LONGEST_HASHTAG, Hashtag
from tdsc.mentions.ordinary_words import has_capitals_of, is_used_as_name, languages_where_ordinary
from tdsc.mentions.target_names import fold
from tdsc.mentions.text_language import ANY_LANGUAGE, language_of_text
from tdsc.readers.platforms.registry import REPOST_MARK
from tdsc.records import Span
from tdsc.text import EMAIL, HANDLE, LINK, PlainText, unstyled

_WORD = r"[^\W_ʼ](?:[^\W_ʼ]|[\u0300-\u036f])*"  # Unicode has that apostrophe as a letter
_BARE_LINK = r"[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|gov|edu|co\.uk)\b\S*"
_TOKEN = re.compile(
    rf"{LINK}|{EMAIL}|(?<![\w@.-]){_BARE_LINK}"
    rf"|(?P<token>{HANDLE}|#(?:\w|[\u0300-\u036f])+|{_WORD})"
)
_REPOST_MARK = re.compile(REPOST_MARK)
_DASH_OR_SPACE = re.compile(r"[\s\u200b-\u200f\u2060]+|[-\u2010-\u2015_]")
_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029\u2014\u2015]")
"""A line break or a long dash, either of which more often ends a clause than splits a name."""


class Match(NamedTuple):
    """A span of a text that names a listed target."""

    start: int
    end: int
    target: Target


class _Phrase(NamedTuple):
    """A string to look for in texts: a watchlist target's name, an alias or an `exclude` entry.

    - `text` is the phrase as it is listed.
    - `gaps` has what stands between two of its tokens, by the number of key letters before that.
    - `excludes` is true for an `exclude` entry.
    - `ordinary_in` are the languages in which it is an ordinary word, like May, though it is listed
      with a capital.
    - `languages` are those in which it counts: all, unless it is an inflected form of `text`.
    """

    text: str
    target: Target
    gaps: dict[int, str]
    excludes: bool
    ordinary_in: frozenset[str]
    languages: frozenset[str] = ANY_LANGUAGE


_Token = tuple[int, int, str]
"""The start, the end and the folded letters of a word, a hashtag or a handle."""


class WatchlistMatcher:
    """Finds the targets of one watchlist in texts. `targets` is the set of their names.

    `where` names the watchlist in error messages.
    """

    def __init__(self, watchlist: Watchlist, where: str = "The watchlist") -> None:
        self.targets = {target.name for target in watchlist.targets}
        self._phrases: dict[str, list[_Phrase]] = defaultdict(list)
        for target in watchlist.targets:
            for text in (target.name, *target.aliases):
                self._add_phrase(text, target, where, excludes=False)
            for text in target.exclude:
                self._add_phrase(text, target, where, excludes=True)
        self._add_other_forms()
        self._prefixes = {key[:end] for key in self._phrases for end in range(1, len(key) + 1)}
        self._prefixes_without_hash = {prefix.removeprefix("#") for prefix in self._prefixes}
        self._whole_word_prefixes = {
            key[:end]
            for key, phrases in self._phrases.items()
            for end in (len(key), *(place for phrase in phrases for place in phrase.gaps))
        }
        self._cached_opening_tokens = lru_cache(maxsize=50_000)(self._opening_tokens)
        self._cached_phrases_in_hashtag = lru_cache(maxsize=50_000)(self._phrases_in_hashtag)

    def find(self, text: str, entities: Collection[Span]) -> tuple[list[Match], set[Span]]:
        """Return the mentions of listed targets in a text, and the spans that only look like one.

        Of two matches that overlap, the longer wins, unless it spans a line break and the other is
        another target's. A lookalike is a match that the target's `exclude` list rules out, or an
        ordinary word that is not used as a name. `entities` are a recogniser's spans, which decide
        that for a word in lower case. The text must have its HTML entities decoded and its styled
        letters made plain (see tdsc/text.py).
        """
        candidates: list[Match] = []
        broken: list[Match] = []
        lookalikes = set()
        excluded: dict[tuple[str, int], Span] = {}
        for start, end, phrase in self._occurrences(text):
            if phrase.excludes:
                if not _spans_a_break(text, start, end, phrase):
                    for offset in range(start, end):
                        excluded[phrase.target.name, offset] = start, end
            elif phrase.ordinary_in and _is_ordinary_here(text, start, end, phrase, entities):
                lookalikes.add((start, end))
            else:
                found = broken if _spans_a_break(text, start, end, phrase) else candidates
                found.append(Match(start, end, phrase.target))
        if broken:
            candidates += _hiding_no_other_target(broken, candidates)
        matches: list[Match] = []
        taken: set[int] = set()
        for match in sorted(candidates, key=_longest_first):
            offsets = range(match.start, match.end)
            if _is_excluded(match, excluded):
                lookalikes.add((match.start, match.end))
            elif taken.isdisjoint(offsets):
                taken.update(offsets)
                matches.append(match)
        return matches, lookalikes

    def may_match(self, given: str) -> bool:
        """Return whether a raw text could mention a listed target. This needs no recogniser.

        False is certain: the text has no match, whatever its entities are.
        """
        text = unstyled(PlainText(given).text)
        return any(not phrase.excludes for _, _, phrase in self._occurrences(text))

    def aliases_in(self, text: str, matches: list[Match]) -> dict[str, set[str]]:
        """Return, for each matched target, the listed names that occur inside its matches.

        A match of "Nora May" thus also counts for the alias "May".
        """
        aliases = defaultdict(set)
        match_at = {offset: match for match in matches for offset in range(match.start, match.end)}
        for start, end, phrase in self._occurrences(text):
            match = match_at.get(start)
            if match and end <= match.end and match.target is phrase.target and not phrase.excludes:
                aliases[match.target.name].add(phrase.text)
        return aliases

    def _add_phrase(self, text: str, target: Target, where: str, excludes: bool) -> None:
        """Index a target's name, alias or `exclude` entry by its lower-case letters run together.

        Raise InputError if it is a link, or would name two targets.
        """
        key, phrase = _indexed(text, target, excludes)
        if not key:
            raise InputError(
                f"{where}: {text} is a link or an e-mail address, and those never count as "
                "mentions. Remove it."
            )
        for other in self._phrases[key]:
            if not (excludes or other.excludes) and other.target != target:
                raise InputError(
                    f"{where}: {text} would name both {other.target.name} and {target.name}. "
                    "Give it to one of them."
                )
        self._phrases[key].append(phrase)

    def _add_other_forms(self) -> None:
        """Index the inflected forms of the listed phrases, such as "Merkels" and "Grünen".

        A form is left out if it is listed itself, or if it would name two targets.
        """
        forms: dict[str, dict[tuple[str, bool], _Phrase]] = defaultdict(dict)
        for listed in chain.from_iterable(self._phrases.values()):
            for written, languages in other_forms(listed.text, listed.target):
                key, form = _indexed(written, listed.target, listed.excludes)
                same = forms[key].get((listed.target.name, listed.excludes))
                forms[key][listed.target.name, listed.excludes] = form._replace(
                    text=listed.text, languages=languages | same.languages if same else languages
                )
        for key, by_target in forms.items():
            rivals = [*self._phrases.get(key, ()), *by_target.values()]
            is_shared = sum(not rival.excludes for rival in rivals) > 1
            for form in by_target.values():
                if form.excludes or not is_shared:
                    self._phrases[key].append(form)

    def _opening_tokens(self, run: str) -> list[tuple[int, str]]:
        """Find the tokens, in a string with no space, at which a watchlist's phrase may start.

        Return the index and the lower-case letters of each. Such a token is the first word of a
        name, alias or `exclude` entry, an initial, or a hashtag with one of those inside.
        """
        return [
            (index, key)
            for index, (start, end, letters) in enumerate(_tokens_of_run(run))
            for key in {letters, letters.removeprefix("#")}
            if key in self._whole_word_prefixes
            or (len(key) == 1 and key in self._prefixes and end < len(run))
            or (key.startswith("#") and self._cached_phrases_in_hashtag(run[start:end]))
        ]

    def _phrases_in_hashtag(self, written: str) -> list[tuple[int, int, _Phrase]]:
        """Find the listed names, aliases and exclusions that are a part of this hashtag.

        Return the start, end and phrase of each. Whether an ordinary word, such as May, is a name
        is settled here, and shows in the `languages` of the phrase that comes back.
        """
        if len(written) > LONGEST_HASHTAG:
            return []
        hashtag = Hashtag(written)
        found = []
        for start, end in hashtag.candidate_spans(self._prefixes_without_hash):
            key = hashtag.letters[start:end]
            for phrase in (*self._phrases.get(key, ()), *self._phrases.get(f"#{key}", ())):
                span = hashtag.written_span(start, end)
                case_fits = has_capitals_of(written[slice(*span)], phrase.text) or (
                    written.islower() and not phrase.text.isupper()
                )
                languages = frozenset(
                    language
                    for language in phrase.languages
                    if _is_in_hashtag(phrase, hashtag, (start, end), case_fits, language)
                )
                if languages:
                    found.append(
                        (*span, phrase._replace(ordinary_in=frozenset(), languages=languages))
                    )
        return found

    def _occurrences(self, text: str) -> Iterator[tuple[int, int, _Phrase]]:
        """Yield the start, end and phrase of every listed name, alias and exclusion in the text.

        They may overlap. The "RT @name:" that opens a repost is skipped.
        """
        repost_mark = _REPOST_MARK.match(text)
        skipped = repost_mark.end() if repost_mark else 0
        runs = text[skipped:].split(" ")
        openings = list(map(self._cached_opening_tokens, runs))
        if not any(openings):
            return
        lengths_before = list(accumulate(map(len, runs), initial=skipped))
        for run_index in compress(count(), openings):
            run_start = lengths_before[run_index] + run_index  # a space follows each earlier run
            for token_index, key in openings[run_index]:
                tokens = islice(_tokens(runs, run_index, run_start), token_index, None)
                for start, end, phrase in self._phrases_at(text, key, tokens):
                    languages = phrase.languages
                    if len(languages) == len(ANY_LANGUAGE) or language_of_text(text) in languages:
                        yield start, end, phrase

    def _phrases_at(
        self, text: str, key: str, tokens: Iterator[_Token]
    ) -> Iterator[tuple[int, int, _Phrase]]:
        """Yield each listed name, alias or exclusion that starts in the first of the text's tokens.

        Each comes as its start, end and phrase. `key` is that token's letters, in lower case and
        without accents.
        """
        start, end, _ = next(tokens)
        if key.startswith("#"):
            for inner_start, inner_end, phrase in self._cached_phrases_in_hashtag(text[start:end]):
                yield start + inner_start, start + inner_end, phrase
        gaps: dict[int, str] = {}
        while key in self._prefixes:
            for phrase in self._phrases.get(key, ()):
                if _gaps_fit(gaps, phrase.gaps):
                    yield start, end, phrase
            token = next(tokens, None)
            if token is None:
                return
            next_start, next_end, letters = token
            gaps[len(key)] = fold(text[end:next_start])
            end = next_end
            # Any word of a name may be written as a hashtag, as in "Tom #May".
            key += letters if key + letters in self._prefixes else letters.removeprefix("#")


def can_be_listed(name: str) -> bool:
    """Return whether a watchlist would accept this name.

    It refuses a link, an e-mail address, and a name with a control character or with no letter.
    """
    return name.isprintable() and bool(re.search(_WORD, PlainText(name).text) and key_of(name))


def key_of(name: str) -> str:
    """Return the key by which a name is matched: its words joined, in lower case, with no accents.

    No two targets may share a key.
    """
    runs = unstyled(PlainText(name).text).split(" ")
    return "".join(letters for _, _, letters in _tokens(runs))


def _indexed(text: str, target: Target, excludes: bool) -> tuple[str, _Phrase]:
    """Return the key and the phrase for one of a target's names. A link has an empty key."""
    plain = unstyled(PlainText(text).text)
    tokens = list(_tokens(plain.split(" ")))
    words = [letters for _, _, letters in tokens]
    gaps = {
        place: fold(plain[end:start]).strip()
        for place, ((_, end, _), (start, _, _)) in zip(
            accumulate(map(len, words)), pairwise(tokens), strict=False
        )
    }
    # "U.S." is no word, but is also found as "US" and so must be told from "us".
    ordinary_in = frozenset() if text.islower() else languages_where_ordinary(words)
    return "".join(words), _Phrase(text, target, gaps, excludes, ordinary_in)


def _tokens(runs: list[str], first_run: int = 0, offset: int = 0) -> Iterator[_Token]:
    """Yield the tokens of a text that was split at its spaces into `runs`.

    Start with the run at the index `first_run`, which is at `offset` in the text.
    """
    for index in range(first_run, len(runs)):
        for start, end, letters in _tokens_of_run(runs[index]):
            yield offset + start, offset + end, letters
        offset += len(runs[index]) + 1


@lru_cache(maxsize=50_000)
def _tokens_of_run(run: str) -> list[_Token]:
    """Return the words, hashtags and handles in a run between spaces, but none inside a link."""
    if run.isascii() and run.isalnum():  # most are, and the pattern is slow
        return [(0, len(run), run.lower())]
    return [(*match.span(), fold(match[0])) for match in _TOKEN.finditer(run) if match["token"]]


def _gaps_fit(found: dict[int, str], listed: dict[int, str]) -> bool:
    """Return whether a text breaks a name's letters into words only where the listed name allows.

    A text may join the name's words. It may separate them only where the listed name does, or by a
    dot after an initial. `found` is for the text and `listed` for the name: each maps the number of
    letters before a break to the characters that stand in it.
    """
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


def _spans_a_break(text: str, start: int, end: int, phrase: _Phrase) -> bool:
    """Return whether a phrase is here split by a line break or a long dash that is not its own."""
    return any(sign not in phrase.text for sign in _BREAK.findall(text, start, end))


def _hiding_no_other_target(broken: list[Match], whole: list[Match]) -> list[Match]:
    """Return the matches across a line break that overlap no `whole` match of another target.

    If one line ends in "Tom" and the next starts with "May lied", Tom May is not meant.
    """
    targets_at = defaultdict(set)
    for start, end, target in whole:
        for offset in range(start, end):
            targets_at[offset].add(target.name)
    return [
        match
        for match in broken
        if all(targets_at[offset] <= {match.target.name} for offset in range(*match[:2]))
    ]


def _longest_first(match: Match) -> tuple[int, int, str]:
    """Return a key that sorts longer matches first, and equally long ones from left to right."""
    return match.start - match.end, match.start, match.target.name


def _is_excluded(match: Match, excluded: dict[tuple[str, int], Span]) -> bool:
    """Return whether one of the target's `exclude` phrases overlaps the match, and so cancels it.

    A shorter phrase that lies inside the match does not. `excluded` has the span of each `exclude`
    phrase in the text, by the target's name and each offset in the span.
    """
    start, end, target = match
    for edge in (start, end - 1):
        span = excluded.get((target.name, edge))
        if span and (span == (start, end) or span[0] < start or span[1] > end):
            return True
    return False


def _is_ordinary_here(
    text: str, start: int, end: int, phrase: _Phrase, entities: Collection[Span]
) -> bool:
    """Return whether a match is an ordinary word of the text's own language, and no name."""
    no_name_in = [
        language
        for language in phrase.ordinary_in
        if not is_used_as_name(text, (start, end), phrase.text, entities, language)
    ]
    return bool(no_name_in) and language_of_text(text) in no_name_in


def _is_in_hashtag(
    phrase: _Phrase, hashtag: Hashtag, span: Span, case_fits: bool, language: str
) -> bool:
    """Return whether a phrase whose letters are at this span of a hashtag is meant there."""
    if phrase.excludes:
        return hashtag.has_exclusion_at(*span, language)
    is_ordinary = language in phrase.ordinary_in
    return (case_fits or not is_ordinary) and hashtag.has_name_at(*span, is_ordinary, language)
