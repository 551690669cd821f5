"""The most positive and most negative mentions behind a number."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.platforms import link_to
from tdsc.text import PlainText

QUOTES_OF_A_SIDE = 3
LONGEST_QUOTE = 320
BYTES_OF_QUOTES = 3_500_000

_BLUESKY = re.compile(r"at://([\w:.-]+)/app\.bsky\.feed\.post/(\w+)", re.ASCII)


class Quote(NamedTuple):
    """`text` is empty where the store keeps none. `source` is a link, or else the post's id."""

    target: str
    day: str
    net: float
    text: str
    source: str
    is_link: bool


def quotes_of_day(day: str, posts: pa.Table, mentions: pa.Table) -> Iterator[Quote]:
    """For each target and side, the strongest few, with no text twice."""
    net = pc.subtract(mentions["p_positive"], mentions["p_negative"]).to_numpy()
    of_posts = posts.drop_columns("post_id").take(
        pc.index_in(mentions["post_id"], posts["post_id"])
    )
    rows = np.argsort(-abs(net), kind="stable")
    keys = mentions["target"], mentions["label"], of_posts["text_hash"]
    taken: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row, target, label, text_hash in zip(
        rows.tolist(), *(x.take(rows).to_pylist() for x in keys), strict=True
    ):
        seen = taken[target, label]
        if label != "neutral" and len(seen) < QUOTES_OF_A_SIDE and text_hash not in seen:
            seen.add(text_hash)
            text = of_posts["text"][row].as_py() if "text" in posts.column_names else ""
            text = _around(text, mentions["start"][row].as_py())
            post_id = mentions["post_id"][row].as_py()
            link = link_to(post_id, None)
            yield Quote(target, day, round(float(net[row]), 2), text, link or post_id, bool(link))


def within_budget(quotes: Sequence[Quote], first_days: Iterable[str]) -> list[Quote]:
    """The strongest of each period come first, then each day's strongest, newest day first."""
    strongest_first = sorted(quotes, key=lambda quote: -abs(quote.net))
    order = dict(_ranked(strongest_first, by_day=True))
    for first in first_days:
        of_period = _ranked([x for x in strongest_first if x.day >= first], by_day=False)
        order |= {quote: -1 for quote, rank in of_period if rank < QUOTES_OF_A_SIDE}
    newest_first = sorted(order, key=lambda quote: quote.day, reverse=True)
    listed = sorted(newest_first, key=order.__getitem__)
    sizes = np.cumsum(
        [len(json.dumps(quote)) + 5 * sum(map(quote.text.count, "<>&'")) for quote in listed]
    )
    return listed[: sizes.searchsorted(BYTES_OF_QUOTES)]


def _ranked(quotes: Iterable[Quote], by_day: bool) -> Iterator[tuple[Quote, int]]:
    counts: dict[tuple[object, ...], int] = defaultdict(int)
    for quote in quotes:
        key = quote.target, quote.net > 0, by_day and quote.day
        yield quote, counts[key]
        counts[key] += 1


def _around(text: str, start: int) -> str:
    first = max(min(start - LONGEST_QUOTE // 2, len(text) - LONGEST_QUOTE), 0)
    part = PlainText(text[first : first + LONGEST_QUOTE]).text
    return "…" * (first > 0) + part + "…" * (first + LONGEST_QUOTE < len(text))
