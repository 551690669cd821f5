"""Chooses posts to label, as the MTTDSC paper did for its Election2 set.

Posts with several targets are rare, and are what teaches a model to tell targets apart. So all of
them are kept, and as many with one target. A sample of a watchlist's targets alone is instead a
plain random draw, so that it has their posts in the mix that a store has.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple, Self

from tdsc.config.watchlist import Watchlist
from tdsc.corpora import locate
from tdsc.corpora.files import numbered_rows
from tdsc.errors import InputError
from tdsc.features.tokens import text_key
from tdsc.mentions.finder import Found, find_mentions
from tdsc.mentions.matcher import WatchlistMatcher
from tdsc.mentions.recognisers import load_recogniser
from tdsc.readers.chunks import read_chunks
from tdsc.readers.counts import ReadCounts
from tdsc.readers.formats.rows import TableShape, find_columns, first_value
from tdsc.readers.sources import Source
from tdsc.records import Post
from tdsc.spreadsheet import as_spreadsheet, unguarded
from tdsc.text import PlainText, find_name

LONGEST_TEXT, MOST_TARGETS = 2_000, 10
"""A longer post, or a list of names, is not worth a labeller's time."""

_TEXT = ("text", "tweet", "sentence_normalized")
_HASHTAG = re.compile(r"(?<![\w&/])#(\w+)")


class Candidate(NamedTuple):
    text: str
    post_id: str
    targets: list[str]


class Sample(NamedTuple):
    """`counts.skipped` also counts the posts that were not chosen, by reason."""

    posts: list[Candidate]
    counts: ReadCounts

    def as_csv(self) -> bytes:
        """An apostrophe keeps a spreadsheet from rounding a long id."""
        rows = (
            [text, target, "", "'" * post_id.isdigit() + post_id]
            for text, post_id, targets in self.posts
            for target in targets
        )
        return as_spreadsheet(["text", "target", "label", "post_id"], rows)


class Excluded(NamedTuple):
    """The posts of other sheets, by id and by `text_key`."""

    ids: set[str]
    texts: set[str]

    @classmethod
    def of_sheets(cls, names: Sequence[str]) -> Self:
        """Labelled or not, and as a spreadsheet has saved them."""
        excluded = cls(set(), set())
        shape = TableShape(is_header=lambda cells: bool(find_columns(cells, _TEXT)))
        for name in names:
            rows = [fields for _, fields in numbered_rows(locate(name, "a sheet"), shape)]
            if not (texts := [str(x) for row in rows if (x := first_value(row, _TEXT))]):
                raise InputError(f"{name}: no post in a column named text. Give --exclude a sheet.")
            excluded.texts.update(text_key(_plain(unguarded(text))) for text in texts)
            ids = (first_value(row, ["post_id"]) for row in rows)
            excluded.ids.update(str(x).removeprefix("'") for x in ids if x)
        return excluded


def sample_posts(
    sources: Sequence[Source],
    hashtags: Sequence[str],
    watchlist: Watchlist | None,
    most: int | None,
    seed: int,
    only_watchlist: bool = False,
    excluded: Excluded | None = None,
) -> Sample:
    """The result does not depend on the order of the posts."""
    wanted = {tag.casefold() for given in hashtags for tag in re.findall(r"\w+", given)}
    if hashtags and not wanted:
        raise InputError("A --hashtag is empty. Give one such as election2026.")
    recogniser, counts = load_recogniser("default"), ReadCounts()
    matcher = WatchlistMatcher(watchlist) if watchlist else None
    listed = {target.name for target in watchlist.targets} if watchlist else set()
    distinct: dict[bytes, Candidate] = {}
    for chunk in read_chunks(sources):
        counts.add(chunk.counts)
        posts = list(_eligible(chunk.posts, wanted, counts.skipped))
        texts = [_plain(post.text) for post in posts]
        for post, text, found in zip(
            posts, texts, find_mentions(texts, recogniser, matcher), strict=True
        ):
            if excluded and (post.post_id in excluded.ids or text_key(text) in excluded.texts):
                counts.skipped["in_another_sheet"] += 1
                continue
            own = [mention for mention in found if mention.target in listed or not only_watchlist]
            candidate = Candidate(text, post.post_id, _names(text, own))
            if not 0 < len(candidate.targets) <= MOST_TARGETS:
                counts.skipped["too_many_targets" if candidate.targets else "no_target"] += 1
                continue
            lot = blake2b(f"{seed} {text_key(text)}".encode(), digest_size=12).digest()
            counts.skipped["duplicate"] += lot in distinct
            distinct[lot] = min(candidate, distinct.get(lot, candidate))
    lots = sorted(distinct)
    several = [lot for lot in lots if distinct[lot].targets[1:]][: most and (most + 1) // 2]
    single = [lot for lot in lots if not distinct[lot].targets[1:]][: len(several)]
    drawn = lots if only_watchlist else [*several, *single]
    chosen = [distinct[lot] for lot in sorted(drawn[:most])]
    counts.skipped["not_drawn"] = len(distinct) - len(chosen)
    counts.skipped = +counts.skipped
    return Sample(chosen, counts)


def _plain(text: str) -> str:
    return " ".join(PlainText(text).text.split())


def _eligible(posts: list[Post], hashtags: set[str], skipped: Counter[str]) -> Iterator[Post]:
    for post in posts:
        if hashtags and hashtags.isdisjoint(_HASHTAG.findall(post.text.casefold())):
            skipped["no_hashtag"] += 1
        elif post.is_retweet:
            skipped["retweet"] += 1
        elif len(post.text) > LONGEST_TEXT:
            skipped["too_long"] += 1
        else:
            yield post


def _names(text: str, found: list[Found]) -> list[str]:
    """Each target by its first mention, which is how a labelled file finds it again."""
    names = {mention.target: text[mention.start : mention.end] for mention in reversed(found)}
    return [
        names[target]
        for target in dict.fromkeys(x.target for x in found)
        if find_name(text, names[target])
    ]
