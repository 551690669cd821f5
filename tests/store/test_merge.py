import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdsc.maintenance.purge import purge_posts
from tdsc.storage import storage_path
from tests.in_process import assert_same_tables, read_table
from tests.store.records import mention, scored


def tweet(name):
    """Return a trusted id that ends in a short name."""
    return f"146781036900{name}"


def record(number, text, author, party, version=0, has_history=True, late=False):
    """Return a scored record of one version of a post.

    Post 2 has the versions 2p, 2a and 2b. Without its history, a version looks like a post.
    """
    ids = [tweet(f"{number}{letter}") for letter in "pab"][: version + 1]
    post_id, *edits = ids if has_history else ids[-1:]
    day = 4 + number % 2 + (late and version and not has_history)
    fields = {"author": author, "text": text, "party": party, "edits": edits}
    return scored(post_id, *map(mention, text), day=day, platform="twitter", **fields)


RECORDS = st.builds(
    record,
    st.integers(0, 2),
    st.sampled_from(["a", "b", "ab"]),
    st.sampled_from(["", "gull", "tern"]),
    st.sampled_from([None, "Harbor"]),
    st.integers(0, 2),
    st.booleans(),
    st.booleans(),
)
PURGES = st.lists(st.sampled_from(["0p", "0a", "1b", "2a"]).map(tweet), max_size=1)


@settings(max_examples=10)
@given(st.lists(st.tuples(st.lists(RECORDS, max_size=8), PURGES), max_size=3), st.randoms())
def test_the_tables_depend_only_on_the_sets_of_records_and_purges(add, tmp_path_factory, runs, rng):
    everything = [record for records, _ in runs for record in records] * 2
    rng.shuffle(everything)
    purges = [post_id for _, ids in runs for post_id in ids]
    at_once = add(add(tmp_path_factory.mktemp("once"), [], purges), everything)
    by_night = add(tmp_path_factory.mktemp("nights"), [])
    for records, ids in runs:
        add(by_night, records)
        if ids:
            add(by_night, [], ids)
    assert_same_tables(at_once, by_night)


def test_the_last_version_wins_whatever_its_length(add, tmp_path):
    alone = record(0, "ab", "gull", None, version=1, has_history=False)
    for one in (alone, record(0, "x", "gull", None, version=2), record(0, "abc", "gull", None)):
        add(tmp_path, [one])
    [post] = read_table(tmp_path, "posts")
    assert (post["post_id"], post["version_id"], post["text"]) == (tweet("0p"), tweet("0b"), "x")
    assert [row["target"] for row in read_table(tmp_path, "mentions")] == ["x"]


@pytest.mark.parametrize("post_id", list(map(tweet, ["0p", "0a", "0b"])))
def test_the_id_of_any_version_purges_a_post_for_good(add, tmp_path, post_id):
    other = record(1, "b", "gull", None)
    add(add(tmp_path / "store", [record(0, "a", "gull", None, version=2), other]), [], [post_id])
    add(tmp_path / "store", [record(0, "a", "gull", None)])
    assert_same_tables(tmp_path / "store", add(tmp_path / "other", [other]))
    assert not list(tmp_path.glob("store/*/date=2026-05-04"))


def test_a_store_whose_posts_are_all_purged_still_opens(add, tmp_path):
    add(add(tmp_path, [record(0, "a", "gull", None)]), [], [tweet("0p")])
    assert read_table(tmp_path, "target_sentiment") == []
    assert [path.name for path in tmp_path.glob("*/date=*")] == ["date=1970-01-01"] * 3


def test_a_whole_value_beats_one_that_was_cut_short(add, tmp_path):
    add(tmp_path, [record(n, "a", "gull", party) for n in range(8) for party in ("Harbor", "Har")])
    add(tmp_path, [record(n, "a", "gu", "Harbor") for n in range(8)])
    assert {(r["author_length"], r["party"]) for r in read_table(tmp_path, "posts")} == {
        (4, "Harbor")
    }


def test_the_longer_text_replaces_a_post_and_its_mentions(add, tmp_path):
    for text in ("x", "ab", "y"):
        add(tmp_path, [record(0, text, "gull", None)])
    assert [row["text"] for row in read_table(tmp_path, "posts")] == ["ab"]
    assert [row["target"] for row in read_table(tmp_path, "target_sentiment")] == ["a", "b"]


def test_records_that_disagree_on_the_author_give_the_same_count_under_any_key(add, tmp_path):
    records = [record(0, "a", author, None) for author in ("", "gull", "tern")]
    stores = [add(tmp_path / str(n), [*records, record(2, "a", "gull", None)]) for n in range(8)]
    assert len({read_table(store, "target_sentiment")[0]["authors"] for store in stores}) == 1
    assert "unknown" not in {row["author_key"] for row in read_table(stores[0], "posts")}


def test_the_id_of_an_edit_is_not_called_unknown_when_it_purges_its_post(add, tmp_path):
    add(tmp_path, [record(0, "a", "gull", None, version=2)])
    purged = purge_posts(storage_path(tmp_path), [tweet("0a"), tweet("1p")])
    assert (purged.posts, purged.unmet) == (1, [tweet("1p")])
