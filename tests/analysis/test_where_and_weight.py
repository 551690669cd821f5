"""The one kept column of these stores is called party. Here it holds a post's likes."""

import numpy as np
import pandas as pd
import pytest

from tdsc import open_store
from tdsc.analysis.column_values import as_numbers, comparable, group_order
from tdsc.analysis.weights import weight_in
from tests.store.records import leaning, scored

LIKES = {"0": 0, "-3": 0, "NaN": 0, None: 0, "2": 2, "10": 10, "10.0": 10, "1,200": 1200}

pytestmark = pytest.mark.filterwarnings("ignore:.*(count for nothing|heavy posts|no party)")


@pytest.fixture(scope="module")
def posts():
    """Return 240 posts of two days, of which those on YouTube name no author on the second."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "day": rng.choice([1, 2], 240),
            "platform": rng.choice(["twitter", "youtube"], 240),
            "author": rng.integers(40, size=240).astype(str),
            "written": rng.choice(np.array(list(LIKES)), 240),
            "target": rng.choice(["may", "bell"], 240),
            "net": rng.choice([-1, 0, 1], 240),
        },
        dtype=object,
    )
    frame.loc[(frame["platform"] == "youtube") & (frame["day"] == 2), "author"] = ""
    return frame.assign(likes=[LIKES[written] for written in frame["written"]])


def as_scored(posts):
    return [
        scored(
            10**18 + row.Index,
            leaning(row.net, row.target),
            day=row.day,
            author=row.author,
            text=f"post {row.Index}",
            party=row.written,
            platform=row.platform,
        )
        for row in posts.itertuples()
    ]


@pytest.fixture(scope="module")
def liked(add, posts, tmp_path_factory):
    return add(tmp_path_factory.mktemp("liked"), as_scored(posts))


def weighted_net(posts):
    return np.average(posts["net"], weights=posts["likes"])


def test_a_filter_gives_what_a_store_of_only_those_posts_would(tdsc, add, posts, liked, store):
    add(store, as_scored(posts.query("platform == 'youtube'")))
    where = {"where": "platform is youtube"}
    rows = tdsc("table", liked, "--where", "Platform= YouTube", "--json")
    assert rows == [pytest.approx(row | where) for row in tdsc("table", store, "--json")]
    assert [row["ci_low"] is None for row in rows] == [False, False, True, True]
    found = open_store(liked).compare("may", "bell", where={"platform": "youtube"})
    expected = tdsc("compare", store, "--target", "may", "--against", "bell", "--json")
    assert found["sentences"] == expected["sentences"]
    assert (found["where"], found["p"]) == (where["where"], pytest.approx(expected["p"]))
    two_stores = tdsc("compare", liked, "--with", store, "--where", "platform=youtube")
    assert "Only posts whose platform is youtube." in two_stores
    assert "{0} → {0} votes".format(sum(row["posts"] for row in rows)) in two_stores


def test_python_asks_why_as_the_command_does(tdsc, posts, liked):
    found = open_store(liked).why("may", end="2026-05-01", where="platform=x")
    flags = "--target", "may", "--to", "2026-05-01", "--where", "platform=x", "--json"
    assert found == tdsc("why", liked, *flags)
    assert found["posts"] == len(
        posts.query("platform == 'twitter' and target == 'may' and day == 1")
    )


def test_a_filter_reads_a_number_as_a_weight_does(tdsc, add, store):
    likes = ["1.2K", "1200", "1.2", "12K"]
    add(store, [scored(number, leaning(1), party=value) for number, value in enumerate(likes)])
    for typed, posts in {"1200": 2, "1.2k": 2, "12,000": 1}.items():
        [row] = tdsc("table", store, "--where", f"party={typed}", "--json")
        assert row["posts"] == posts


def test_one_column_takes_either_value_and_two_columns_both(posts, liked):
    where = {"party": [10.0, None], "platform": "x"}
    [row] = open_store(liked).table("all", targets="may", where=where).to_pylist()
    chosen = posts[posts["written"].isin(["10", "10.0", None])]
    assert row["posts"] == len(chosen.query("platform == 'twitter' and target == 'may'"))
    assert row["where"].endswith(" or empty, and platform is twitter")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--where platform=tiktok", "no post has this value. Give one of: "),
        ("--where language=en", "no post has a value in this column"),
        ("--where platform", "write it as COLUMN=VALUE"),
        ("--where party>=2", "write it as COLUMN=VALUE"),
        ("--where state=Ohio", "--keep-column party --keep-column state"),
        ("--weight platform", "has the value 'twitter' there, which is no weight"),
        ("--weight party --where party=0", "has a number above 0"),
    ],
)
def test_a_wrong_filter_or_weight_is_refused(tdsc, liked, flags, words):
    assert words in tdsc("table", liked, *flags.split(), fails=True)


def test_numbers_stay_numbers_and_a_group_with_no_weight_has_no_figure(liked):
    rows = open_store(liked).table("all", "party", "may", weight="party").to_pydict()
    assert rows["party"] == [-3, 0, 2, 10, 1200, None]
    assert [net is None for net in rows["net_sentiment"]] == [True, True, False, False, False, True]
    for column in "net_sentiment", "net_sentiment_unweighted":
        assert rows[column][2:5] == pytest.approx(rows["net_sentiment_unweighted"][2:5])
    assert all(rows["posts"])


def test_weighted_figures_agree_with_numpy(tdsc, posts, liked):
    may = posts.query("target == 'may'")
    [row] = tdsc("table", liked, "--per", "all", "--target", "may", "--weight", "PARTY", "--json")
    assert (row["posts"], row["total_weight"]) == (len(may), may["likes"].sum())
    assert row["net_sentiment"] == pytest.approx(weighted_net(may))
    assert row["share_positive"] - row["share_negative"] == pytest.approx(weighted_net(may))
    assert row["weight"] == "party"
    assert f"{(may['written'] == '-3').sum()} with a number below 0" in tdsc.notes

    found = open_store(liked).compare("may", split_at="2026-05-02", weight="party")

    def change(posts):
        return weighted_net(posts.query("day == 2")) - weighted_net(posts.query("day == 1"))

    assert found["difference"] == pytest.approx(change(may))
    for heavy in found["why"]["most_repeated"]:
        without = may.drop(int(heavy["post_id"]) - 10**18)
        assert heavy["contribution"] == pytest.approx(change(may) - change(without))
    assert len(found["why"]["most_repeated"]) == 3


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["10", "10.0", "1,234", "-2", "NaN"], [10, 10, 1234, -2, None]),
        (["1", "0.5", "1e-05"], [1.0, 0.5, 0.00001]),
        *(([text, "7"], None) for text in ["007", "1850000000000000001", "12e3", "4B", "1,23"]),
        (["NA"], None),
    ],
)
def test_a_column_is_numbers_only_if_none_of_its_values_would_be_damaged(values, numbers):
    found = as_numbers(values)
    assert repr(found and list(found.values())) == repr(numbers)


def test_values_match_and_sort_as_people_read_them():
    assert comparable(" SÜD") == comparable("su\u0308d")
    assert comparable("1850000000000000001") != comparable("1850000000000000002")
    assert comparable("007") != comparable("7") == comparable("7.0")
    assert comparable("1.25K") != comparable("1200") == comparable(" 1.2k") == comparable("1,200")
    assert sorted([None, "x", "109", "11", "2"], key=group_order) == ["2", "11", "109", "x", None]


def test_weights_are_read_as_platforms_write_them():
    assert list(map(weight_in, ["1,234", "1.2K", "3 m", "0.5", "n/a"])) == [
        1234,
        1200,
        3e6,
        0.5,
        None,
    ]
    for text in "1,5", "1.234.567", "inf", "K", "true", "1e+99":
        with pytest.raises(ValueError, match=text[0]):
            weight_in(text)
