"""What the labels say of each target, over the posts that they were drawn from."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.audited_figures import audit_by_chances, load_chances
from tdsc.analysis.time_range import TimeRange, When
from tdsc.analysis.votes import Votes, load_votes
from tdsc.errors import InputError
from tdsc.store.audits import Audits
from tdsc.store.daily_sentiment import sentiment_of, with_nulls
from tdsc.store.layout import Store


def audit_result(
    store: Store, names: Sequence[str], start: When, end: When, width: float
) -> tuple[pa.Table, list[str]]:
    """One row a target, and notes. `more_labels` would narrow its interval to `width`."""
    if not len((audits := Audits.read(store)).labelled):
        raise InputError(
            f"{store.folder}: it has no audit labels. Draw posts with --draw N --output FILE.csv, "
            "label them, and give that file to --labels."
        )
    times = TimeRange.between(start, end, store.settings.timezone)
    with load_votes(store, times, names or None) as votes:
        if not len(rows := audit_rows(votes, audits, width)):
            raise InputError(f"{store.folder}: no labelled draw is of those targets in that range.")
        return rows, votes.notes + _left_out(votes)


def audit_rows(votes: Votes, audits: Audits, width: float) -> pa.Table:
    """`audits` must have labels."""
    load_chances(votes.database, audits)
    drawn_from = "from votes semi join chances using (day, post_id, target)"
    sentiment = sentiment_of(votes.database, f"select *, 0 as period {drawn_from}")
    audit, net = audit_by_chances(votes.database, sentiment), sentiment.net
    days = votes.database.table(f"""
        select target, min(day) as first_day, max(day) as last_day,
            string_agg(distinct labeller, ', ' order by labeller) as labellers
        from ({drawn_from}) left join (
            select record_hash, target, coalesce(labeller, 'not recorded') as labeller
            from drawn where label is not null
        ) using (record_hash, target)
        group by target order by target
    """)
    columns = {
        **dict(zip(days.column_names, days.columns, strict=True)),
        "posts": net.posts,
        "agreement": with_nulls(audit.agreement),
        "net_sentiment": net.mean,
        "bias": with_nulls(net.mean - audit.estimates.mean),
        **audit.columns(),
        "more_labels": pc.cast(with_nulls(audit.estimates.labels_for(width)), pa.int64()),
    }
    return pa.table(columns).sort_by([("posts", "descending"), ("target", "ascending")])


def _left_out(votes: Votes) -> list[str]:
    unseen = votes.database.rows("""
        select target, count(*) from votes anti join chances using (day, post_id, target)
        where target in (select target from draws) group by target order by target
    """)
    return [
        f"Posts on {x} that no labelled draw covers, and that are left out: {n:,}"
        for x, n in unseen
    ]
