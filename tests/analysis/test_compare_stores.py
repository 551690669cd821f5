import json
import re

import pandas as pd
import pytest
from scipy import stats

from tdsc.cli.running import run
from tests.in_process import read_table, rescore, score, write_jsonl

WORDS = ["a liar", "wonderful", "on at six", "a disgrace", "honest", "here today", "my hero"]
ROWS = [
    {
        "id": f"{day}-{n}",
        "date": f"2026-05-0{day + 1}",
        "text": f"{name} is {WORDS[(day * n + day) % 7]}",
    }
    for day in range(6)
    for n, name in enumerate(["@bell", "@bell", "@mbell", "@may"])
]


@pytest.fixture(scope="module")
def stores(tmp_path_factory, tiny_bundle):
    folder = tmp_path_factory.mktemp("swap")
    score([write_jsonl(folder / "a.jsonl", ROWS)], folder / "old")
    rescore(folder / "old", folder / "model", model=str(tiny_bundle))
    (folder / "w.yaml").write_text('targets: [{name: Marcus Bell, aliases: ["@bell", "@mbell"]}]')
    rescore(folder / "old", folder / "list", targets=str(folder / "w.yaml"))
    (folder / "two.yaml").write_text(
        'targets: [{name: Ann, aliases: ["@bell"]}, {name: Bob, aliases: ["@mbell"]}]'
    )
    rescore(folder / "old", folder / "two", targets=str(folder / "two.yaml"))
    score([write_jsonl(folder / "b.jsonl", ROWS[:6])], folder / "short")
    return folder


@pytest.fixture
def compare(stores, capsys):
    def compare(old, new, *flags):
        ending = run(["compare", str(stores / old), "--with", str(stores / new), *flags])
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in flags else out, err, ending

    return compare


def test_another_model_is_set_beside_the_old_one_day_by_day(stores, compare):
    result, _, _ = compare("old", "model", "--target", "@BELL", "--json")
    old, new = (
        pd.DataFrame(read_table(stores / name, "target_sentiment")) for name in ("old", "model")
    )
    before, after = (rows[rows.target == "@bell"].net_sentiment.to_numpy() for rows in (old, new))
    [bell], test = result["targets"], stats.ttest_rel(after, before)
    assert [bell[key] for key in ("difference", "ci_low", "ci_high", "p")] == pytest.approx(
        [(after - before).mean(), *test.confidence_interval(), test.pvalue], abs=1e-6
    )
    assert bell["daily_change"] == pytest.approx(abs(after - before).mean(), abs=1e-6)
    assert [day["net_sentiment"][1] for day in bell["series"]] == pytest.approx(after, abs=1e-6)
    shares = [side["share_neutral"] for side in result["sides"]]
    assert shares == pytest.approx([rows.neutral.sum() / rows.posts.sum() for rows in (old, new)])
    assert [store["model_name"] for store in result["stores"]] == ["fast", "bundle"]


def test_a_watchlist_that_joins_targets_is_followed_both_ways(compare):
    def sides(*stores):
        targets = compare(*stores, "--json")[0]["targets"]
        return [[(side["name"], side["posts"]) for side in row["sides"]] for row in targets]

    assert sides("old", "list") == [
        [("@bell", 12), ("Marcus Bell", 18)],
        [("@mbell", 6), ("Marcus Bell", 18)],
        [("@may", 6), ("@may", 6)],
    ]
    assert sides("list", "old") == [row[::-1] for row in sides("old", "list")]
    out, err, _ = compare("old", "list")
    assert re.search("@bell → Marcus Bell +12 → 18 (.|\n)* 24 → 24 votes", out)
    assert "Marcus Bell combines @bell, @mbell." in err
    assert "Marcus Bell is split into @bell, @mbell." in compare("list", "old")[1]


@pytest.mark.parametrize(
    ("old", "name", "parts"),
    [
        ("old", "@MBELL", ["@mbell"]),
        ("two", "Bob", ["Bob"]),
        ("two", "@mbell", ["Bob"]),
        ("two", "Marcus Bell", ["Ann", "Bob"]),
    ],
)
def test_one_part_of_a_join_is_shown_without_the_others(compare, old, name, parts):
    targets = compare(old, "list", "--target", name, "--json")[0]["targets"]
    names = [[side["name"] for side in row["sides"]] for row in targets]
    assert names == [[part, "Marcus Bell"] for part in parts]


def test_targets_that_one_store_lacks_move_no_neutral_share(stores, compare):
    texts = ["@bell is a liar", "@may is on at six"]
    rows = [{"id": f"p{n}", "date": "2026-05-01", "text": text} for n, text in enumerate(texts)]
    posts, watchlist = [write_jsonl(stores / "c.jsonl", rows)], str(stores / "w.yaml")
    score(posts, stores / "all", targets=watchlist)
    score(posts, stores / "only", targets=watchlist, only_watchlist=True)
    result, err, _ = compare("all", "only", "--json")
    assert [side["share_neutral"] for side in result["sides"]] == [0.5, 0]
    assert err == "Settings that differ: only_watchlist false → true\n"


def test_a_store_does_not_differ_from_itself(compare):
    result, err, _ = compare("old", "old", "--json")
    assert (result["difference"], result["daily_change"], result["p"], err) == (0, 0, 1, "")


def test_only_shared_days_count_and_other_posts_are_named(compare):
    result, err, _ = compare("old", "short", "--json")
    assert ([side["posts"] for side in result["sides"]], result["p"]) == ([8, 6], None)
    assert "only one store has them: 4" in err
    assert "different numbers of posts: 1, the first being 2026-05-02" in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--from", "2026-05-04"], "no day in common"),
        (["--to", "2026-05-02T12:00"], "by whole days"),
        (["--target", "Quill"], "no post of these days names this target"),
        (["--by", "party"], "Give one of"),
    ],
)
def test_a_question_with_no_answer_is_refused(compare, flags, cause):
    *_, ending = compare("old", "short", *flags)
    assert (ending.status, cause in ending.cause) == (2, True)
