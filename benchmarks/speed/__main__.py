"""python -m benchmarks.speed CONGRESS"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import tdsc
from benchmarks.invariance import read_congress
from benchmarks.measuring import measure, measure_score
from benchmarks.speed import stages
from tdsc.corpora import SAMPLE
from tdsc.store.tables import PROBABILITIES

POSTS_BY_HAND, POSTS_CHECKED, SEED = 2_000, 2_000, 0


def measure_peer(peer, texts, work):
    (work / "texts.json").write_text(json.dumps(list(texts)))
    return measure("benchmarks.speed.peers", peer, work / "texts.json")


def difference_from_plain_path(posts, store):
    """Raises unless the store has the mentions that `predict` finds in each post alone."""
    scored = pd.read_parquet(store / "posts", columns=["post_id"])["post_id"]
    posts = posts[posts["id"].isin(scored)].sample(POSTS_CHECKED, random_state=SEED)
    model, columns = tdsc.load(), ["start", "end", "target", *PROBABILITIES]
    plain = pd.DataFrame(
        [post_id, *(getattr(mention, column) for column in columns)]
        for post_id, text in zip(posts["id"], posts["text"], strict=True)
        for mention in model.predict([text])[0]
    ).set_axis(["post_id", *columns], axis=1)
    stored = pd.read_parquet(store / "mentions", filters=[("post_id", "in", list(posts["id"]))])
    plain, stored = (
        x[plain.columns].sort_values(["post_id", "start"], ignore_index=True)
        for x in (plain, stored)
    )
    pd.testing.assert_frame_equal(plain, stored, check_dtype=False, atol=1e-4, rtol=0)
    return (plain[[*PROBABILITIES]] - stored[[*PROBABILITIES]]).abs().max(axis=None)


def main(congress, work):
    posts = read_congress(congress)
    print("| Job | Posts | Seconds | Posts a second | Peak GiB | tdsc is faster by |")
    print("| --- | --- | --- | --- | --- | --- |")
    ours = measure_score(congress, "--output", work / "store")

    def show(job, run):
        print(
            f"| {job} | {run.summary['posts_read']:,} | {run.seconds:,.0f} | {run.rate:,.0f} "
            f"| {run.peak_bytes / 2**30:.1f} | {ours.rate / run.rate:.3g} |",
            flush=True,
        )

    show("`tdsc score`", ours)
    show("en_core_web_sm, entities alone", measure_peer("recogniser", posts["text"], work))
    sample = posts["text"].sample(POSTS_BY_HAND, random_state=SEED)
    show("that and a transformer for each mention", measure_peer("by-hand", sample, work))
    fixed = measure_score(SAMPLE / "posts.jsonl", "--output", work / "small").seconds
    print(f"\nStarting Ray, loading the models and stopping take {fixed:.0f} s.\n")
    stages.main(min(congress.glob("*.gz")))
    difference = difference_from_plain_path(posts, work / "store")
    print(
        f"\n{POSTS_CHECKED:,} posts scored one by one: the same mentions, within {difference:.1g}."
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
