"""Chooses the most positive and most negative posts that the report quotes."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from tdsc.analysis.votes import Votes
from tdsc.readers.post_links import link_to
from tdsc.text import PlainText

QUOTES_OF_A_SIDE = 3
LONGEST_QUOTE = 320

PostAddress = tuple[str, str | None, str | None]
"""A post's id, its platform, and the id of its version if that differs."""


class Quote(NamedTuple):
    """A post that the report shows for a target.

    `text` is empty where the store keeps none. `source` is a link, or else the post's id. `net` is
    `p_positive - p_negative`, which tells a strong post from a mild one.
    """

    target: str
    day: str
    net: float
    text: str
    source: str
    is_link: bool
    is_positive: bool

    @classmethod
    def of(cls, target: str, day: str, net: float, post: PostAddress, text: str) -> Self:
        """Return a quote of this post, with a link to it if its platform allows one."""
        link = link_to(*post)
        return cls(target, day, net, text, link or post[0], bool(link), is_positive=net > 0)

    @property
    def strength(self) -> float:
        """How clearly positive or negative the post is, from 0 to 1."""
        return abs(self.net)


def strongest_quotes(votes: Votes) -> list[Quote]:
    """Return the few most positive and most negative posts of each day and target.

    Of several posts with one text, only the earliest is considered.
    """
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
    quotes = []
    for target, day, net, post_id, platform, version_id, start in rows:
        text = excerpt(texts.get((day, post_id), ""), start)
        quotes.append(Quote.of(target, day, net, (post_id, platform, version_id), text))
    return quotes


def within_budget(quotes: Sequence[Quote], first_days: Iterable[str], size: int) -> list[Quote]:
    """Choose the quoted posts to keep, so that they fit in `size` bytes of the page.

    First come the most strongly positive and negative of each period, which runs from one of
    `first_days` to the report's end. Then comes each day's strongest, the newest day first, then
    each day's second strongest, and so on.
    """
    strongest_first = sorted(quotes, key=lambda quote: -quote.strength)
    priority = dict(_ranks(strongest_first, is_by_day=True))
    for first_day in first_days:
        in_period = [quote for quote in strongest_first if quote.day >= first_day]
        for quote, rank in _ranks(in_period, is_by_day=False):
            if rank < QUOTES_OF_A_SIDE:
                priority[quote] = -1
    newest_first = sorted(priority, key=lambda quote: quote.day, reverse=True)
    most_needed_first = sorted(newest_first, key=priority.__getitem__)
    running_bytes = np.cumsum([_bytes_in_page(quote) for quote in most_needed_first])
    return most_needed_first[: running_bytes.searchsorted(size)]


def _ranks(quotes: Iterable[Quote], is_by_day: bool) -> Iterator[tuple[Quote, int]]:
    """Yield each quote with its rank, from 0, among those of the same target and polarity.

    The ranks follow the given order. With `is_by_day`, each day is ranked on its own.
    """
    seen = Counter[tuple[str, bool, str | None]]()
    for quote in quotes:
        key = quote.target, quote.is_positive, quote.day if is_by_day else None
        yield quote, seen[key]
        seen[key] += 1


def _bytes_in_page(quote: Quote) -> int:
    """Return the quote's size as JSON in the page, which escapes each of <>&' as six bytes."""
    return len(json.dumps(quote)) + 5 * sum(map(quote.text.count, "<>&'"))


def excerpt(text: str, start: int) -> str:
    """Return up to `LONGEST_QUOTE` characters around the offset `start`, with … at each cut."""
    first = max(min(start - LONGEST_QUOTE // 2, len(text) - LONGEST_QUOTE), 0)
    end = first + LONGEST_QUOTE
    prefix = "…" if first > 0 else ""
    suffix = "…" if end < len(text) else ""
    return prefix + PlainText(text[first:end]).text + suffix
