"""The speed and memory of the nightly job with each shipped model, beside spaCy's recogniser.

    python -m benchmarks.speed CONGRESS WORK

WORK is a new folder, which keeps the stores `default`, `accurate` and `fast`.
"""

import json
import sys
from pathlib import Path

import pandas as pd

from benchmarks.invariance import read_congress
from benchmarks.measuring import measure, measure_score
from tdsc.records import SHIPPED_MODELS
from tdsc.scoring.mention_finder import Finder
from tdsc.scoring.mention_scorer import Scorer
from tdsc.storage import storage_path
from tdsc.store.reader import Store
from tdsc.store.tables import PROBABILITIES

NIGHTLY = Path(__file__).parents[2] / "configs" / "nightly.yaml"
POSTS_IN_THE_SAMPLE, POSTS_CHECKED, SEED = 6_000, 300, 0


def difference_from_plain_path(folder):
    """Raises unless the store has the mentions that each of its posts gets alone."""
    posts = pd.read_parquet(folder / "posts").sample(POSTS_CHECKED, random_state=SEED)
    store = Store.open(storage_path(folder))
    finder, scorer = Finder(store), Scorer(store)
    plain = pd.DataFrame(
        [post_id, start, end, target, *probabilities]
        for post_id, text in zip(posts["post_id"], posts["text"], strict=True)
        for target, _, _, start, end, _, *probabilities in scorer.score(
            [text], finder.find([text])
        )[0]
    ).set_axis(["post_id", "start", "end", "target", *PROBABILITIES], axis=1)
    wanted = [("post_id", "in", list(posts["post_id"]))]
    plain, stored = (
        x[plain.columns].sort_values(["post_id", "start"], ignore_index=True)
        for x in (plain, pd.read_parquet(folder / "mentions", filters=wanted))
    )
    pd.testing.assert_frame_equal(plain, stored, check_dtype=False, atol=1e-4, rtol=0)
    return (plain[[*PROBABILITIES]] - stored[[*PROBABILITIES]]).abs().max(axis=None)


def show(job, run):
    print(
        f"| {job} | {run.summary['posts_read']:,} | {run.summary['mentions']:,} "
        f"| {run.seconds:,.0f} | {run.rate:,.0f} | {run.peak_bytes / 2**30:.1f} |",
        flush=True,
    )


def main(congress, work):
    work.mkdir(parents=True)
    sample = read_congress(congress).sample(POSTS_IN_THE_SAMPLE, random_state=SEED)
    sample.to_csv(work / "sample.csv", index=False)
    (work / "texts.json").write_text(json.dumps(list(sample["text"])))
    print("| Job | Posts | Mentions | Seconds | Posts a second | Peak GiB |")
    print("| --- | --- | --- | --- | --- | --- |")
    nightly = "--config", NIGHTLY, "--keep-column", "label", "--keep-text"
    for model in SHIPPED_MODELS:
        posts = congress if model == "fast" else work / "sample.csv"
        show(model, measure_score(posts, "--model", model, *nightly, "--output", work / model))
    show("en_core_web_sm", measure("benchmarks.speed.spacy_alone", work / "texts.json"))
    for model in SHIPPED_MODELS:
        difference = difference_from_plain_path(work / model)
        print(f"{model}: {POSTS_CHECKED} posts scored one by one differ by {difference:.1g}.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
