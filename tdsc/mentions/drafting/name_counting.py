"""Counts the names and hashtags in a sample of posts, as a run with no watchlist finds them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice, pairwise
from typing import NamedTuple

from tdsc.mentions.drafting.counted_names import CountedName
from tdsc.mentions.drafting.person_names import (
    GENERATIONS,
    OFFICES,
    PLACES_AND_BODIES,
    is_common_name,
    words_of,
)
from tdsc.mentions.drafting.workers import Workers
from tdsc.mentions.finder import FoundMention, find_mentions
from tdsc.mentions.ordinary_words import is_ordinary
from tdsc.mentions.target_names import target_name
from tdsc.mentions.text_language import language_of_text
from tdsc.mentions.watchlist_matcher import can_be_listed
from tdsc.text import PlainText, unstyled

TEXTS_AT_ONCE = 1_000
LONGEST_WORD = 20  # letters
HASHTAGS_KEPT = 10_000
TEXTS_ASKED_FOR_LANGUAGE = 500
LEAST_SHARE_IN_SPANISH = 0.3

# A handle is taken for a person's if it stands beside that person's surname this many times, in
# this share of its posts, and in this share of the times that it stands beside any name.
LEAST_TIMES_BESIDE = 3
LEAST_SHARE_OF_POSTS_BESIDE = 0.005
LEAST_SHARE_BESIDE_ONE_NAME = 0.6

_HASHTAG = re.compile(r"(?<![\w&/])#\w+")
_HASH_IN_A_NAME = re.compile(r"(?<=\s)#(?=[^\W\d])")
_OFFICE = re.compile(
    "|".join(["vp", "pm", *(office for office in OFFICES if len(office) > 2)]), re.IGNORECASE
)
_WORD_BEFORE = re.compile(r"\b(\w+) \Z")
_WORD_AFTER = re.compile(r" (\w+)")
_OPENING_HANDLES = re.compile(r"(?:[.\s]*@\S+\s)*")


class NameCounts(NamedTuple):
    """The names and the hashtags that some posts have, the most frequent first.

    `handles_of` has, for some handles, the name that posts put right beside them.
    `has_two_surnames` is true if many posts are in Spanish, where a full name ends in two.
    """

    names: list[CountedName]
    hashtags: list[CountedName]
    handles_of: dict[str, str]
    has_two_surnames: bool = False


def count_names(texts: Counter[str], workers: Workers) -> NameCounts:
    """Count the posts that have each name and hashtag. `texts` has each text's number of posts.

    Spellings that differ only in case, accents or a title are counted as one name. A phrase such as
    "Will Okafor" is left out if the recogniser as often finds a name in only a part of it.
    """
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    types: dict[str, Counter[str]] = defaultdict(Counter)
    names_beside: dict[str, Counter[str]] = defaultdict(Counter)
    hashtag_spellings: dict[str, Counter[str]] = defaultdict(Counter)
    chance_phrases = Counter[str]()
    for text, mentions, posts in _mentions_by_text(texts, workers):
        distinct = {_counting_key(text[found.start : found.end]): found for found in mentions}
        for key, mention in distinct.items():
            if text[mention.start - 1 : mention.start] != "#":
                words = _HASH_IN_A_NAME.sub("", text[mention.start : mention.end]).split()
                spellings[key][" ".join(words)] += posts
                types[key][mention.target_type] += posts
        chance_phrases.update(dict.fromkeys(_phrases_by_chance(text, mentions), posts))
        for handle, name in _handles_beside_names(text, mentions):
            names_beside[_counting_key(handle)][_counting_key(name)] += 1
        for key, hashtag in {_counting_key(tag): tag for tag in _HASHTAG.findall(text)}.items():
            hashtag_spellings[key][hashtag] += posts
    names = {}
    for key, counts in _most_frequent_first(spellings):
        written = _best_spelling(key, counts)
        last_two_words = " ".join(key.split()[-2:])
        posts_by_chance = max(chance_phrases[key], chance_phrases[last_two_words])
        if can_be_listed(written) and posts_by_chance < counts.total():
            names[key] = CountedName(written, types[key].most_common(1)[0][0], counts.total())
    hashtags = [
        CountedName(counts.most_common(1)[0][0], "hashtag", counts.total())
        for _, counts in _most_frequent_first(hashtag_spellings)[:HASHTAGS_KEPT]
    ]
    handles_of = _names_of_handles(names_beside, names)
    return NameCounts(list(names.values()), hashtags, handles_of, _is_much_in_spanish(texts))


def _is_much_in_spanish(texts: Counter[str]) -> bool:
    """Return whether many of the texts are in Spanish. They come in a random order."""
    languages = Counter(map(language_of_text, islice(texts, TEXTS_ASKED_FOR_LANGUAGE)))
    return languages["es"] > LEAST_SHARE_IN_SPANISH * languages.total()


def _mentions_by_text(
    texts: Counter[str], workers: Workers
) -> Iterator[tuple[str, list[FoundMention], int]]:
    """Find the mentions in each text, and yield the text, its mentions and its number of posts.

    The text comes with its HTML entities decoded and its styled letters made plain.
    """
    plain = [unstyled(PlainText(text).text) for text in texts]
    posts = list(texts.values())
    parts = [slice(first, first + TEXTS_AT_ONCE) for first in range(0, len(plain), TEXTS_AT_ONCE)]
    find = partial(find_mentions, recogniser=workers.recogniser)
    found = workers.map(find, (plain[part] for part in parts))
    for part, mentions in zip(parts, found, strict=True):
        yield from zip(plain[part], mentions, posts[part], strict=True)
        workers.report_progress(min(part.stop / len(plain), 1))


@lru_cache(maxsize=100_000)
def _counting_key(mention: str) -> str:
    """Return the form that a name's spellings share, without case, accents, title or signs."""
    name = target_name(mention)
    return name if name.startswith("@") else " ".join(words_of(name))


def _phrases_by_chance(text: str, mentions: list[FoundMention]) -> Iterator[str]:
    """Yield the key of each name joined to a word beside it that is here no part of any name.

    "Will Okafor win?" gives "will okafor". A word that could well have been a part is passed over.
    """
    bounds = [0, *(offset for mention in mentions for offset in mention[:2]), len(text)]
    for index, (start, end, *_) in enumerate(mentions):
        previous_end, next_start = bounds[2 * index], bounds[2 * index + 3]
        before = _WORD_BEFORE.search(text, max(start - LONGEST_WORD, previous_end), start)
        after = _WORD_AFTER.match(text, end, next_start)
        if before and _is_plain_word(before[1]):
            yield " ".join(words_of(text[before.start() : end]))
        if after and after[1].islower() and _is_plain_word(after[1]):
            yield " ".join(words_of(text[start : after.end()]))


def _is_plain_word(written: str) -> bool:
    """Return whether a word beside a name is ordinary, or is in lower case and no known name."""
    word = written.lower()
    if word in PLACES_AND_BODIES or word in GENERATIONS:
        return False
    return is_ordinary(word) or (written == word and not is_common_name(word))


def _most_frequent_first(spellings: dict[str, Counter[str]]) -> list[tuple[str, Counter[str]]]:
    """Return the names or hashtags, each with its spellings' counts, by their number of posts."""
    return sorted(spellings.items(), key=lambda item: -item[1].total())


def _best_spelling(key: str, counts: Counter[str]) -> str:
    """Return a name's most frequent spelling, without any title or article.

    `key` is the normalised form that its spellings share. A spelling with a capital is preferred to
    one without.
    """

    def rank(spelling: str) -> tuple[bool, bool, int, str]:
        """Return a key by which the best spelling is the largest."""
        return _counting_key(spelling) == key, not spelling.islower(), counts[spelling], spelling

    words = max(counts, key=rank).split()
    shortest_first = (" ".join(words[start:]) for start in reversed(range(len(words))))
    return next(ending for ending in shortest_first if _counting_key(ending) == key)


def _handles_beside_names(text: str, mentions: list[FoundMention]) -> Iterator[tuple[str, str]]:
    """Yield each handle and person that the text pairs, as in "Nora May (@nm)" and "@mayor May".

    The handles that open a reply are skipped, since they say nothing of the name that follows.
    """
    opening = _OPENING_HANDLES.match(text)
    for pair in pairwise(mentions):
        person, handle = sorted(pair, key=lambda mention: mention.target_type == "handle")
        between = text[pair[0].end : pair[1].start]
        is_an_office = between == " " and _OFFICE.search(text, handle.start, handle.end)
        if (
            (person.target_type, handle.target_type) == ("person", "handle")
            and (between == " (" or is_an_office)
            and not (opening and handle.start < opening.end())
        ):
            yield text[handle.start : handle.end], text[person.start : person.end]


def _names_of_handles(
    names_beside: dict[str, Counter[str]], names: dict[str, CountedName]
) -> dict[str, str]:
    """Guess whose each handle is, by the name that stands beside it often and more than others do.

    `names_beside` counts the names beside each handle. Both arguments are keyed by normalised
    spellings, while the result maps handles to names as they are written.
    """
    handles_of = {}
    for handle in names_beside.keys() & names.keys():
        neighbours = names_beside[handle]
        [(name, _)] = neighbours.most_common(1)
        surname = name.split()[-1:]
        times_beside = sum(
            times for other, times in neighbours.items() if other.split()[-1:] == surname
        )
        least_times = max(
            LEAST_TIMES_BESIDE,
            LEAST_SHARE_OF_POSTS_BESIDE * names[handle].posts,
            LEAST_SHARE_BESIDE_ONE_NAME * neighbours.total(),
        )
        if name in names and times_beside >= least_times:
            handles_of[names[handle].written] = names[name].written
    return handles_of
