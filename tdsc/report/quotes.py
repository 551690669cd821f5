"""The most positive and most negative posts behind a number."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from tdsc.analysis.votes import Votes
from tdsc.readers.platforms import link_to
from tdsc.text import PlainText

QUOTES_OF_A_SIDE = 3
LONGEST_QUOTE = 320

PostName = tuple[str, str | None, str | None]
"""A post's id, its platform, and the id of its version if that differs."""


class Quote(NamedTuple):
    """`text` is empty where the store keeps none. `source` is a link, or else the post's id.

    `net` is `p_positive - p_negative`, which tells a strong post from a mild one.
    """

    target: str
    day: str
    net: float
    text: str
    source: str
    is_link: bool
    is_positive: bool

    @classmethod
    def of(cls, target: str, day: str, net: float, post: PostName, text: str) -> Self:
        link = link_to(*post)
        return cls(target, day, net, text, link or post[0], bool(link), net > 0)

    @property
    def strength(self) -> float:
        return abs(self.net)


def strongest_quotes(votes: Votes) -> list[Quote]:
    """For each day, target and side, the strongest few posts, with no text twice."""
    rows = votes.database.rows(f"""
        with starts as (
            select day, post_id, target, min(start) as start from day_mentions group by all
        ), texts as (
            from votes join starts using (day, post_id, target) where label != 'neutral'
            qualify row_number() over (
                partition by day, target, label, text_key order by created_at, post_id
            ) = 1
        )
        select target, day, expected_net, post_id, platform, version_id, start from texts
        qualify row_number() over (
            partition by day, target, label order by abs(expected_net) desc, created_at, post_id
        ) <= {QUOTES_OF_A_SIDE}
        order by day, abs(expected_net) desc, created_at, post_id, target
    """)
    texts = votes.texts({(day, post_id) for _, day, _, post_id, *_ in rows})
    return [
        Quote.of(
            target, day, net, (key, platform, version), around(texts.get((day, key), ""), start)
        )
        for target, day, net, key, platform, version, start in rows
    ]


def within_budget(quotes: Sequence[Quote], first_days: Iterable[str], size: int) -> list[Quote]:
    """The strongest of each period come first, then each day's strongest, newest day first.

    `size` is in bytes.
    """
    strongest_first = sorted(quotes, key=lambda quote: -quote.strength)
    order = dict(_ranked(strongest_first, by_day=True))
    for first in first_days:
        of_period = _ranked([x for x in strongest_first if x.day >= first], by_day=False)
        order |= {quote: -1 for quote, rank in of_period if rank < QUOTES_OF_A_SIDE}
    newest_first = sorted(order, key=lambda quote: quote.day, reverse=True)
    listed = sorted(newest_first, key=order.__getitem__)
    sizes = np.cumsum(
        [len(json.dumps(quote)) + 5 * sum(map(quote.text.count, "<>&'")) for quote in listed]
    )
    return listed[: sizes.searchsorted(size)]


def _ranked(quotes: Iterable[Quote], by_day: bool) -> Iterator[tuple[Quote, int]]:
    counts: dict[tuple[object, ...], int] = defaultdict(int)
    for quote in quotes:
        key = quote.target, quote.is_positive, by_day and quote.day
        yield quote, counts[key]
        counts[key] += 1


def around(text: str, start: int) -> str:
    first = max(min(start - LONGEST_QUOTE // 2, len(text) - LONGEST_QUOTE), 0)
    part = PlainText(text[first : first + LONGEST_QUOTE]).text
    return "…" * (first > 0) + part + "…" * (first + LONGEST_QUOTE < len(text))
