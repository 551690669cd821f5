"""Reads the posts' weights from the column that `--weight` names, and warns of what they do."""

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.column_values import LEAST_ID, amount_in, stands_for_no_number
from tdsc.analysis.votes import Votes
from tdsc.analysis.weighted_sentiment import weighted_sentiment_of
from tdsc.errors import InputError
from tdsc.store.daily_sentiment import Sentiment, sentiment_of

FEW_EFFECTIVE_POSTS = 10


def question_sentiment(votes: Votes, query: str) -> Sentiment:
    """Return what `sentiment_of` does for a query on `votes`, with the question's weights if any.

    What the user should know about the weights is added to the question's notes.
    """
    if not votes.weight:
        return sentiment_of(votes.database, query)
    votes.database.run(f"create or replace view weighed as {query}")
    _read_weights(votes)
    _note_odd_weights(votes)
    sentiment = weighted_sentiment_of(
        votes.database,
        """
        select weighed.*, greatest(coalesce(number, 0), 0) as weight
        from weighed left join weights using (written_weight)
        """,
    )
    _note_heavy_posts(votes, sentiment.totals)
    return sentiment


def weight_in(value: str) -> float | None:
    """Return the number that a value such as "12", "1,234" or "1.2K" stands for.

    A mark for a missing number, such as "NaN", gives None. Anything else raises `ValueError`.
    """
    if stands_for_no_number(value):
        return None
    number = amount_in(value)
    if number is None or abs(number) >= LEAST_ID:
        raise ValueError(value)
    return float(number)


def _read_weights(votes: Votes) -> None:
    """Create the table `weights`, with the `number` that each `written_weight` stands for."""
    rows = votes.database.rows(
        "select distinct written_weight from weighed where written_weight is not null order by all"
    )
    written = [value for (value,) in rows]
    try:
        numbers = pa.array(list(map(weight_in, written)), pa.float64())
    except ValueError as error:
        raise InputError(
            f"--weight {votes.weight}: a post has the value {str(error)[:40]!r} there, which is no "
            "weight. Give a column of numbers, written like 12, 0.5, 1,234 or 1.2K."
        ) from None
    weights = {"written_weight": pa.array(written, pa.string()), "number": numbers}
    votes.database.create("weights", pa.table(weights))


def _note_odd_weights(votes: Votes) -> None:
    """Tell the user which posts count for nothing, and that retweets may count likes twice.

    Refuse the question if no post has a weight.
    """
    [(posts, missing, negative, zero, retweets)] = votes.database.rows("""
        select count(*), count(*) filter (number is null), count(*) filter (number < 0),
            count(*) filter (number = 0), count(*) filter (is_retweet and number > 0)
        from (select distinct day, post_id, is_retweet, written_weight from weighed)
        left join weights using (written_weight)
    """)
    if posts and posts == missing + negative + zero:
        raise InputError(
            f"--weight {votes.weight}: none of these {posts:,} posts has a number above 0 there. "
            "Give another column, or leave --weight out."
        )
    counts = {"with 0": zero, "with a number below 0": negative, "with no number": missing}
    listed = ", ".join(f"{count:,} {cause}" for cause, count in counts.items() if count)
    if listed:
        votes.notes.append(
            f"Of {posts:,} posts, these count for nothing by {votes.weight}: {listed}."
        )
    if retweets:
        votes.notes.append(
            f"Retweets that have a weight: {retweets:,}. If your export gives a retweet its "
            f"original's {votes.weight}, those count again. Then add --where is_retweet=false."
        )


def _note_heavy_posts(votes: Votes, totals: pa.Table) -> None:
    """Warn of the figures that rest on a few heavy posts among many."""
    is_few = pc.field("effective_posts") < FEW_EFFECTIVE_POSTS
    carried = totals.filter(is_few & (pc.field("posts") >= 2 * FEW_EFFECTIVE_POSTS))
    if len(carried):
        largest = pc.max(carried["share_of_heaviest_post"]).as_py()
        votes.notes.append(
            f"A few heavy posts decide {len(carried):,} of these {len(totals):,} figures. In one, "
            f"a single post has {largest:.0%} of the weight. Look at the unweighted net too."
        )
