"""Counts the names and hashtags in a sample of posts, as a run with no watchlist finds them."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from tdsc.mentions.drafting.grouping import Name
from tdsc.mentions.drafting.people import OFFICES, words_of
from tdsc.mentions.finder import Found, find_mentions
from tdsc.mentions.matcher import can_be_listed
from tdsc.mentions.names import target_name
from tdsc.mentions.recognisers import Recogniser
from tdsc.records import Post, short_hash
from tdsc.text import PlainText, unstyled

POSTS_SAMPLED, TEXTS_AT_ONCE, LONGEST_TEXT = 100_000, 1_000, 2_000
NAMES_KEPT = 10_000
LEAST_BESIDE, LEAST_SHARE_BESIDE, SHARE_BESIDE_ONE_NAME = 3, 0.005, 0.6

_HASHTAG = re.compile(r"(?<![\w&/])#\w+")
_OFFICE = re.compile("|".join(["vp", "pm", *(x for x in OFFICES if len(x) > 2)]), re.IGNORECASE)
_OPENING_HANDLES = re.compile(r"(?:[.\s]*@\S+\s)*")


class PostSample:
    """Keeps the distinct posts with the smallest hashes, whatever their order."""

    def __init__(self, size: int = POSTS_SAMPLED) -> None:
        self._size, self._texts, self.is_whole = size, dict[int, str](), True
        self._largest_first: list[int] = []

    def add(self, post: Post) -> None:
        if (lot := lot_of(post)) not in self._texts:
            self._texts[lot] = post.text[:LONGEST_TEXT]
            heapq.heappush(self._largest_first, -lot)
            if len(self._texts) > self._size:
                del self._texts[-heapq.heappop(self._largest_first)]
                self.is_whole = False

    def texts(self) -> Counter[str]:
        return Counter(self._texts[lot] for lot in sorted(self._texts))


def lot_of(post: Post) -> int:
    """The same for a post that the inputs have twice."""
    return int(short_hash(f"{post.post_id} {post.day} {post.text}")[:15], 16)


class Survey(NamedTuple):
    """`handles_of` has, for some handles, the name that posts put right beside them."""

    names: list[Name]
    hashtags: list[Name]
    handles_of: dict[str, str]


def survey_of(
    texts: Counter[str], recogniser: Recogniser, advance: Callable[[float], None]
) -> Survey:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    types: dict[str, Counter[str]] = defaultdict(Counter)
    beside: dict[str, Counter[str]] = defaultdict(Counter)
    hashtags: dict[str, Counter[str]] = defaultdict(Counter)
    for text, found, posts in _found_in(texts, recogniser, advance):
        keys = [_key(text[x.start : x.end]) for x in found]
        for key, mention in dict(zip(keys, found, strict=True)).items():
            if text[mention.start - 1 : mention.start] != "#":
                spellings[key][" ".join(text[mention.start : mention.end].split())] += posts
                types[key][mention.target_type] += posts
        for handle, name in _handles_beside_names(text, found):
            beside[_key(handle)][_key(name)] += 1
        for key, hashtag in {_key(x): x for x in _HASHTAG.findall(text)}.items():
            hashtags[key][hashtag] += posts
    names = {
        key: Name(written, types[key].most_common(1)[0][0], own.total())
        for key, own in _most_common(spellings)
        if can_be_listed(written := _best_spelling(key, own))
    }
    tags = [Name(x.most_common(1)[0][0], "hashtag", x.total()) for _, x in _most_common(hashtags)]
    return Survey(list(names.values()), tags, _handles_of(beside, names))


def _found_in(
    texts: Counter[str], recogniser: Recogniser, advance: Callable[[float], None]
) -> Iterator[tuple[str, list[Found], int]]:
    counted = list(texts.items())
    for first in range(0, len(counted), TEXTS_AT_ONCE):
        given, posts = zip(*counted[first : first + TEXTS_AT_ONCE], strict=True)
        plain = [unstyled(PlainText(text).text) for text in given]
        yield from zip(plain, find_mentions(plain, recogniser), posts, strict=True)
        advance((first + len(given)) / len(counted))


def _key(mention: str) -> str:
    name = target_name(mention)
    return name if name.startswith("@") else " ".join(words_of(name))


def _most_common(counts: dict[str, Counter[str]]) -> Iterable[tuple[str, Counter[str]]]:
    return heapq.nlargest(NAMES_KEPT, counts.items(), key=lambda item: item[1].total())


def _best_spelling(key: str, spellings: Counter[str]) -> str:
    """The most frequent, less any title or article, and with a capital if any has one."""
    written = max(spellings, key=lambda x: (_key(x) == key, not x.islower(), spellings[x], x))
    words = written.split()
    shortest = (" ".join(words[n:]) for n in reversed(range(len(words))))
    return next(x for x in shortest if _key(x) == key)


def _handles_beside_names(text: str, found: list[Found]) -> Iterator[tuple[str, str]]:
    """As in "Nora May (@nm)" and "@mayor May". The handles that open a reply say nothing."""
    opening = _OPENING_HANDLES.match(text)
    for pair in pairwise(found):
        person, handle = sorted(pair, key=lambda mention: mention.target_type == "handle")
        between = text[pair[0].end : pair[1].start]
        is_an_office = between == " " and _OFFICE.search(text, handle.start, handle.end)
        if (
            (person.target_type, handle.target_type) == ("person", "handle")
            and (between == " (" or is_an_office)
            and not (opening and handle.start < opening.end())
        ):
            yield text[handle.start : handle.end], text[person.start : person.end]


def _handles_of(beside: dict[str, Counter[str]], names: dict[str, Name]) -> dict[str, str]:
    handles_of = {}
    for handle in beside.keys() & names.keys():
        [(name, _)] = beside[handle].most_common(1)
        own = sum(n for x, n in beside[handle].items() if x.split()[-1:] == name.split()[-1:])
        least = max(LEAST_BESIDE, LEAST_SHARE_BESIDE * names[handle].posts)
        if name in names and own >= max(least, SHARE_BESIDE_ONE_NAME * beside[handle].total()):
            handles_of[names[handle].written] = names[name].written
    return handles_of
