"""How far scores move when another processor's kernels round otherwise.

    python -m benchmarks.processors [BUNDLE]

A second process, with torch's vector kernels turned off, stands in for the other processor.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd

import tdsc
from tdsc.corpora.paths import locate

POSTS = 200


def probabilities(bundle):
    texts = pd.read_json(locate("$TDSC_DATA/model-labelled/dev.jsonl.gz"), lines=True)["text"]
    found = tdsc.load(bundle).predict(texts[:POSTS])
    return np.array([(x.p_negative, x.p_neutral, x.p_positive) for own in found for x in own])


def main(bundle="default"):
    here = probabilities(bundle)
    os.environ["ATEN_CPU_CAPABILITY"] = "default"
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = pool.submit(probabilities, bundle).result()
    moves = there - here
    print(
        f"{len(here)} mentions: probabilities move by {abs(moves).mean():.4f} on average and "
        f"{abs(moves).max():.4f} at most, {(here.argmax(1) != there.argmax(1)).sum()} labels "
        f"change, and net sentiment moves by {(there.argmax(1) - here.argmax(1)).mean():+.4f}."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
