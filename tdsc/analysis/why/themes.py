"""Chooses the phrases that set some posts apart, and joins those that go together into themes.

This works on arrays alone. A text counts once, however often it was posted, and for the author who
posted it first.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from tdsc.analysis.why.phrases import Phrases
from tdsc.stats.intervals import LEAST_AUTHORS

SIDES = BLAME, NEUTRAL, PRAISE = -1, 0, 1
"""The sides, as the votes that make them up."""
MOST_THEMES_OF_A_SIDE = {PRAISE: 5, BLAME: 5, NEUTRAL: 3}
THEMES_FILLED_UP_TO = {PRAISE: 3, BLAME: 3, NEUTRAL: 0}
MOST_THEMES = 10
MOST_PHRASES = 5
MOST_COMPANIONS = 2
"""So many phrases join a theme for being in the same texts, which leaves room for variants."""
MOST_PHRASES_TRIED = 60
MOST_TEXTS_OF_AN_AUTHOR = 5
"""An author with more texts weighs as much as this many, spread over all of them."""
LEAST_SCORE = 3
LEAST_SCORE_OF_A_WORD = 4
"""Many more words than phrases are common enough to stand out by chance."""
LEAST_RATIO = 2
"""A phrase must be this many times as common as in the posts that it is compared with."""
UNSEEN_TEXTS = 30
"""So many texts without the phrase are added to those posts, for the case that they are few."""
LEAST_TEXTS_COMPARED = 300
"""For the score, more are added up to this number. So with little to compare with, as when a target
was hardly named before, the phrases that many use win."""
LEAST_SHARE_OF_A_WORD = 1 / 3
"""A word belongs to a theme if this share of its texts have the theme's leading phrase."""
SINGLE_WORD_DISCOUNT = 0.55
"""A word alone says less than a phrase, so its score counts for less."""
LEAST_LEAN = 0.2
"""Texts whose net sentiment is nearer to 0 than this are on neither side."""
LEAST_SHARE_TO_EXTEND_A_WORD = 0.4
LEAST_SHARE_TO_EXTEND_A_PHRASE = 0.85
"""A word, or a phrase, gives way to a longer phrase that this share of its texts have."""
LEAST_SHARE_OF_A_THEME = 0.1
"""To join a theme, a phrase must be in this share of the leading phrase's texts, and a word alone
in twice that."""


class Texts(NamedTuple):
    """Distinct texts: each one's row in `Phrases.in_text`, its first author, and its vote."""

    rows: np.ndarray
    authors: np.ndarray
    votes: np.ndarray

    def weights(self) -> np.ndarray:
        """Return each text's weight, in the column of its side.

        They add up to the effective size of the sample, by Kish's formula.
        """
        _, author_of_text, texts = np.unique(self.authors, return_inverse=True, return_counts=True)
        weights = np.minimum(MOST_TEXTS_OF_AN_AUTHOR / texts, 1)[author_of_text]
        scaled = weights * weights.sum() / max((weights**2).sum(), 1e-9)
        return scaled[:, None] * (self.votes[:, None] == SIDES)


class PhraseGroup(NamedTuple):
    """A theme's side, and the numbers of its phrases, the leading one first."""

    side: int
    phrases: list[int]


def distinctiveness(
    uses: np.ndarray, size: np.ndarray | float, other_uses: np.ndarray, others: np.ndarray | float
) -> np.ndarray:
    """Score phrases that are in `uses` of `size` texts here, and in `other_uses` of `others`.

    The score is the root of the likelihood ratio G² of that two-by-two table.
    """

    def log_likelihood(hits: np.ndarray, total: np.ndarray | float) -> np.ndarray:
        share = (hits / np.maximum(total, 1e-9)).clip(0, 1)
        return xlogy(hits, share) + xlogy(total - hits, (1 - share).clip(min=1e-12))

    apart = log_likelihood(uses, size) + log_likelihood(other_uses, others)
    together = log_likelihood(uses + other_uses, size + others)
    return np.sqrt((2 * (apart - together)).clip(min=0))


def side_of(net_sentiment: np.ndarray) -> np.ndarray:
    """Return the side that texts with each net sentiment are on."""
    return (np.sign(net_sentiment) * (abs(net_sentiment) >= LEAST_LEAN)).astype(int)


class ThemeSearch:
    """Finds the themes of the texts `now`, one after another.

    With `is_change`, a theme must set them apart from the texts `before`. Otherwise it must set its
    own side apart from the other sides, both now and before. The texts of a theme are then put
    aside, so that the next is about something else.
    """

    def __init__(self, phrases: Phrases, now: Texts, before: Texts, is_change: bool) -> None:
        self._phrases = phrases
        self._now = now
        self._is_change = is_change
        in_text, in_text_before = phrases.in_text[now.rows], phrases.in_text[before.rows]
        uses, uses_before = in_text.sum(axis=0), in_text_before.sum(axis=0)
        # A title is part of the target's name, unless it is new, as "President-elect" may be.
        is_new = uses * len(before.rows) > LEAST_RATIO * (uses_before + 3) * len(now.rows)
        self._numbers = np.flatnonzero((uses >= LEAST_AUTHORS) & (is_new | ~phrases.is_title))
        self._in_text = in_text[:, self._numbers].T.tocsr()
        self._in_text_before = in_text_before[:, self._numbers].T.tocsr()
        self._lengths = phrases.lengths[self._numbers]
        self._is_one_word = phrases.is_one_word[self._numbers]
        self._weights = now.weights()
        self._weights_before = before.weights()
        self._is_open = np.ones(len(now.rows), bool)
        self._is_open_before = np.ones(len(before.rows), bool)

    def themes(self) -> list[PhraseGroup]:
        """Return the themes, the most distinctive first.

        Unless they are of a change, a side with few is filled up with what it commonly says.
        """
        themes: list[PhraseGroup] = []
        self._add_themes(themes, MOST_THEMES_OF_A_SIDE, must_stand_out=True)
        if not self._is_change:
            self._add_themes(themes, THEMES_FILLED_UP_TO, must_stand_out=False)
        return [PhraseGroup(side, self._numbers[members].tolist()) for side, members in themes]

    def _add_themes(
        self, themes: list[PhraseGroup], most_of_side: dict[int, int], must_stand_out: bool
    ) -> None:
        """Try the best phrases in turn, each as the start of a theme or as a variant of one."""
        is_tried = np.zeros(len(self._numbers), bool)
        scores, sides = self._scores(must_stand_out)
        for _ in range(MOST_PHRASES_TRIED):
            taken = Counter(theme.side for theme in themes)
            full = [side for side, most in most_of_side.items() if taken[side] >= most]
            is_candidate = (scores > 0) & ~is_tried & ~np.isin(sides, full)
            if len(themes) == MOST_THEMES or not is_candidate.any():
                return
            seed = int((scores * is_candidate).argmax())
            is_tried[seed] = True
            members = self._phrases_around(seed, scores * ~is_tried)
            side = self._side_of(members)
            # Unless it is a change, the seed was scored for its side alone.
            is_in_place = side not in full and (self._is_change or side == sides[seed])
            if not (is_in_place and self._has_enough_authors(members[0], side)):
                continue
            same = next((old for old in themes if self._is_variant(members[0], side, old)), None)
            if same is None:
                themes.append(PhraseGroup(side, members))
            else:
                self._add_variant(members[0], same)
            self._is_open &= ~self._texts_with([seed, *members])
            self._is_open_before &= self._in_text_before[[seed, *members]].sum(axis=0) == 0
            scores, sides = self._scores(must_stand_out)

    def _is_variant(self, phrase: int, side: int, theme: PhraseGroup) -> bool:
        """Return whether a phrase says the same as a theme, as "quick" and "speedy recovery" do.

        It does if it is on the same side, and shares two words with the theme's leading phrase, or
        one that belongs to the theme.
        """
        if side != theme.side:
            return False
        leading = theme.phrases[0]
        shared = self._stems(phrase) & self._stems(leading)
        if len(shared) > 1:
            return True
        uses = (np.isin(self._now.rows, self._phrases.texts_with_stem(x)).sum() for x in shared)
        return any(self._texts_with([leading]).sum() >= LEAST_SHARE_OF_A_WORD * n for n in uses)

    def _add_variant(self, phrase: int, theme: PhraseGroup) -> None:
        """Add a phrase to a theme, if that makes the theme cover enough more texts.

        The theme may not grow past `MOST_PHRASES`, and its texts must stay on their side: for the
        target, against it, or neither.
        """
        longer = [*theme.phrases, phrase]
        growth = self._texts_with(longer).sum() / self._texts_with(theme.phrases).sum() - 1
        fits = len(longer) <= MOST_PHRASES and self._side_of(longer) == theme.side
        if fits and growth >= LEAST_SHARE_OF_A_THEME:
            theme.phrases.append(phrase)

    def _has_enough_authors(self, phrase: int, side: int) -> bool:
        """Return whether enough authors on this side use the phrase, in texts of no other theme."""
        is_of_side = (self._now.votes == side) | (side == NEUTRAL)
        texts = self._texts_with([phrase]) & self._is_open & is_of_side
        return self._authors(texts) >= LEAST_AUTHORS

    def _side_of(self, members: list[int]) -> int:
        """Return the side that all the texts with any of these phrases are on."""
        return int(side_of(self._now.votes[self._texts_with(members)].mean()))

    def _scores(self, must_stand_out: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return each phrase's score and side, from the texts that no theme has taken.

        The score is 0 if it is too low to count. Without `must_stand_out`, only how common a phrase
        is counts, and a short word does not.
        """
        now = self._in_text @ (self._weights * self._is_open[:, None])
        before = self._in_text_before @ (self._weights_before * self._is_open_before[:, None])
        sizes, sizes_before = self._weights.sum(axis=0), self._weights_before.sum(axis=0)
        sides = side_of(now @ SIDES / now.sum(axis=1).clip(min=1e-9))
        if self._is_change:
            own_uses, own_size = now.sum(axis=1), sizes.sum()
            other_uses, others = before.sum(axis=1), sizes_before.sum()
        else:
            is_own = sides[:, None] == SIDES
            own_uses, own_size = (now * is_own).sum(axis=1), is_own @ sizes
            other_uses = ((now + before) * ~is_own).sum(axis=1)
            others = ~is_own @ (sizes + sizes_before)
        other_uses, others = other_uses * must_stand_out, others * must_stand_out + UNSEEN_TEXTS
        filled_up = np.maximum(others, LEAST_TEXTS_COMPARED)
        scores = distinctiveness(own_uses, own_size, other_uses, filled_up)
        is_enough = scores >= np.where(self._is_one_word, LEAST_SCORE_OF_A_WORD, LEAST_SCORE)
        is_enough &= self._in_text @ self._is_open >= LEAST_AUTHORS
        is_enough &= must_stand_out | ~self._phrases.is_short_word[self._numbers]
        is_enough &= own_uses * others >= LEAST_RATIO * other_uses * own_size
        return scores * is_enough * np.where(self._is_one_word, SINGLE_WORD_DISCOUNT, 1), sides

    def _phrases_around(self, seed: int, scores: np.ndarray) -> list[int]:
        """Return the phrases of the theme that `seed` starts, the leading one first."""
        texts = self._texts_with([seed]) & self._is_open
        together = self._in_text @ texts
        # By chance, the seed would be in its own share of a phrase's texts. Ask for halfway to all.
        least_share_together = (1 + texts.mean()) / 2
        is_companion = together >= least_share_together * self._in_text.sum(axis=1)
        least_share = LEAST_SHARE_OF_A_THEME * np.where(self._is_one_word, 2, 1)
        is_companion &= together >= least_share * texts.sum()
        companions = np.flatnonzero(is_companion & (scores > 0))
        members = [self._readable_form(seed, self._is_open)]
        for companion in companions[np.argsort(-scores[companions], kind="stable")].tolist():
            said = set().union(*map(self._stems, members))
            if len(members) <= MOST_COMPANIONS and not self._stems(companion) & said:
                form = self._readable_form(companion, texts)
                is_new = not self._stems(form) & said
                if is_new and self._authors(self._texts_with([form])) >= LEAST_AUTHORS:
                    members.append(form)
        return members

    def _readable_form(self, phrase: int, among: np.ndarray) -> int:
        """Return the longest phrase in which this one often stands, in the texts `among`.

        So "recovery" becomes "speedy recovery". A phrase that has no such form stays as it is.
        """
        texts = self._texts_with([phrase]) & among
        together = self._in_text @ texts
        is_word = self._is_one_word[phrase]
        least_share = LEAST_SHARE_TO_EXTEND_A_WORD if is_word else LEAST_SHARE_TO_EXTEND_A_PHRASE
        is_common = together >= least_share * texts.sum()
        longer = np.flatnonzero(is_common & (self._lengths > self._lengths[phrase]))
        for form in longer[np.lexsort((-together[longer], -self._lengths[longer]))].tolist():
            is_extension = self._stems(phrase) <= self._stems(form)
            if is_extension and self._authors(self._texts_with([form]) & among) >= LEAST_AUTHORS:
                return form
        return phrase

    def _texts_with(self, phrases: list[int]) -> np.ndarray:
        """Return for each text whether it has any of these phrases."""
        return self._in_text[phrases].sum(axis=0) > 0

    def _authors(self, texts: np.ndarray) -> int:
        return len(np.unique(self._now.authors[texts]))

    def _stems(self, phrase: int) -> set[str]:
        return self._phrases.stems(self._numbers[phrase])
