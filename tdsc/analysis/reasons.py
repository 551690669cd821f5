"""Why net sentiment moved: the same accounts, other accounts, and the most repeated posts."""

from collections import defaultdict
from typing import NamedTuple

from tdsc.analysis.pairs import Pairs
from tdsc.analysis.votes import Votes
from tdsc.database import read_sql

POSTS_NAMED = 3


class Repeated(NamedTuple):
    """A text, by its first post. Its `contribution` is how much less the change is without it.

    That is None if it is all that one side has. `text` is None unless the store keeps it.
    """

    day: str
    post_id: str
    platform: str | None
    version_id: str | None
    posts_after: int
    posts_before: int
    net_sentiment: float
    contribution: float | None = None
    text: str | None = None


class Reasons(NamedTuple):
    """`same_accounts` and `different_accounts` add up to the change, and are None with no authors.

    `repeated_posts` cuts across them: it is the contribution of the `most_repeated` together.
    """

    same_accounts: float | None
    different_accounts: float | None
    accounts_on_both_sides: int
    repeated_posts: float | None
    most_repeated: list[Repeated]


def reasons_for(votes: Votes, pairs: Pairs) -> list[Reasons]:
    """For pairs of a later period and an earlier one."""
    database, texts = pairs.database, defaultdict(list)
    accounts = {pair: rest for pair, *rest in database.rows(read_sql("analysis/sql/accounts.sql"))}
    for pair, *text, _ in database.rows(
        f"from ({read_sql('analysis/sql/repeated.sql')}) where rank <= {POSTS_NAMED} order by rank"
    ):
        texts[pair].append(Repeated(*text))
    kept = votes.texts({(x.day, x.post_id) for own in texts.values() for x in own})
    reasons = []
    for pair, change in enumerate((pairs.one.mean - pairs.other.mean).tolist()):
        count, same = accounts.get(pair, (0, 0.0))
        reasons.append(
            Reasons(
                same if pairs.has_authors[pair] else None,
                change - same if pairs.has_authors[pair] else None,
                count,
                _contribution(pairs, pair, texts[pair]),
                [
                    x._replace(contribution=_contribution(pairs, pair, [x]), text=kept.get(x[:2]))
                    for x in texts[pair]
                ],
            )
        )
    return reasons


def _contribution(pairs: Pairs, pair: int, texts: list[Repeated]) -> float | None:
    lifts = []
    for side, counts in (
        (pairs.one, [text.posts_after for text in texts]),
        (pairs.other, [text.posts_before for text in texts]),
    ):
        if not (rest := side.posts[pair] - sum(counts)):
            return None
        distances = (text.net_sentiment - side.mean[pair] for text in texts)
        lifts.append(sum(n * x for n, x in zip(counts, distances, strict=True)) / rest)
    return float(lifts[0] - lifts[1])
