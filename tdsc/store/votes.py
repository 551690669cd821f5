"""A post's one vote for each of its targets, and what authors' votes add up to."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.store.intervals import Estimates, estimate
from tdsc.store.tables import PROBABILITIES

AUTHOR_SUMS = ("posts", "net", "square")


def votes_of(posts: pa.Table, mentions: pa.Table, columns: list[str]) -> pa.Table:
    """A vote is the mean of the mentions' probabilities, with some `columns` of its post."""
    means = mentions.group_by(["target", "post_id"], use_threads=False).aggregate(
        [([], "count_all"), *((name, "mean") for name in PROBABILITIES)]
    )
    net = pc.subtract(means["p_positive_mean"], means["p_negative_mean"])
    of_posts = posts.select(columns).take(pc.index_in(means["post_id"], posts["post_id"]))
    return pa.table(
        {
            **{name: means[name] for name in ("target", "post_id")},
            **{name: means[f"{name}_mean"] for name in PROBABILITIES},
            **{name: of_posts[name] for name in columns},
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
