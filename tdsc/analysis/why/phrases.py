"""Lists the phrases that several texts share, and which texts have each.

A phrase is a run of up to `LONGEST_PHRASE` words with no punctuation between them. It neither
starts nor ends with a function word, unless that is a negation at its start, or has a capital in
the middle of a sentence, as in "First Lady".
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from tdsc.analysis.why.function_words import is_function_word, is_negation
from tdsc.analysis.why.words import BREAK, MENTION, is_word, joined, stem_of
from tdsc.mentions.target_names import PARTICLES

LONGEST_PHRASE = 5
SHORTEST_WORD_ALONE = 3
SHORTEST_LONG_WORD = 7
"""A common word that is shorter is mostly a filler that the list of function words lacks."""
LEAST_WORDS_OF_A_COPY = 8
"""Two authors hardly write so many words alike unless they copy."""


class Phrases:
    """The phrases of some texts. `in_text[text, phrase]` is 1 where a text has a phrase.

    `texts` are lists of words, and `languages` has the one or more that each may be in. A word for
    which `is_left_out` is true is in no phrase. A phrase must occur `least_uses` times.

    `lengths` has each phrase's number of words, but a compound with a hyphen is not `is_one_word`.
    A phrase `is_title` if it is mostly among the capitalised words before a mention, as "Speaker"
    and "Justice Ruth Bader" are.
    """

    def __init__(
        self,
        texts: Sequence[list[str]],
        languages: Sequence[tuple[str, ...]],
        is_left_out: Callable[[str], bool],
        least_uses: int,
    ) -> None:
        written = pa.array(chain.from_iterable([*text, BREAK] for text in texts), pa.string())
        encoded = written.dictionary_encode()
        # Each array named `..._at` has an entry for each word of all the texts, end to end.
        self._spellings: list[str] = encoded.dictionary.to_pylist()
        self._spelling_at = encoded.indices.to_numpy()
        self._text_at = np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts])
        lowered = pa.array([word.lower() for word in self._spellings]).dictionary_encode()
        self._words: list[str] = lowered.dictionary.to_pylist()
        self._word_at = lowered.indices.to_numpy()[self._spelling_at].astype(np.int64)
        self._is_usable_at = self._where(lambda word: is_word(word) and not is_left_out(word))
        self._has_meaning_at, can_start_at, can_end_at = self._roles(languages)
        is_in_title_at = self._in_titles()

        starts, phrases = [], []
        lengths: list[int] = []
        for length, (positions, runs) in enumerate(self._repeated_runs(least_uses), 1):
            ends = positions + length - 1
            is_phrase = can_start_at[positions] & can_end_at[ends]
            is_phrase &= is_in_title_at[positions] | ~is_in_title_at[ends]  # not "wish President"
            is_phrase &= np.any([self._has_meaning_at[positions + n] for n in range(length)], 0)
            distinct, numbers = np.unique(runs[is_phrase], return_inverse=True)
            starts.append(positions[is_phrase])
            phrases.append(numbers + len(lengths))
            lengths += [length] * len(distinct)
        self.lengths = np.array(lengths, int)
        self._starts, self._phrase_of_start = np.concatenate(starts), np.concatenate(phrases)
        uses = (np.ones(len(self._starts)), (self._text_at[self._starts], self._phrase_of_start))
        self.in_text = csr_array(uses, shape=(len(texts), len(lengths))).sign()
        self._one_start = np.zeros(len(lengths), int)
        self._one_start[self._phrase_of_start] = self._starts
        has_hyphen = self._where(lambda word: "-" in word)[self._one_start]
        self.is_one_word = (self.lengths == 1) & ~has_hyphen
        is_short = self._where(lambda word: len(word) < SHORTEST_LONG_WORD)[self._one_start]
        self.is_short_word = self.is_one_word & is_short
        count = partial(np.bincount, self._phrase_of_start, minlength=len(lengths))
        self.is_title = count(is_in_title_at[self._starts]) > count() / 2

    def stems(self, phrase: int) -> set[str]:
        """Return the stems of the phrase's words, without those of its function words."""
        positions = self._one_start[phrase] + np.arange(self.lengths[phrase])
        meaningful = positions[self._has_meaning_at[positions]]
        return {stem_of(self._words[word]) for word in self._word_at[meaningful]}

    def texts_with_stem(self, stem: str) -> np.ndarray:
        """Return the numbers of the texts that have a word with this stem."""
        return np.unique(self._text_at[self._where(lambda word: stem_of(word) == stem)])

    def share_of_copies(self, texts: np.ndarray) -> float:
        """Return the largest share of these texts that have one same long run of words."""
        starts, ends = self._text_at.searchsorted([texts, texts + 1])
        runs = Counter[tuple[int, ...]]()
        for start, end in zip(starts, ends, strict=True):
            words = self._word_at[start:end][self._is_usable_at[start:end]].tolist()
            runs.update(set(zip(*(words[n:] for n in range(LEAST_WORDS_OF_A_COPY)), strict=False)))
        return max(runs.values(), default=0) / len(texts)

    def written(self, phrase: int) -> str:
        """Return the phrase as it is most often written.

        A capital that it has only because it starts a sentence is taken away.
        """
        starts = self._starts[self._phrase_of_start == phrase]
        within_sentences = starts[self._is_usable_at[starts - 1]]
        chosen = within_sentences if len(within_sentences) else starts
        spellings = self._spelling_at[chosen[:, None] + np.arange(self.lengths[phrase])]
        [(usual, _)] = Counter(map(tuple, spellings.tolist())).most_common(1)
        first, *others = (self._spellings[spelling] for spelling in usual)
        starts_a_name = bool(others) and others[0].istitle()
        if not (len(within_sentences) or starts_a_name) and first.istitle():
            first = first.lower() if first.lower() in self._spellings else first
        return joined([first, *others])

    def _in_titles(self) -> np.ndarray:
        """Return for each position whether only capitalised words lead from it to a mention.

        A word that nearly always starts the sentence there is no title, as in "Congrats Biden".
        """
        has_capital = np.array([word[0].isupper() for word in self._spellings], bool)
        has_capital_at = has_capital[self._spelling_at]
        leads_to_mention = is_mention = self._where(MENTION.__eq__)
        for _ in range(LONGEST_PHRASE):
            leads_to_mention = is_mention | (has_capital_at & np.roll(leads_to_mention, -1))
        in_titles = partial(np.bincount, self._spelling_at, minlength=len(self._spellings))
        is_within_sentence = leads_to_mention & np.roll(self._is_usable_at, 1)
        is_a_title = in_titles(is_within_sentence) >= in_titles(leads_to_mention) / 5
        return leads_to_mention & is_a_title[self._spelling_at]

    def _where(self, is_true_of: Callable[[str], bool]) -> np.ndarray:
        """Return for each position whether something is true of its word in lower case."""
        return np.array(list(map(is_true_of, self._words)), bool)[self._word_at]

    def _roles(self, languages: Sequence[tuple[str, ...]]) -> tuple[np.ndarray, ...]:
        """Return for each position if its word has a meaning, may start a phrase, may end one."""
        is_function = np.zeros(len(self._word_at), bool)
        negates = np.zeros(len(self._word_at), bool)
        for code in set(chain.from_iterable(languages)):
            is_in_language = np.array([code in own for own in languages])[self._text_at]
            is_function |= is_in_language & self._where(partial(is_function_word, language=code))
            negates |= is_in_language & self._where(partial(is_negation, language=code))
        is_substantial = self._where(
            lambda word: sum(map(str.isalpha, word)) >= SHORTEST_WORD_ALONE
        )
        is_titled = np.array(list(map(_may_be_in_a_name, self._spellings)), bool)
        is_in_a_name = is_titled[self._spelling_at] & np.roll(self._is_usable_at, 1)
        is_edge = (~is_function & self._where(lambda word: len(word) > 1)) | is_in_a_name
        return is_substantial & ~is_function, is_edge | negates, is_edge

    def _repeated_runs(self, least_uses: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield, for each length from 1, where a frequent run of words starts, and its number.

        Only a frequent run is extended, as a longer one cannot be more frequent.
        """
        positions = np.flatnonzero(self._is_usable_at)
        runs = np.zeros(len(positions), np.int64)
        for last in range(LONGEST_PHRASE):
            goes_on = self._is_usable_at[positions + last]
            positions = positions[goes_on]
            extended = runs[goes_on] * len(self._words) + self._word_at[positions + last]
            _, runs, uses = np.unique(extended, return_inverse=True, return_counts=True)
            is_frequent = uses[runs] >= least_uses
            positions, runs = positions[is_frequent], runs[is_frequent]
            yield positions, runs


def _may_be_in_a_name(word: str) -> bool:
    """Return whether a word's capital, in the middle of a sentence, makes it part of a name.

    A short word must be a surname's particle, as in "Le Pen".
    """
    return word.istitle() and (len(word) > 3 or word.lower() in PARTICLES)
