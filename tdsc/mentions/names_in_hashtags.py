"""Finds a name inside a hashtag such as #NeverPeña or #votepeña, but not inside a longer word."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise

from tdsc.mentions.grammar import GRAMMARS
from tdsc.mentions.ordinary_words import has_ordinary_use, is_date_or_verb, is_ordinary
from tdsc.mentions.target_names import fold, slogan_words
from tdsc.mentions.text_language import ENGLISH, UNCLEAR
from tdsc.records import Span

SHORTEST_NAME = 3  # letters of a name that is looked for inside any hashtag
SHORTEST_NAME_IN_A_SLOGAN = 2  # in other languages, which have parties such as PT and PD
SHORTEST_ORDINARY_WORD = 4  # letters of an ordinary word that may be joined to the name
LONGEST_HASHTAG = 80  # characters of a hashtag that is searched

_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "a an the is are has was for with by to of my our your we i im you me all it in on just so "
        "but up him her them now",
    )
)
"""Words that may stand in a slogan but do not make one alone: #harrison is not "Harris on"."""
_LITTLE_WORDS_OF_A_SLOGAN = frozenset(
    {"no", "non", "nao", "nicht", "ni", "contre", "gegen", "sans"}
)
_CAPITALISED_PART = re.compile(r"[^\W\d_][a-zß-ÿ]+|[A-ZÀ-Þ]+(?![a-zß-ÿ])|\d+")
_PREFIX_OF_A_SURNAME = re.compile(r"(?:Ma?c|Fitz|D[aei]|L[ae]|Van|O)$")


class Hashtag:
    """A hashtag, split into words where a capital, a digit or an underscore marks a new one.

    `letters` are its letters and digits, folded to lower case without accents. The `start` and
    `end` that the methods take are offsets in `letters`.
    """

    def __init__(self, written: str) -> None:
        self._written = written
        folded = [
            (offset, letter)
            for offset, character in enumerate(written)
            for letter in fold(character)
            if letter.isalnum()
        ]
        self.letters = "".join(letter for _, letter in folded)
        self._written_offsets = [offset for offset, _ in folded]
        self._word_breaks = [0, *filter(self._starts_word, range(1, len(folded))), len(folded)]

    def candidate_spans(self, name_prefixes: Container[str]) -> Iterator[Span]:
        """Yield each run of letters that is the start of a sought name, except the whole hashtag.

        `name_prefixes` has every prefix of those names. A run need not start or end where a word
        does.
        """
        size = len(self.letters)
        for start in range(size):
            last_end = size if start > 0 else size - 1
            for end in range(start + SHORTEST_NAME_IN_A_SLOGAN, last_end + 1):
                if self.letters[start:end] not in name_prefixes:
                    break
                yield start, end

    def written_span(self, start: int, end: int) -> Span:
        """Convert offsets in `letters` to offsets in the hashtag as it was written."""
        offsets = self._written_offsets
        next_letter = offsets[end] if end < len(offsets) else len(self._written)
        last_letter, _, _ = self._written[offsets[end - 1] : next_letter].partition("_")
        return offsets[start], offsets[end - 1] + len(last_letter)

    def words(self) -> list[str]:
        """Return the hashtag's words, in lower case and without accents."""
        return [self.letters[start:end] for start, end in pairwise(self._word_breaks)]

    def has_name_at(self, start: int, end: int, is_ordinary_word: bool, language: str) -> bool:
        """Return whether these letters stand as a name, and are not just part of a longer word.

        `language` is that of the post. If it is unclear, the rules are those of English, but the
        rest of the hashtag may also be a slogan in any other language.
        """
        if language == UNCLEAR:
            return not any(self._has_ordinary_use(start, end, code) for code in GRAMMARS) and (
                self.has_name_at(start, end, is_ordinary_word, ENGLISH)
                or any(self._is_own_slogan_around(start, end, code) for code in GRAMMARS)
            )
        if end - start < SHORTEST_NAME:
            return language != ENGLISH and self._is_own_slogan_around(start, end, language)
        word_start = max(place for place in self._word_breaks if place <= start)
        word_end = min(place for place in self._word_breaks if place >= end)
        before = self.letters[word_start:start]
        after = self.letters[end:word_end]
        if after == "s" and word_end < len(self.letters):  # a possessive, as in #PeñasPlan
            after = ""
            end = word_end
        if language != ENGLISH and self._is_acronym_before_a_word(start, end):
            after = ""
        if (before or after) and is_ordinary(self.letters[word_start:word_end], language):
            return False
        # Any letters that are joined to the name must spell a slogan, as in #votepeña.
        for joined in filter(None, (before, after)):
            if not is_slogan(_split_into_words(joined, not is_ordinary_word, language), language):
                return False
        return not is_ordinary_word or self._is_ordinary_word_a_name(start, end, language)

    def has_exclusion_at(self, start: int, end: int, language: str) -> bool:
        """Return whether these letters stand as a phrase, and are not there by chance.

        "Ed Bell" is in #EdBellOut and #voteedbell, but not in #CrookedBell.
        """
        for word_start, word_end in pairwise(self._word_breaks):
            word = self.letters[word_start:word_end]
            is_cut = word_start < start < word_end or word_start < end < word_end
            if is_cut and word in slogan_words(language):
                return False
        return self.has_name_at(start, end, False, language)

    def _is_acronym_before_a_word(self, start: int, end: int) -> bool:
        """Return whether these letters end in a capital, and lower case follows: #SPDerneuern."""
        first, past = self.written_span(start, end)
        name, following = self._written[first:past], self._written[past : past + 2]
        return name[0].isupper() and name[-1].isupper() and following.islower()

    def _is_ordinary_word_a_name(self, start: int, end: int, language: str) -> bool:
        """Return whether an ordinary word that stands apart in the hashtag is a name there.

        In English, and for a little word such as "pour", the whole rest must be a slogan. Other
        words count unless their neighbours make a verb of them, as in #JuntosPodemos.
        """
        if language == ENGLISH or self.letters[start:end] in GRAMMARS[language].little_words:
            return self._is_slogan_around(start, end, language)
        return not self._has_ordinary_use(start, end, language)

    def _has_ordinary_use(self, start: int, end: int, language: str) -> bool:
        """Return whether the hashtag's words, read as a sentence, use these letters as no name."""
        name = self.letters[start:end]
        if not is_ordinary(name, language):
            return False
        first, past = self.written_span(start, end)
        before = " ".join(_CAPITALISED_PART.findall(self._written, 0, first))
        after = " ".join(_CAPITALISED_PART.findall(self._written, past))
        return has_ordinary_use(f"{before} ", name, f" {after}", language)

    def _is_own_slogan_around(self, start: int, end: int, language: str) -> bool:
        """Return whether the rest of the hashtag is a slogan with a word that English lacks."""
        sides = self._slogan_words_around(start, end, language) or ()
        own = [word for word in chain(*sides) if word not in slogan_words()]
        # A side of fillers alone is there by chance, as the last letter of #forapto is.
        is_by_chance = any(
            "".join(side).isalpha() and not is_slogan(side, language) for side in sides
        )
        return is_slogan(own, language) and not is_by_chance

    def _is_slogan_around(self, start: int, end: int, language: str) -> bool:
        """Return whether the rest of the hashtag is a slogan around the name, as in #VoteMay.

        It needs a year or a slogan word that is no mere filler, and the name must not read as a
        date or a verb.
        """
        around = self._slogan_words_around(start, end, language)
        if around is None:
            return False
        before, after = around
        words = [*before, *after]
        has_year = any(len(word) == 4 and word.isdigit() for word in words)
        if not (has_year or is_slogan(words, language)):
            return False
        name = self.letters[start:end]
        sentence = " ".join([*before, name, *after])
        name_start = sum(len(word) + 1 for word in before)
        return not is_date_or_verb(sentence, name_start, name_start + len(name))

    def _slogan_words_around(
        self, start: int, end: int, language: str
    ) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        """Return the words before and after a name, if all are numbers or a slogan's words."""
        before = _split_into_words(self.letters[:start], False, language)
        after = _split_into_words(self.letters[end:], False, language)
        return None if before is None or after is None else (before, after)

    def _starts_word(self, place: int) -> bool:
        """Return whether a new word starts at this offset in `letters`.

        A capital after a prefix such as Mc or O starts none.
        """
        previous_offset, offset = self._written_offsets[place - 1 : place + 1]
        previous = self._written[previous_offset]
        letter = self._written[offset]
        if "_" in self._written[previous_offset:offset] or previous.isdigit() != letter.isdigit():
            return True
        # The two offsets are equal where one character is folded to several letters, as ß is.
        if previous_offset == offset or not letter.isupper():
            return False
        following = self._written[offset + 1 : offset + 2]
        is_new_word = previous.islower() or following.islower()
        return is_new_word and not _PREFIX_OF_A_SURNAME.fullmatch(self._word_before(offset))

    def _word_before(self, offset: int) -> str:
        """Return the written text before an offset, back to where its last capitals begin."""
        return re.split("(?<![A-Z])(?=[A-Z])", self._written[:offset])[-1]


def is_slogan(words: Sequence[str] | None, language: str) -> bool:
    """Return whether any word makes a slogan, as "vote" does and a filler like "the" does not."""
    return not _telling_words(language).isdisjoint(words or ())


@cache
def _telling_words(language: str) -> frozenset[str]:
    """Return the words that make a slogan in a language. English ones do so in all."""
    fillers = _FILLERS | (_little_words(language) - _LITTLE_WORDS_OF_A_SLOGAN)
    return slogan_words(language) - fillers


def _little_words(language: str) -> frozenset[str]:
    """Return the words that may stand in a language's slogans, besides those listed for them."""
    return GRAMMARS[language].little_words if language in GRAMMARS else frozenset()


@lru_cache(maxsize=50_000)
def _split_into_words(letters: str, allow_ordinary: bool, language: str) -> tuple[str, ...] | None:
    """Split run-together letters into numbers and slogan words, such as "vote", or return None.

    With `allow_ordinary`, the language's ordinary words count too, unless they are very short.
    """
    if not letters:
        return ()
    for end in range(len(letters), 0, -1):
        word = letters[:end]
        is_listed = word in slogan_words(language) or word in _little_words(language)
        may_be_ordinary = allow_ordinary and end >= SHORTEST_ORDINARY_WORD
        if is_listed or word.isdigit() or (may_be_ordinary and is_ordinary(word, language)):
            rest = _split_into_words(letters[end:], allow_ordinary, language)
            if rest is not None:
                return word, *rest
    return None
