"""A post's one vote for each of its targets, and what authors' votes add up to."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.stats.intervals import Estimates, estimate
from tdsc.store.tables import PROBABILITIES, UNKNOWN_AUTHOR

VOTER = ["author_key", "created_at", "text_hash", "is_retweet"]
AUTHOR_SUMS = ("posts", "net", "square")


def votes_of(posts: pa.Table, mentions: pa.Table) -> pa.Table:
    """A vote is the mean of the mentions' probabilities, with its post's `VOTER` columns.

    `posts` is one whole day. A post with no known author is an author of its own.
    """
    means = mentions.group_by(["target", "post_id"], use_threads=False).aggregate(
        [([], "count_all"), *((name, "mean") for name in PROBABILITIES)]
    )
    net = pc.subtract(means["p_positive_mean"], means["p_negative_mean"])
    of_posts = posts.select(VOTER).take(pc.index_in(means["post_id"], posts["post_id"]))
    is_unknown = pc.equal(of_posts["author_key"], UNKNOWN_AUTHOR)
    times = of_posts["created_at"].cast(pa.int64()).cast(pa.string())
    own_keys = pc.binary_join_element_wise(means["post_id"], times, " ")
    knows_authors = pc.any(pc.not_equal(posts["author_key"], UNKNOWN_AUTHOR)).as_py()
    return pa.table(
        {
            **{name: means[name] for name in ("target", "post_id")},
            **{name: means[f"{name}_mean"] for name in PROBABILITIES},
            **{name: of_posts[name] for name in VOTER},
            "author_key": pc.if_else(is_unknown, own_keys, of_posts["author_key"]),
            "on_days_with_authors": np.full(len(means), float(bool(knows_authors))),
            "mentions": means["count_all"],
            "posts": np.ones(len(means)),
            "net": net,
            "square": pc.multiply(net, net),
        }
    )


def by_author(votes: pa.Table) -> pa.Table:
    """The sums for each target and author, of votes or of several tables of such sums."""
    keys = ["target", "author_key"]
    names = [*AUTHOR_SUMS, "on_days_with_authors"]
    sums = votes.group_by(keys, use_threads=False).aggregate([(x, "sum") for x in names])
    return sums.rename_columns([*keys, *names])


def estimates_of(votes: pa.Table) -> tuple[pa.Array, Estimates]:
    """The targets, and the estimates of their net sentiment in that order.

    Where no author is known, one account may have written it all, so there is no interval.
    """
    sums = by_author(votes)
    targets = sums["target"].unique()
    groups = pc.index_in(sums["target"], targets).to_numpy()
    net = estimate(groups, *(sums[name].to_numpy() for name in AUTHOR_SUMS))
    known = np.where(np.bincount(groups, sums["on_days_with_authors"].to_numpy()), 1, np.nan)
    return targets, net._replace(variance=net.variance * known, degrees=net.degrees * known)


def by_text(votes: pa.Table) -> pa.Table:
    """Each target's `texts` and their `net` sum. Retweets have no vote, and copies share one."""
    own = votes.filter(pc.invert(votes["is_retweet"]))
    texts = own.group_by(["target", "text_hash"], use_threads=False).aggregate([("net", "mean")])
    sums = texts.group_by("target", use_threads=False).aggregate(
        [([], "count_all"), ("net_mean", "sum")]
    )
    return sums.rename_columns(["target", "texts", "net"])


def net_of_originals(sums: pa.Table, targets: pa.Array) -> np.ndarray:
    """From one or more tables of `by_text`. NaN for a target that has only retweets."""
    totals = sums.group_by("target", use_threads=False).aggregate(
        [("texts", "sum"), ("net", "sum")]
    )
    means = pc.divide(totals["net_sum"], totals["texts_sum"])
    return means.take(pc.index_in(targets, totals["target"])).to_numpy()
