"""The error in net sentiment, raw and corrected, on test splits resampled to other mixes of labels.

    python -m benchmarks.correction [BUNDLE]

With QuaPy installed, it also checks the shares against that library's PACC.
"""

import sys
from importlib.util import find_spec

import numpy as np

from tdsc.bundle.save_and_load import load_bundle
from tdsc.corpora.formats import read_examples
from tdsc.corpora.paths import locate
from tdsc.evaluation.eval_set import EvalSet
from tdsc.stats.correction import Correction

TEST_FILES = {"model-labelled": "test.jsonl.gz", "targeted/election1": "test.jsonl"}
SAMPLES, SIZES, SEED = 1_000, (20, 1_000), 0


def probabilities_by_label(ensemble, file):
    eval_set = EvalSet.of(read_examples(locate(file)), ensemble.featuriser)
    probabilities = eval_set.means(ensemble.member_probabilities(eval_set.windows).mean(axis=0))
    return [probabilities[np.equal(eval_set.gold, label)] for label in range(3)]


def drawn(by_label, size, rng):
    """Each sample's true shares, mean probabilities and shares of predicted labels."""
    counts = np.array([rng.multinomial(size, mix) for mix in rng.dirichlet([1, 1, 1], SAMPLES)])
    samples = np.array([np.concatenate([*map(rng.choice, by_label, own)]) for own in counts])
    return counts / size, samples.mean(axis=1), np.eye(3)[samples.argmax(axis=2)].mean(axis=1)


def difference_from_quapy(correction, means):
    from quapy.method.aggregative import ACC

    theirs = [ACC.solve_adjustment(correction.rates.T, x, "inversion", "minimize") for x in means]
    return abs(theirs - correction.shares(means, means)).max()


def main(name="default"):
    bundle, rng = load_bundle(name), np.random.default_rng(SEED)
    dev, all_means = bundle.metrics["dev"], []
    pooled = Correction.from_dev_files(dev)
    print("| Corpus | Posts | `net_sentiment` | Corrected | With its own rates |")
    for corpus, file in TEST_FILES.items():
        by_label = probabilities_by_label(bundle.ensemble, f"$TDSC_DATA/{corpus}/{file}")
        own = Correction.from_dev_files({key: dev[key] for key in dev if f"/{corpus}/" in key})
        for size in SIZES:
            true, means, counts = drawn(by_label, size, rng)
            estimates = counts, pooled.shares(means, counts), own.shares(means, counts)
            errors = (f"{abs((shares - true) @ [-1, 0, 1]).mean():.2f}" for shares in estimates)
            print(f"| {corpus} | {size:,} | {' | '.join(errors)} |")
            all_means.append(means)
    if find_spec("quapy"):
        difference = difference_from_quapy(pooled, np.concatenate(all_means))
        print(f"Largest difference from QuaPy's shares: {difference:.1g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
