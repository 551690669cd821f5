"""Counts the names and hashtags in a sample of posts, as a run with no watchlist finds them."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from tdsc.mentions.drafting.counted_names import CountedName
from tdsc.mentions.drafting.person_names import OFFICES, words_of
from tdsc.mentions.finder import FoundMention, find_mentions
from tdsc.mentions.recognisers import Recogniser
from tdsc.mentions.target_names import target_name
from tdsc.mentions.watchlist_matcher import can_be_listed
from tdsc.text import PlainText, unstyled

TEXTS_AT_ONCE = 1_000
NAMES_KEPT = 10_000  # and as many hashtags

# A handle is taken for a person's if it stands beside that person's surname this many times, in
# this share of its posts, and in this share of the times that it stands beside any name.
LEAST_TIMES_BESIDE = 3
LEAST_SHARE_OF_POSTS_BESIDE = 0.005
LEAST_SHARE_BESIDE_ONE_NAME = 0.6

ReportShareDone = Callable[[float], None]
"""Is called with the share of the texts that has been searched, from 0 to 1."""

_HASHTAG = re.compile(r"(?<![\w&/])#\w+")
_OFFICE = re.compile(
    "|".join(["vp", "pm", *(office for office in OFFICES if len(office) > 2)]), re.IGNORECASE
)
_OPENING_HANDLES = re.compile(r"(?:[.\s]*@\S+\s)*")


class NameCounts(NamedTuple):
    """The names and the hashtags that some posts have, the most frequent first.

    `handles_of` has, for some handles, the name that posts put right beside them.
    """

    names: list[CountedName]
    hashtags: list[CountedName]
    handles_of: dict[str, str]


def count_names(
    texts: Counter[str], recogniser: Recogniser, report_progress: ReportShareDone
) -> NameCounts:
    """Count the posts that have each name and hashtag. `texts` has each text's number of posts.

    Spellings that differ only in case, accents or a title are counted as one name.
    """
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    types: dict[str, Counter[str]] = defaultdict(Counter)
    names_beside: dict[str, Counter[str]] = defaultdict(Counter)
    hashtag_spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text, mentions, posts in _mentions_by_text(texts, recogniser, report_progress):
        distinct = {_counting_key(text[found.start : found.end]): found for found in mentions}
        for key, mention in distinct.items():
            if text[mention.start - 1 : mention.start] != "#":
                spellings[key][" ".join(text[mention.start : mention.end].split())] += posts
                types[key][mention.target_type] += posts
        for handle, name in _handles_beside_names(text, mentions):
            names_beside[_counting_key(handle)][_counting_key(name)] += 1
        for key, hashtag in {_counting_key(tag): tag for tag in _HASHTAG.findall(text)}.items():
            hashtag_spellings[key][hashtag] += posts
    names = {}
    for key, counts in _most_frequent(spellings):
        written = _best_spelling(key, counts)
        if can_be_listed(written):
            names[key] = CountedName(written, types[key].most_common(1)[0][0], counts.total())
    hashtags = [
        CountedName(counts.most_common(1)[0][0], "hashtag", counts.total())
        for _, counts in _most_frequent(hashtag_spellings)
    ]
    return NameCounts(list(names.values()), hashtags, _names_of_handles(names_beside, names))


def _mentions_by_text(
    texts: Counter[str], recogniser: Recogniser, report_progress: ReportShareDone
) -> Iterator[tuple[str, list[FoundMention], int]]:
    """Find the mentions in each text, and yield the text, its mentions and its number of posts.

    The text comes with its HTML entities decoded and its styled letters made plain.
    """
    counted = list(texts.items())
    for first in range(0, len(counted), TEXTS_AT_ONCE):
        given, posts = zip(*counted[first : first + TEXTS_AT_ONCE], strict=True)
        plain = [unstyled(PlainText(text).text) for text in given]
        yield from zip(plain, find_mentions(plain, recogniser), posts, strict=True)
        report_progress((first + len(given)) / len(counted))


def _counting_key(mention: str) -> str:
    """Return the form that a name's spellings share, without case, accents, title or signs."""
    name = target_name(mention)
    return name if name.startswith("@") else " ".join(words_of(name))


def _most_frequent(spellings: dict[str, Counter[str]]) -> Iterable[tuple[str, Counter[str]]]:
    """Return the `NAMES_KEPT` names or hashtags in most posts, each with its spellings' counts."""
    return heapq.nlargest(NAMES_KEPT, spellings.items(), key=lambda item: item[1].total())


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
