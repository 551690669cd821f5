"""Chooses the posts of `tdsc sample` to label, as the MTTDSC paper did for its Election2 set.

Posts with several targets are rare, and they teach a model to tell targets apart. So all of them
are kept, and as many with one target. A sample of a watchlist's targets alone is instead a plain
random draw, so that it has the same mix of posts as a store.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple, Self

from tdsc.config.watchlist import Watchlist
from tdsc.corpora.checked_rows import numbered_rows
from tdsc.corpora.paths import locate
from tdsc.errors import InputError
from tdsc.features.tokens import text_key
from tdsc.mentions.finder import FoundMention, find_mentions
from tdsc.mentions.recognisers import Recogniser, load_recogniser
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.readers.chunks import read_chunks
from tdsc.readers.formats.column_lookup import find_columns, first_value
from tdsc.readers.formats.rows import FormatHints
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.source_file import Source
from tdsc.records import Post
from tdsc.spreadsheet import as_spreadsheet, unguarded
from tdsc.text import PlainText, find_name

# A longer post, or one that is a list of names, is not worth a labeller's time.
MAX_CHARACTERS_TO_LABEL = 2_000
MAX_TARGETS_TO_LABEL = 10

_TEXT_COLUMNS = ("text", "tweet", "sentence_normalized")
_HASHTAG = re.compile(r"(?<![\w&/])#(\w+)")


class PostToLabel(NamedTuple):
    """A post as a labeller sees it. `targets` are spelled as they stand in the text."""

    text: str
    post_id: str
    targets: list[str]


class Sample(NamedTuple):
    """The chosen posts. `counts.skipped` also counts those that were not chosen, by reason."""

    posts: list[PostToLabel]
    counts: ReadCounts

    def as_csv(self) -> bytes:
        """Return a sheet with a row for each post and target, and an empty column for the label."""
        rows = (
            [text, target, "", _id_cell(post_id)]
            for text, post_id, targets in self.posts
            for target in targets
        )
        return as_spreadsheet(["text", "target", "label", "post_id"], rows)


class ExcludedPosts(NamedTuple):
    """The posts that a sample must leave out, by their ids and by their normalised texts."""

    ids: set[str]
    texts: set[str]

    @classmethod
    def of_sheets(cls, names: Sequence[str]) -> Self:
        """Collect the posts of earlier sheets for labelling, so that none is drawn again.

        `names` are the sheets' paths. A sheet need not be labelled, and a spreadsheet may have
        saved it.
        """
        excluded = cls(set(), set())
        shape = FormatHints(is_header=lambda cells: bool(find_columns(cells, _TEXT_COLUMNS)))
        for name in names:
            rows = [fields for _, fields in numbered_rows(locate(name, "a sheet"), shape)]
            text_cells = (first_value(row, _TEXT_COLUMNS) for row in rows)
            texts = [str(cell) for cell in text_cells if cell]
            if not texts:
                raise InputError(
                    f"{name}: it has no posts in a column named text. "
                    "Give --exclude a sheet such as `tdsc sample` writes."
                )
            excluded.texts.update(text_key(_plain_line(unguarded(text))) for text in texts)
            id_cells = (first_value(row, ["post_id"]) for row in rows)
            excluded.ids.update(str(cell).removeprefix("'") for cell in id_cells if cell)
        return excluded


def sample_posts(
    sources: Sequence[Source],
    hashtags: Sequence[str],
    watchlist: Watchlist | None,
    most: int | None,
    seed: int,
    only_watchlist: bool = False,
    excluded: ExcludedPosts | None = None,
    recogniser: str = "default",
) -> Sample:
    """Draw posts to label from the sources, no more than `most` if that is given.

    It takes posts with several targets, and as many with one. With `only_watchlist`, it is instead
    a plain random draw of posts that name a watchlist target. If there are `hashtags`, a post needs
    one of them. The draw depends on the `seed`, and not on the order of the posts.
    """
    wanted_tags = {tag.casefold() for given in hashtags for tag in re.findall(r"\w+", given)}
    if hashtags and not wanted_tags:
        raise InputError("A --hashtag is empty. Give one such as election2026.")
    counts = ReadCounts()
    # A post's lot is a hash of its text, so copies share one, and the lots' order is random.
    posts_by_lot: dict[bytes, PostToLabel] = {}
    for post in _posts_with_targets(
        sources,
        wanted_tags,
        watchlist,
        only_watchlist,
        excluded,
        load_recogniser(recogniser),
        counts,
    ):
        lot = blake2b(f"{seed} {text_key(post.text)}".encode(), digest_size=12).digest()
        if lot in posts_by_lot:
            counts.skipped["duplicate"] += 1
        posts_by_lot[lot] = min(post, posts_by_lot.get(lot, post))
    drawn = sorted(posts_by_lot) if only_watchlist else _balanced_lots(posts_by_lot, most)
    chosen = [posts_by_lot[lot] for lot in sorted(drawn[:most])]
    counts.skipped["not_drawn"] = len(posts_by_lot) - len(chosen)
    counts.skipped = +counts.skipped  # The plus leaves out reasons with a count of zero.
    return Sample(chosen, counts)


def _posts_with_targets(
    sources: Sequence[Source],
    hashtags: set[str],
    watchlist: Watchlist | None,
    only_watchlist: bool,
    excluded: ExcludedPosts | None,
    recogniser: Recogniser,
    counts: ReadCounts,
) -> Iterator[PostToLabel]:
    """Yield each post that could be labelled, with its targets, and count why others are not."""
    matcher = WatchlistMatcher(watchlist) if watchlist else None
    listed = {target.name for target in watchlist.targets} if watchlist else set()
    for chunk in read_chunks(sources):
        counts.add(chunk.counts)
        posts = list(_eligible_posts(chunk.posts, hashtags, counts.skipped))
        texts = [_plain_line(post.text) for post in posts]
        found = find_mentions(texts, recogniser, matcher)
        for post, text, mentions in zip(posts, texts, found, strict=True):
            if excluded and (post.post_id in excluded.ids or text_key(text) in excluded.texts):
                counts.skipped["in_another_sheet"] += 1
                continue
            if only_watchlist:
                mentions = [mention for mention in mentions if mention.target in listed]
            targets = _targets_as_written(text, mentions)
            if not targets:
                counts.skipped["no_target"] += 1
            elif len(targets) > MAX_TARGETS_TO_LABEL:
                counts.skipped["too_many_targets"] += 1
            else:
                yield PostToLabel(text, post.post_id, targets)


def _balanced_lots(posts_by_lot: dict[bytes, PostToLabel], most: int | None) -> list[bytes]:
    """Draw posts with several targets, then as many with one, and return their lots.

    A lot is a post's random key, and the lowest are drawn first. Posts with several targets fill no
    more than half of `most`, the sample's size, rounded up.
    """
    lots = sorted(posts_by_lot)
    several = [lot for lot in lots if len(posts_by_lot[lot].targets) > 1]
    single = [lot for lot in lots if len(posts_by_lot[lot].targets) == 1]
    if most is not None:
        several = several[: (most + 1) // 2]
    return several + single[: len(several)]


def _id_cell(post_id: str) -> str:
    """Put an apostrophe before a numeric id, which keeps a spreadsheet from rounding it."""
    return f"'{post_id}" if post_id.isdigit() else post_id


def _plain_line(text: str) -> str:
    """Return the text on one line, with single spaces and with HTML entities decoded."""
    return " ".join(PlainText(text).text.split())


def _eligible_posts(posts: list[Post], hashtags: set[str], skipped: Counter[str]) -> Iterator[Post]:
    """Yield the posts that are neither retweets nor too long, and have one of the hashtags.

    If no hashtags are given, none is needed. Each other post is counted in `skipped`, under its
    reason.
    """
    for post in posts:
        if hashtags and hashtags.isdisjoint(_HASHTAG.findall(post.text.casefold())):
            skipped["no_hashtag"] += 1
        elif post.is_retweet:
            skipped["retweet"] += 1
        elif len(post.text) > MAX_CHARACTERS_TO_LABEL:
            skipped["too_long"] += 1
        else:
            yield post


def _targets_as_written(text: str, mentions: list[FoundMention]) -> list[str]:
    """Return each target once, spelled as in its first mention.

    A labelled file finds its target again by searching the text for that spelling, so a spelling
    that such a search would miss is left out.
    """
    spellings: dict[str, str] = {}
    for mention in mentions:
        spellings.setdefault(mention.target, text[mention.start : mention.end])
    return [spelling for spelling in spellings.values() if find_name(text, spelling)]
