"""Whichever way a figure is asked for, it is its own posts' positive less negative, over all."""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tdsc import open_store
from tdsc.analysis.time_range import PERIODS
from tdsc.records import LABELS
from tdsc.report.content import content_of
from tdsc.report.days import ReportDays
from tdsc.storage import storage_path
from tdsc.store.reader import Store
from tests.in_process import SAMPLE, read_table
from tests.store.records import mention, scored

TARGETS = ["bell", "may"]


def counted(row):
    assert sum(row[label] for label in LABELS) == row["posts"]
    return pytest.approx((row["positive"] - row["negative"]) / row["posts"], abs=1e-12)


@pytest.fixture(scope="module", params=range(3))
def case(request, add, tmp_path_factory):
    """Return a store of random posts, with copies and retweets, and its votes counted by a loop."""
    rng, posts, votes = random.Random(request.param), [], []
    for number in range(150):
        weights = [[rng.random() for _ in LABELS] for _ in range(rng.randrange(4))]
        mentions = [
            mention(rng.choice(TARGETS), np.divide(three, sum(three)).tolist()) for three in weights
        ]
        is_retweet, day, party = rng.random() < 0.3, rng.randint(1, 4), rng.choice("ab")
        text = f"{'RT @gull: ' if is_retweet else ''}text {rng.randrange(60)}"
        author = rng.choice(["", *"pqrstuvwxyz"])
        options = {"day": day, "author": author, "text": text, "party": party}
        posts.append(scored(10**18 + number, *mentions, retweet=is_retweet, **options))
        for target in {row[0] for row in mentions}:
            mean = np.mean([row[-3:] for row in mentions if row[0] == target], axis=0)
            votes.append((f"2026-05-0{day}", target, party, LABELS[mean.argmax()]))
    store = add(tmp_path_factory.mktemp("random"), posts)
    return store, pd.DataFrame(votes, columns=["day", "target", "party", "label"])


def net_of(votes, query):
    labels = Counter(votes.query(query)["label"])
    return counted({"posts": labels.total(), **{label: labels[label] for label in LABELS}})


def test_in_the_store_and_in_every_table(tdsc, case):
    store, votes = case
    for row in read_table(store, "target_sentiment"):
        query = "day == '{date}' and target == '{target}'".format(**row)
        assert row["net_sentiment"] == counted(row)
        assert row["net_sentiment"] == net_of(votes, query)
    rows = [row for per in PERIODS for row in tdsc("table", store, "--per", per, "--json")]
    rows += open_store(store).table(by="party").to_pylist()
    tdsc("table", store, "--by", "is_retweet", "--output", "table.csv")
    for row in rows + pd.read_csv("table.csv").to_dict("records"):
        assert row["net_sentiment"] == counted(row)


@pytest.mark.parametrize(
    ("flags", "queries"),
    [
        ("--against bell", ["target == 'may'", "target == 'bell'"]),
        ("--by party", [f"target == 'may' and party == '{party}'" for party in "ab"]),
        (
            "--split-at 2026-05-03",
            [f"target == 'may' and day {sign} '2026-05-03'" for sign in (">=", "<")],
        ),
    ],
)
def test_in_a_comparison(tdsc, case, flags, queries):
    store, votes = case
    found = tdsc("compare", store, "--target", "may", *flags.split(), "--json")
    expected = [net_of(votes, query) for query in queries]
    assert [side["net_sentiment"] for side in found["sides"]] == expected


def test_between_stores(tdsc, case):
    store, votes = case
    rows = tdsc("compare", store, "--with", store, "--json")["targets"]
    assert {row["target"]: [side["net_sentiment"] for side in row["sides"]] for row in rows} == {
        target: [net_of(votes, f"target == '{target}'")] * 2 for target in TARGETS
    }


def test_in_the_report(case):
    store, votes = case
    report = content_of(ReportDays(Store.open(storage_path(store)), None, None), TARGETS, "party")
    for period in report.periods:
        assert {row.target: row.net_sentiment for row in period.ranking} == {
            name: net_of(votes, f"target == '{name}' and day >= '{period.first_day}'")
            for name in TARGETS
        }
    axis, lines = report.series["day"]
    assert len(lines) == 6
    for (target, party), points in lines.items():
        query = f"target == '{target}'" + (f" and party == '{party}'" if party else "")
        for place, net, *_ in points:
            assert net == net_of(votes, f"{query} and day == '{axis[place][0]}'")


def test_in_an_audit_which_finds_no_bias_where_every_label_agrees(tdsc, case):
    store, votes = case
    tdsc("audit", store, "--draw", 1_000, "--target", "may", "--output", "sheet.csv")
    mentions = pd.read_parquet(store / "mentions").query("target == 'may'")
    labels = mentions.groupby("post_id")[[f"p_{label}" for label in LABELS]].mean().idxmax(axis=1)
    sheet = pd.read_csv("sheet.csv", dtype=str)
    sheet["label"] = sheet["post_id"].map(labels).str.removeprefix("p_")
    Path("sheet.csv").write_text(sheet.to_csv(index=False))
    [row] = tdsc("audit", store, "--labels", "sheet.csv", "--json")
    assert row["net_sentiment"] == net_of(votes, "target == 'may'")
    assert (row["agreement"], row["bias"]) == pytest.approx((1, 0), abs=1e-9)


def test_in_the_summary_of_a_run(tdsc):
    summary = tdsc("score", SAMPLE / "posts.jsonl", "--output", "store", "--model", "fast")
    rows = re.findall(r"(?m)(\d+) +(\d+) +(\d+) +(\d+) +([+-]\d\.\d\d) *$", summary)
    assert rows
    for posts, negative, _, positive, net in (map(float, row) for row in rows):
        assert net == pytest.approx((positive - negative) / posts, abs=0.0051)
