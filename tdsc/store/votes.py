"""A post's one vote for each of its targets, and what authors' votes add up to."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.store.intervals import Estimates, estimate
from tdsc.store.tables import PROBABILITIES

VOTER = ["author_key", "text_hash", "is_retweet"]
AUTHOR_SUMS = ("posts", "net", "square")


def votes_of(posts: pa.Table, mentions: pa.Table) -> pa.Table:
    """A vote is the mean of the mentions' probabilities, with its post's `VOTER` columns."""
    means = mentions.group_by(["target", "post_id"], use_threads=False).aggregate(
        [([], "count_all"), *((name, "mean") for name in PROBABILITIES)]
    )
    net = pc.subtract(means["p_positive_mean"], means["p_negative_mean"])
    of_posts = posts.select(VOTER).take(pc.index_in(means["post_id"], posts["post_id"]))
    return pa.table(
        {
            **{name: means[name] for name in ("target", "post_id")},
            **{name: means[f"{name}_mean"] for name in PROBABILITIES},
            **{name: of_posts[name] for name in VOTER},
            "mentions": means["count_all"],
            "posts": np.ones(len(means)),
            "net": net,
            "square": pc.multiply(net, net),
        }
    )


def by_author(votes: pa.Table) -> pa.Table:
    """The sums for each target and author, of votes or of several tables of such sums."""
    keys = ["target", "author_key"]
    sums = votes.group_by(keys, use_threads=False).aggregate([(x, "sum") for x in AUTHOR_SUMS])
    return sums.rename_columns([*keys, *AUTHOR_SUMS])


def estimates_of(votes: pa.Table) -> tuple[pa.Array, Estimates]:
    """The targets, and the estimates of their net sentiment in that order."""
    sums = by_author(votes)
    targets = sums["target"].unique()
    groups = pc.index_in(sums["target"], targets).to_numpy()
    return targets, estimate(groups, *(sums[name].to_numpy() for name in AUTHOR_SUMS))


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
