"""Respells a post for a blind model, and finds the name inside a slogan or an insult.

Every change keeps the text's length, so offsets hold: styled letters become plain, a rare emoji
becomes a common one of its kind, a handle with dots or a server becomes one word, and
#wordsruntogether get capitals, at which the tokeniser splits them.
"""

import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, pairwise
from math import inf, log
from pathlib import Path
from typing import Any, Self

import yaml

from tdsc.features.tokens import HASHTAG_WORD, LONGEST_WORD
from tdsc.records import TargetSpan
from tdsc.text import HANDLE, unstyled

SPELLING_FILE = "spelling.json"

MOST_WORDS_FOR_HASHTAGS = 15_000
FEWEST_USES_OF_A_WORD_FOR_HASHTAGS = 3
FEWEST_LETTERS_IN_A_NAME = 3
FEWEST_LETTERS_IN_A_SLOGAN_WORD = 4
"""In a hashtag of one case, a shorter word is not split from the name, except `_SHORT_ENDING`."""
RESULTS_CACHED = 20_000

_SHORT_ENDING = "out"
_SHORT_WORDS = re.compile(
    "a|i|am|an|as|at|be|by|do|go|he|if|in|is|it|me|my|no|of|on|or|so|to|up|us|we"
)
"""The only words of one or two letters that a hashtag may be split into."""
_HASHTAG_IN_ONE_CASE = re.compile(r"(?<=#)(?:[a-z]{6,60}|[A-Z]{6,60})(?![A-Za-z])")
_RUN_IN_ONE_CASE = re.compile("(?<![A-Z])[a-zà-ö]{6,}|[A-ZÀ-Ö]{6,}(?![a-z])")
_HASHTAG_WORD_WITH_ACCENTS = re.compile(r"\d+|[A-ZÀ-Þ]+(?![a-zß-ÿ])|[^\W\d_][^\W\d_A-ZÀ-Þ]*|#")
"""Keeps "Démission" whole, where the tokeniser's rule, which knows only ASCII, cuts off the D."""
_ANY_HASHTAG = re.compile(r"#\w+")
_HANDLE = re.compile(HANDLE)
_SIGN_IN_A_HANDLE = re.compile(r"@\w*(?:[.@-]\w|[^\0-\x7f])", re.ASCII)
_UMLAUTS_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_SKIN_TONES = range(0x1F3FB, 0x1F400)


class Speller:
    """Normalises a post's spelling, and finds the name in a mention so that only that is hidden.

    It goes by four lists, of which a bundle keeps its own copy. `slogan_words` stand by a name in a
    hashtag, as in #NeverBell, and `epithets` before a name, as in "Crooked Bell". Each string in
    `emoji` is a set of like emoji, all read as the first. `words` are those into which a hashtag
    may be split, the most frequent first.
    """

    def __init__(
        self, slogan_words: list[str], epithets: list[str], emoji: list[str], words: list[str]
    ) -> None:
        self._lists = {
            "slogan_words": slogan_words,
            "epithets": epithets,
            "emoji": emoji,
            "words": words,
        }
        self._slogan_words = frozenset(slogan_words)
        has_accents = not "".join(slogan_words).isascii()
        self._hashtag_word = _HASHTAG_WORD_WITH_ACCENTS if has_accents else HASHTAG_WORD
        self._epithets = re.compile(rf"(?:(?:{'|'.join(epithets)})['’]? +)*", re.IGNORECASE)
        # By Zipf's law, a word's improbability grows with the logarithm of its rank.
        self._word_costs = {word: log(rank + 10) for rank, word in enumerate(words)}
        self._common_emoji = {ord(sign): alike[0] for alike in emoji for sign in alike}
        self._common_emoji |= dict.fromkeys(_SKIN_TONES, " ")
        # To translate a whole text takes several times as long as to find these in it.
        self._maybe_emoji = re.compile(rf"[\U{min(self._common_emoji):08x}-\U0010ffff]+")
        self._cached_split = lru_cache(maxsize=RESULTS_CACHED)(self._split_into_words)
        self._cached_find_name = lru_cache(maxsize=RESULTS_CACHED)(self._find_name)

    def __reduce__(self) -> tuple[type, tuple[list[str], ...]]:
        """Pickle only the lists, as the caches cannot be pickled."""
        return type(self), tuple(self._lists.values())

    @classmethod
    def learned_from(cls, counts: Counter[str], languages: Sequence[str] = ()) -> Self:
        """Make a speller that splits hashtags into the frequent words of the training texts.

        `counts` are of those texts' words, without their names. Its slogan words and epithets are
        those of English and of the `languages`.
        """
        words = [
            word
            for word, count in counts.most_common()
            if count >= FEWEST_USES_OF_A_WORD_FOR_HASHTAGS and _may_be_part_of_a_hashtag(word)
        ]
        lists = word_lists(*languages)
        return cls(
            lists["slogan_words"],
            lists["epithets"],
            lists["emoji"],
            words[:MOST_WORDS_FOR_HASHTAGS],
        )

    @classmethod
    def of_bundle(cls, folder: Path) -> Self | None:
        """Load the speller that is saved in a bundle. Return None if it has none."""
        path = folder / SPELLING_FILE
        return cls(**json.loads(path.read_bytes())) if path.exists() else None

    def files(self) -> dict[str, bytes]:
        """Return the file that saves this speller in a bundle, by its name."""
        return {SPELLING_FILE: f"{json.dumps(self._lists)}\n".encode()}

    def knows_slogans_of(self, languages: Sequence[str]) -> bool:
        """Return whether this speller has the slogan words that the languages add to English."""
        added = set(word_lists(*languages)["slogan_words"]) - set(word_lists()["slogan_words"])
        return added <= self._slogan_words

    def respell_all(
        self, texts: Sequence[str], spans: Sequence[Sequence[TargetSpan]]
    ) -> tuple[Sequence[str], Sequence[Sequence[TargetSpan]]]:
        """Normalise several texts' spelling. Return them, and their mentions narrowed to names."""
        if not texts:
            return texts, spans
        respelled, names = zip(*map(self.respell, texts, spans), strict=True)
        return respelled, names

    def respell(self, text: str, spans: Sequence[TargetSpan]) -> tuple[str, list[TargetSpan]]:
        """Normalise a text's spelling. Return it, and the part of each mention that is the name.

        Styled letters become plain, rare emoji common, and the words of a hashtag get capitals. The
        text keeps its length. A topic stays whole, but for the # before it.
        """
        plain = self._with_plain_characters(text)
        text = plain
        if "#" in text:
            text = _HASHTAG_IN_ONE_CASE.sub(lambda tag: self._cached_split(tag[0]), text)
        names = []
        for start, end, kind, target in spans:
            if plain[start] == "#" and end - start > 1:
                start += 1
            if kind == "topic":
                names.append(TargetSpan(start, end, kind, target))
                continue
            is_hashtag = plain[start - 1 : start] == "#"
            mention, first, past = self._cached_find_name(plain[start:end], is_hashtag)
            if is_hashtag:
                text = text[:start] + mention + text[end:]
            names.append(TargetSpan(start + first, start + past, kind, target))
        if "#" in text:
            edges = sorted({edge for span in spans for edge in (span.start, span.end)})
            text = _ANY_HASHTAG.sub(lambda tag: self._split_at_mentions(tag, edges, plain), text)
        return text, names

    def _with_plain_characters(self, text: str) -> str:
        """Make styled letters plain, rare emoji common, and each handle one ASCII word."""
        if not text.isascii():
            text = self._maybe_emoji.sub(
                lambda signs: signs[0].translate(self._common_emoji), unstyled(text)
            )
        if _SIGN_IN_A_HANDLE.search(text):
            text = _HANDLE.sub(_handle_as_one_word, text)
        return text

    def _split_at_mentions(self, tag: re.Match[str], edges: list[int], plain: str) -> str:
        """Return the hashtag, capitalised so that a word starts at each mention's edge inside it.

        `edges` are the sorted starts and ends of the text's mentions. `plain` is the text before
        any hashtag got capitals.
        """
        start = tag.start() + 1
        end = tag.end()
        inner_edges = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        if not inner_edges:
            return tag[0]
        words = HASHTAG_WORD.finditer(tag.string, start, end)
        word_edges = {edge for word in words for edge in word.span()}
        if word_edges.issuperset(inner_edges):
            return tag[0]
        parts = (plain[first:past] for first, past in pairwise([start, *inner_edges, end]))
        respelled = "#" + "".join(map(self._capitalise_words, parts))
        return respelled if len(respelled) == len(tag[0]) else tag[0]

    def _capitalise_words(self, part: str) -> str:
        """Capitalise a part of a hashtag, and each word in it if it is all lower or upper case."""
        is_in_one_case = part.islower() or part.isupper()
        if is_in_one_case and len(part) <= 2 * LONGEST_WORD:
            part = self._cached_split(part.lower())
        # The tokeniser starts a new word only at a capital with no accent.
        first_letter = unicodedata.normalize("NFD", part[0])[0]
        return first_letter.upper() + part[1:]

    def _find_name(self, mention: str, is_hashtag: bool) -> tuple[str, int, int]:
        """Find the name in a mention. Return the respelled mention, and the name's start and end.

        The name is what follows any epithets, such as "Crooked". In a hashtag it is what lies
        between numbers and slogan words, such as "never", and those words get capitals. If that
        leaves nothing, the name is the whole mention.
        """
        if not is_hashtag:
            epithets = self._epithets.match(mention)
            first = epithets.end() if epithets and epithets.end() < len(mention) else 0
            return mention, first, len(mention)
        mention = _RUN_IN_ONE_CASE.sub(lambda run: self._split_off_slogan_words(run[0]), mention)
        name_words = [
            word
            for word in self._hashtag_word.finditer(mention)
            if word[0].lower() not in self._slogan_words and not word[0].isdigit()
        ]
        if not name_words:
            return mention, 0, len(mention)
        return mention, name_words[0].start(), name_words[-1].end()

    def _split_off_slogan_words(self, run: str) -> str:
        """Capitalise the slogan words at both ends of a run of letters, as in "NeverBellAgain".

        The rest is a name, and is not looked up. A run with no slogan word is returned as it is.
        """
        name = run.lower()
        before = after = ""
        while length := self._leading_slogan_length(name):
            before += name[:length].title()
            name = name[length:]
        while length := self._trailing_slogan_length(name):
            after = name[-length:].title() + after
            name = name[:-length]
        return before + name.title() + after if before or after else run

    def _leading_slogan_length(self, letters: str) -> int:
        """Return the length of the longest slogan word that the letters start with, or 0."""
        for length in _possible_slogan_lengths(letters):
            if letters[:length] in self._slogan_words:
                return length
        return 0

    def _trailing_slogan_length(self, letters: str) -> int:
        """Return the length of the longest slogan word that the letters end with, or 0."""
        for length in _possible_slogan_lengths(letters):
            if letters[-length:] in self._slogan_words:
                return length
        if letters.endswith(_SHORT_ENDING) and len(letters) > 2 * FEWEST_LETTERS_IN_A_NAME:
            return len(_SHORT_ENDING)
        return 0

    def _split_into_words(self, run: str) -> str:
        """Capitalise the likeliest words that make up a run of letters: "sotired" is "SoTired".

        The run is returned as it is if it is one known word, or if no known words make it up.
        """
        letters = run.lower()
        best = [(0.0, "")]  # for each number of letters, the lowest cost and the words that have it
        for end in range(1, len(letters) + 1):
            candidates = []
            for start in range(max(end - LONGEST_WORD, 0), end):
                cost, words = best[start]
                word = letters[start:end]
                candidates.append((cost + self._word_costs.get(word, inf), words + word.title()))
            best.append(min(candidates))
        cost, words = best[-1]
        return words if cost < inf and letters not in self._word_costs else run


@cache
def word_lists(*languages: str) -> dict[str, list[str]]:
    """Return the package's lists of slogan words, epithets, political camps and emoji, by name.

    They are the English ones, with the words of the `languages` added, by their two-letter codes.
    """
    english = dict(_spelling_file())
    others = english.pop("other_languages")
    lists = {
        name: entries.split() if isinstance(entries, str) else entries
        for name, entries in english.items()
    }
    for language in languages:
        for name, words in others.get(language, {}).items():
            spellings = chain.from_iterable(map(_as_people_type, words.split()))
            lists[name] = list(dict.fromkeys([*lists[name], *spellings]))
    return lists


@cache
def _spelling_file() -> dict[str, Any]:
    return yaml.safe_load((files(__package__) / "spelling.yaml").read_bytes())


def _as_people_type(word: str) -> list[str]:
    """Return a word with its accents, without them, and with German umlauts spelled out."""
    letters = unicodedata.normalize("NFD", word.replace("ß", "ss"))
    without_accents = "".join(filter(str.isascii, letters))
    return [word, without_accents, word.translate(_UMLAUTS_SPELLED_OUT)]


def _may_be_part_of_a_hashtag(word: str) -> bool:
    """Return whether hashtags may be split into this word.

    It must have only ASCII letters, and at least three unless it is a common word such as "of".
    """
    if not (word.isascii() and word.isalpha()):
        return False
    return len(word) > 2 or bool(_SHORT_WORDS.fullmatch(word))


def _handle_as_one_word(handle: re.Match[str]) -> str:
    """Return the handle with an underscore for each character that is no ASCII letter or digit."""
    return "@" + re.sub("[^A-Za-z0-9]", "_", handle[0][1:])


def _possible_slogan_lengths(letters: str) -> range:
    """Return the lengths to try for a word like "never" that is joined to a name, longest first.

    Each leaves enough of the letters for the name.
    """
    longest = len(letters) - FEWEST_LETTERS_IN_A_NAME
    return range(longest, FEWEST_LETTERS_IN_A_SLOGAN_WORD - 1, -1)
