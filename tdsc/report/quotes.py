"""The most positive and most negative mentions behind a number."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tdsc.platforms import link_to
from tdsc.store.database import Database
from tdsc.text import PlainText

QUOTES_OF_A_SIDE = 3
LONGEST_QUOTE = 320
BYTES_OF_QUOTES = 3_500_000


class Quote(NamedTuple):
    """`text` is empty where the store keeps none. `source` is a link, or else the post's id."""

    target: str
    day: str
    net: float
    text: str
    source: str
    is_link: bool


def strongest_quotes(database: Database) -> Iterator[Quote]:
    """For each day, target and side in `mentions`, the strongest few, with no text twice."""
    for target, day, net, text, start, post_id, platform in database.rows(f"""
        with texts as (
            select day, target, label, min(
                {{weakness: -abs(p_positive - p_negative), created_at: epoch_us(created_at),
                post_id: post_id, start: start, net: p_positive - p_negative}}
            ) as strongest
            from mentions join posts using (day, post_id)
            where label != 'neutral' group by day, target, label, text_hash
        ), chosen as (
            select day, target, strongest, strongest.post_id from texts
            qualify row_number() over (partition by day, target, label order by strongest)
                <= {QUOTES_OF_A_SIDE}
        )
        select target, day, strongest.net, text, strongest.start, post_id, platform
        from chosen join posts using (day, post_id) order by day, strongest, target
    """):
        link = link_to(post_id, platform)
        yield Quote(
            target, day, round(net, 2), _around(text or "", start), link or post_id, bool(link)
        )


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
