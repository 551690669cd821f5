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
from tdsc.store.layout import Store
from tests.in_process import SAMPLE, read_table
from tests.store.records import mention, scored

TARGETS = ["bell", "may"]


def counted(row):
    assert sum(row[label] for label in LABELS) == row["posts"]
    return pytest.approx((row["positive"] - row["negative"]) / row["posts"], abs=1e-12)


@pytest.fixture(scope="module", params=range(3))
def case(request, add, tmp_path_factory):
    """A store of random posts, with copies and retweets, and its votes as a loop counts them."""
    rng, posts, votes = random.Random(request.param), [], []
    for number in range(150):
        weights = [[rng.random() for _ in LABELS] for _ in range(rng.randrange(4))]
        mentions = [mention(rng.choice(TARGETS), [x / sum(own) for x in own]) for own in weights]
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
        own = "day == '{date}' and target == '{target}'".format(**row)
        assert row["net_sentiment"] == counted(row)
        assert row["net_sentiment"] == net_of(votes, own)
    rows = [x for per in PERIODS for x in tdsc("table", store, "--per", per, "--json")]
    rows += open_store(store).table(by="party").to_pylist()
    tdsc("table", store, "--by", "is_retweet", "--output", "table.csv")
    for row in rows + pd.read_csv("table.csv").to_dict("records"):
        assert row["net_sentiment"] == counted(row)


@pytest.mark.parametrize(
    ("flags", "queries"),
    [
        ("--against bell", ["target == 'may'", "target == 'bell'"]),
        ("--by party", [f"target == 'may' and party == '{x}'" for x in "ab"]),
        (
            "--split-at 2026-05-03",
            [f"target == 'may' and day {x} '2026-05-03'" for x in (">=", "<")],
        ),
    ],
)
def test_in_a_comparison(tdsc, case, flags, queries):
    store, votes = case
    found = tdsc("compare", store, "--target", "may", *flags.split(), "--json")
    assert [x["net_sentiment"] for x in found["sides"]] == [net_of(votes, x) for x in queries]


def test_between_stores(tdsc, case):
    store, votes = case
    rows = tdsc("compare", store, "--with", store, "--json")["targets"]
    assert {x["target"]: [side["net_sentiment"] for side in x["sides"]] for x in rows} == {
        target: [net_of(votes, f"target == '{target}'")] * 2 for target in TARGETS
    }


def test_in_the_report(case):
    store, votes = case
    report = content_of(ReportDays(Store.open(storage_path(store)), None, None), TARGETS, "party")
    for period in report.periods:
        assert {x.target: x.net_sentiment for x in period.ranking} == {
            x: net_of(votes, f"target == '{x}' and day >= '{period.first_day}'") for x in TARGETS
        }
    axis, lines = report.series["day"]
    assert len(lines) == 6
    for (target, party), points in lines.items():
        own = f"target == '{target}'" + (f" and party == '{party}'" if party else "")
        for place, net, *_ in points:
            assert net == net_of(votes, f"{own} and day == '{axis[place][0]}'")


def test_in_an_audit_which_finds_no_bias_where_every_label_agrees(tdsc, case):
    store, votes = case
    tdsc("audit", store, "--draw", 1_000, "--target", "may", "--output", "sheet.csv")
    mentions = pd.read_parquet(store / "mentions").query("target == 'may'")
    labels = mentions.groupby("post_id")[[f"p_{x}" for x in LABELS]].mean().idxmax(axis=1)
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
