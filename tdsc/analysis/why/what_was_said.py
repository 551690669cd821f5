"""Describes what a target's posts say in a stretch of time: their themes and viral texts."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.excerpts import excerpt
from tdsc.analysis.why.phrases import LEAST_WORDS_OF_A_COPY, Phrases
from tdsc.analysis.why.posts_to_read import PostsToRead, Stretch
from tdsc.analysis.why.themes import BLAME, NEUTRAL, PRAISE, PhraseGroup, Texts, ThemeSearch
from tdsc.analysis.why.words import is_word, words_of
from tdsc.mentions.target_names import fold
from tdsc.readers.post_links import link_to
from tdsc.stats.intervals import LEAST_AUTHORS
from tdsc.store.settings import Settings
from tdsc.target_kinds import kind_of_type

SIDE_NAMES = {PRAISE: "praise", BLAME: "blame", NEUTRAL: "neutral"}
EXAMPLES = 3
MOST_VIRAL_TEXTS = 3
LEAST_POSTS_OF_A_VIRAL_TEXT = 10
LEAST_SHARE_OF_A_VIRAL_TEXT = 0.02
TEXTS_CHECKED_FOR_COPIES = 100
SHORTEST_NAME_IN_A_HASHTAG = 4
LEAST_SHARE_OF_A_LANGUAGE = 0.05
"""The share of a target's texts that a language needs, to have themes of its own."""


def own_name_test(target: str, is_topic: bool) -> Callable[[str], bool]:
    """Return a test of whether a word is part of the target's name, or a hashtag that has it.

    A topic's words are ordinary ones, so only its whole name counts.
    """
    words = re.findall(r"[^\W_]+", fold(target))
    names = {"".join(words), *(() if is_topic else (word for word in words if len(word) > 2))}
    in_hashtags = [name for name in names if len(name) >= SHORTEST_NAME_IN_A_HASHTAG]

    def is_own_name(word: str) -> bool:
        folded = word if word.isascii() else fold(word)
        if folded.startswith("#"):
            return folded[1:] in names or any(name in folded for name in in_hashtags)
        return not names.isdisjoint(folded.split("-"))

    return is_own_name


class WhatWasSaid:
    """One target's posts among those to read, and the phrases in their texts.

    A post's text is given out only if the store keeps texts, or with `may_quote`. A set of posts is
    an array of their row numbers.
    """

    def __init__(
        self, to_read: PostsToRead, target: str, settings: Settings, may_quote: bool
    ) -> None:
        self._to_read = to_read
        self._posts = posts = to_read.of_target(target)
        self._may_quote = may_quote or settings.keep_text
        self._authors = posts["author"].to_numpy()
        self._votes = posts["net"].to_numpy()
        self._strengths = posts["expected_net"].to_numpy()
        self._stretches = pc.list_flatten(posts["stretches"]).to_numpy()
        self._post_of_stretch = pc.list_parent_indices(posts["stretches"]).to_numpy()
        self._text_of_post, texts, first_posts = _distinct_texts(posts)
        known = posts["language"].take(np.array(first_posts, int)).to_pylist()
        # A post of unknown language may be in any that the store keeps, or that the others are in.
        if_unknown = tuple(sorted({*filter(None, known), *settings.languages} or ["en"]))
        of_texts = [(language,) if language else if_unknown for language in known]
        self._in_language = {
            language: is_own[self._text_of_post] for language, is_own in _by_language(known).items()
        }
        is_topic = "topic" in map(kind_of_type, posts["target_type"].unique().to_pylist())
        self._phrases = Phrases(texts, of_texts, own_name_test(target, is_topic), LEAST_AUTHORS)

    def describe(
        self, stretch: Stretch, stretch_before: Stretch, is_change: bool
    ) -> dict[str, Any]:
        """Return the themes and viral texts of a stretch, and how many of its posts were read.

        With `is_change`, they are what sets it apart from the stretch before. Each language is
        searched alone, or all the words of one would stand out on the side that its speakers take.
        The languages then take turns in the list, the commonest first.
        """
        now, before = (
            self._post_of_stretch[self._stretches == self._to_read.numbers[own]]
            for own in (stretch, stretch_before)
        )
        compared = before if is_change else None
        viral = self._viral_texts(now)
        ordinary = now[~np.isin(self._text_of_post[now], viral)]
        by_language = []
        for language, is_own in self._in_language.items():
            texts, earlier = (self._texts(posts[is_own[posts]]) for posts in (ordinary, before))
            groups = ThemeSearch(self._phrases, texts, earlier, is_change).themes()
            by_language.append([self._theme(one, language, now, compared, viral) for one in groups])
        themes = list(filter(None, chain.from_iterable(zip_longest(*by_language))))
        viral_texts = []
        for text in viral:
            is_copy = self._text_of_post == text
            first_post = self._example(int(is_copy.argmax()))
            viral_texts.append(first_post | self._figures(is_copy, now, compared))
        return {
            "themes": themes,
            "viral_texts": viral_texts,
            "posts_read": len(now),
            "posts_without_text": self._to_read.without_text(stretch),
        }

    def _viral_texts(self, posts: np.ndarray) -> list[int]:
        """Return the few texts that most of these posts repeat, if they are repeated enough."""
        copies = np.bincount(self._text_of_post[posts])
        least = max(LEAST_POSTS_OF_A_VIRAL_TEXT, LEAST_SHARE_OF_A_VIRAL_TEXT * len(posts))
        most_copied = np.argsort(-copies, kind="stable")[:MOST_VIRAL_TEXTS]
        return most_copied[copies[most_copied] >= least].tolist()

    def _first_of_each_text(self, posts: np.ndarray) -> np.ndarray:
        return posts[np.unique(self._text_of_post[posts], return_index=True)[1]]

    def _texts(self, posts: np.ndarray) -> Texts:
        first = self._first_of_each_text(posts)
        return Texts(self._text_of_post[first], self._authors[first], self._votes[first])

    def _theme(
        self,
        group: PhraseGroup,
        language: str | None,
        now: np.ndarray,
        before: np.ndarray | None,
        viral: list[int],
    ) -> dict[str, Any]:
        """Describe a theme, by the posts in its language that have a phrase and are not viral."""
        phrases_in_text = self._phrases.in_text[:, group.phrases].toarray()
        phrases_in_text[viral] = 0
        has_phrase = phrases_in_text[self._text_of_post] * self._in_language[language][:, None]
        phrases = [self._phrases.written(phrase) for phrase in group.phrases]
        # An example has the leading phrase and as many others as any, and is clearly of its side.
        own = self._first_of_each_text(now[has_phrase[now, 0] > 0])
        clarity = self._strengths[own] * group.side if group.side else -abs(self._strengths[own])
        is_of_side = self._votes[own] == group.side
        best_first = own[np.lexsort((-clarity, -has_phrase[own].sum(axis=1), ~is_of_side))]
        first_of_authors = np.sort(np.unique(self._authors[best_first], return_index=True)[1])
        examples = best_first[first_of_authors[:EXAMPLES]].tolist()
        authors = self._authors[now[has_phrase[now].any(axis=1)]]
        _, posts_by_author = np.unique(authors, return_counts=True)
        checked = self._text_of_post[own[:: len(own) // TEXTS_CHECKED_FOR_COPIES + 1]]
        return {
            "side": SIDE_NAMES[group.side],
            "phrases": phrases,
            "language": language,
            "posts_by_phrase": has_phrase[now].sum(axis=0).astype(int).tolist(),
            "mostly_one_author": bool(posts_by_author.max() > posts_by_author.sum() / 2),
            "mostly_copies": self._phrases.share_of_copies(checked) > 1 / 2,
            **self._figures(has_phrase.any(axis=1), now, before),
            "examples": [self._example(post, around=phrases[0]) for post in examples],
        }

    def _figures(
        self, is_member: np.ndarray, now: np.ndarray, before: np.ndarray | None
    ) -> dict[str, Any]:
        """Count the posts `now` that belong to a theme or text, and their part in the change.

        That part is how far they pull net sentiment from its earlier level, less how far their like
        did before. The parts of sets that cover each post once add up to the whole change.
        """
        members = now[is_member[now]]
        figures = {
            "posts": len(members),
            "authors": len(np.unique(self._authors[members])),
            "share": len(members) / len(now),
            "net_sentiment": float(self._votes[members].mean()),
            "share_before": None,
            "part_of_change": None,
        }
        if before is not None and len(before):
            pull = (self._votes - self._votes[before].mean()) * is_member
            figures["share_before"] = float(is_member[before].mean())
            figures["part_of_change"] = float(pull[now].mean() - pull[before].mean())
        return figures

    def _example(self, row: int, around: str = "") -> dict[str, Any]:
        """Return a post's id, day and link, and its text around these words or the target."""
        [post] = self._posts.slice(row, 1).to_pylist()
        found = re.search(re.escape(around), post["text"], re.IGNORECASE) if around else None
        start = found.start() if found else min(post["spans"])[0]
        return {
            "post_id": post["post_id"],
            "day": post["day"],
            "link": link_to(post["post_id"], post["platform"], post["version_id"]),
            "text": excerpt(post["text"], start) if self._may_quote else None,
        }


def _by_language(known: list[str | None]) -> dict[str | None, np.ndarray]:
    """Return which texts are searched as each language's, the commonest language first.

    `known` has each text's language, if any. Texts in no language that is common enough go with the
    commonest.
    """
    counts = Counter(filter(None, known))
    by_count = sorted(counts, key=lambda code: (-counts[code], code))
    commonest, others = next(iter(by_count), None), by_count[1:]
    apart = {code for code in others if counts[code] >= LEAST_SHARE_OF_A_LANGUAGE * len(known)}
    searched_as = np.array([code if code in apart else commonest for code in known], object)
    return {code: searched_as == code for code in (commonest, *filter(apart.__contains__, others))}


def _distinct_texts(posts: pa.Table) -> tuple[np.ndarray, list[list[str]], list[int]]:
    """Return the number of each post's text, and each text's words and first post.

    Long texts are one if they differ only in links, handles, case or punctuation.
    """
    keys = posts["text_key"].combine_chunks().dictionary_encode().indices.to_numpy()
    _, first_posts = np.unique(keys, return_index=True)
    originals = posts.select(["text", "spans"]).take(first_posts).to_pydict()
    numbers: dict[object, int] = {}
    texts: list[list[str]] = []
    text_of_key, firsts = [], []
    for post, words in zip(first_posts.tolist(), map(words_of, *originals.values()), strict=True):
        plain = list(filter(is_word, words))
        is_long = len(plain) >= LEAST_WORDS_OF_A_COPY
        number = numbers.setdefault(" ".join(plain).lower() if is_long else post, len(numbers))
        text_of_key.append(number)
        if number == len(texts):
            texts.append(words)
            firsts.append(post)
    return np.array(text_of_key, int)[keys], texts, firsts
