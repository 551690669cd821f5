"""Checks that speed has changed no result: a store has what each of its posts gets alone."""

import pandas as pd
import torch

from tdsc.scoring.mention_finder import Finder
from tdsc.scoring.mention_scorer import Scorer
from tdsc.storage import storage_path
from tdsc.store.reader import Store
from tdsc.store.tables import PROBABILITIES

POSTS_CHECKED, SEED = 300, 0


def difference_from_plain_path(folder):
    """Raises unless the store has the mentions that each of its posts gets alone."""
    torch.set_num_threads(1)  # on one post, more threads only wait for each other
    posts = pd.read_parquet(folder / "posts").sample(frac=1, random_state=SEED)[:POSTS_CHECKED]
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
