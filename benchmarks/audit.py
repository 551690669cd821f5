"""How often an audit's interval covers the net sentiment that people labelled.

    python -m benchmarks.audit [BUNDLE]

It needs the corpora under $TDSC_DATA, and ppi-python for the last column. Each example counts as a
post by an author of its own.
"""

import logging
import sys
from contextlib import suppress

import numpy as np
from scipy.special import stdtrit

from benchmarks.coverage import show
from benchmarks.stance import probabilities, read
from benchmarks.unseen import sanders
from tdsc.bundle.save_and_load import load_bundle
from tests.simulations.audits import audit_draws, model_estimates

DRAWS, LABELS, SEED = 1_000, 100, 0
CORPORA = {
    "semeval2017_topic": lambda: read("stance/semeval2017_topic/test.jsonl.gz"),
    "Sanders": sanders,
    "Dong": lambda: read("targeted/dong/train.raw"),
    "NewsMTSC": lambda: read("targeted/newsmtsc/train.jsonl"),
    "twitter2017": lambda: read("stance/twitter2017/train.jsonl.gz"),
}


def distance_from_ppi(f, labels, drawn, low, high):
    with suppress(ImportError):
        from ppi_py import ppi_mean_ci

        theirs = [ppi_mean_ci(labels[x], f[x], np.delete(f, x), alpha=0.05) for x in drawn]
        return f"{abs(np.reshape(theirs, (-1, 2)) - np.column_stack([low, high])).max():.3f}"
    return "not installed"


def measure(scores, labels, size=LABELS):
    votes, expected = scores.argmax(axis=1) - 1, scores @ [-1, 0, 1]
    rng, truth, model = np.random.default_rng(SEED), labels.mean(), model_estimates(votes)
    drawn = np.array([rng.choice(len(votes), size, replace=False) for _ in range(DRAWS)])
    low, high = audit_draws(model, expected, labels, drawn).interval()
    alone = 2 * stdtrit(size - 1, 0.975) * labels[drawn].std(axis=1, ddof=1) / size**0.5
    # The unaudited interval is the same in each draw, so it gets a resampled corpus each time.
    [margin] = (model.interval()[1] - model.interval()[0]) / 2
    means = np.array([rng.choice(votes, len(votes)).mean() for _ in range(DRAWS)])
    return [
        f"{truth:+.2f}",
        f"{votes.mean():+.2f}",
        f"{np.mean(abs(means - truth) <= margin):.1%}",
        f"{np.mean((low <= truth) & (truth <= high)):.1%}",
        f"{np.mean(high - low):.3f}",
        f"{alone.mean():.3f}",
        distance_from_ppi(expected, labels, drawn, low, high),
    ]


def main(bundle="default"):
    logging.disable(logging.WARNING)
    ensemble = load_bundle(bundle).ensemble
    header = (
        "Corpus,Examples,Labels,People,Model,Unaudited covers,Audited covers,Width,Labels alone"
    )
    show(*header.split(","), "Furthest from ppi-python")
    for name, load in CORPORA.items():
        scores = probabilities(ensemble, examples := load()).astype(float)
        labels = np.array([example.label - 1.0 for example in examples])
        for size in LABELS, 20:
            show(name, f"{len(scores):,}", size, *measure(scores, labels, size))


if __name__ == "__main__":
    main(*sys.argv[1:])
