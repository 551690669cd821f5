from hypothesis import given, settings
from hypothesis import strategies as st

from tests.in_process import assert_same_tables, read_table
from tests.store.records import mention, scored


def record(number, text, author, party):
    mentions = map(mention, text)
    return scored(number, *mentions, day=4 + number % 2, author=author, text=text, party=party)


RECORDS = st.builds(
    record,
    st.integers(0, 3),
    st.sampled_from(["a", "b", "ab"]),
    st.sampled_from(["", "gull", "tern"]),
    st.sampled_from([None, "Harbor"]),
)


@settings(max_examples=40)
@given(st.lists(st.lists(RECORDS, max_size=8), max_size=3), st.randoms())
def test_the_tables_depend_only_on_the_set_of_records(add, tmp_path_factory, runs, rng):
    everything = [record for run in runs for record in run] * 2
    rng.shuffle(everything)
    at_once = add(tmp_path_factory.mktemp("once"), everything)
    by_night = add(tmp_path_factory.mktemp("nights"), [])
    for run in runs:
        add(by_night, run)
    assert_same_tables(at_once, by_night)


def test_the_longer_text_replaces_a_post_and_its_mentions(add, tmp_path):
    for text in ("x", "ab", "y"):
        add(tmp_path, [record(0, text, "gull", None)])
    assert [row["text"] for row in read_table(tmp_path, "posts")] == ["ab"]
    assert [row["target"] for row in read_table(tmp_path, "target_sentiment")] == ["a", "b"]


def test_records_that_disagree_on_the_author_give_the_same_count_under_any_key(add, tmp_path):
    records = [record(0, "a", author, None) for author in ("", "gull", "tern")]
    stores = [add(tmp_path / str(n), [*records, record(2, "a", "gull", None)]) for n in range(12)]
    assert len({read_table(store, "target_sentiment")[0]["authors"] for store in stores}) == 1
    assert "unknown" not in {row["author_key"] for row in read_table(stores[0], "posts")}
