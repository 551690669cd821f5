"""Records of known posts, as careless sources give them, in any order and any split into runs."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdsc.maintenance.check import check_store
from tdsc.readers.ids import derived_id
from tdsc.records import Post
from tdsc.storage import storage_path
from tdsc.store.merging import update
from tests.in_process import assert_same_tables, read_table, tweet_id
from tests.store.records import mention, scored

FIRST = datetime(2026, 5, 5, 3, 30, 12, tzinfo=UTC)
OFFSET = -240
TIMES = [FIRST + timedelta(minutes=7 * number) for number in range(4)]
IDS = [tweet_id(TIMES[0].isoformat(), 1), tweet_id(TIMES[1].isoformat(), 1), "7", "7"]


def record(number, source):
    """Return a scored record of one of four posts, as a source with these faults gives it.

    Every post has a text of its own, and the last two share a row number.
    """
    post_id, time, offset, precision = IDS[number], TIMES[number], OFFSET, "second"
    text, author = f"post {number} in full", "gull"
    if "local" in source:
        time, offset = time + timedelta(minutes=OFFSET), None
    if "minute" in source:
        time, precision = time.replace(second=0), "minute"
    if "cut" in source and post_id != "7":  # only a trusted id joins two texts
        text = text[:6]
    if "no id" in source:
        post_id = derived_id(time, author, text)
    written = {"utc_offset": offset, "time_precision": precision}
    _, mentions, file = scored(post_id, mention(text))
    return (
        Post(post_id, time, f"{time:%F}", author, text, False, [None], [], **written),
        mentions,
        file,
    )


SOURCES = ["whole", "local", "local minute", "cut", "local cut", "no id", "no id local minute"]
RECORDS = st.tuples(st.integers(0, 3), st.sampled_from(SOURCES))


@settings(max_examples=6)
@given(
    runs=st.lists(st.lists(RECORDS, max_size=6), max_size=3),
    purged=st.booleans(),
    day_by_day=st.booleans(),
)
def test_each_post_counts_once_however_it_comes(add, tmp_path_factory, runs, purged, day_by_day):
    purge = IDS[:1] if purged else []
    by_night = tmp_path_factory.mktemp("nights")
    wholes = [record(number, "whole") for number in range(4)]
    with pytest.MonkeyPatch.context() as patch:
        if day_by_day:  # tests/store/test_parts.py splits the days themselves
            patch.setattr(update, "group_days", lambda days, *_, **__: [[day] for day in days])
        everything = [record(*pair) for run in runs for pair in run]
        at_once = add(tmp_path_factory.mktemp("once"), everything[::-1], purge)
        for run in runs:
            add(by_night, [record(*pair) for pair in run])
        assert_same_tables(add(by_night, [], purge), at_once)
        posts = read_table(add(by_night, wholes), "posts")
    expected = [(time, f"post {number} in full") for number, time in enumerate(TIMES)]
    assert [(row["created_at"], row["text"]) for row in posts] == expected[len(purge) :]
    assert check_store(storage_path(by_night)).faults == []
