"""The error in net sentiment, raw and corrected, on Election1 resampled to other mixes of labels.

    python -m benchmarks.correction [BUNDLE [FILE]]

With QuaPy installed, it also checks the shares against that library's PACC, and tries its EMQ.
"""

import sys
from importlib.util import find_spec

import numpy as np

from tdsc.bundle.folder import load_bundle
from tdsc.corpora import locate, read_examples
from tdsc.evaluation.sentiment import Exam
from tdsc.store.correction import Correction

SAMPLES, SIZES, SEED = 1_000, (20, 100, 1_000), 0


def drawn(by_label, mixes, size, rng):
    """Each sample's true shares, and the model's probabilities for its posts."""
    counts = np.array([rng.multinomial(size, mix) for mix in mixes])
    return counts / size, [np.concatenate([*map(rng.choice, by_label, own)]) for own in counts]


def estimates(samples, dev):
    means = np.array([sample.mean(axis=0) for sample in samples])
    counts = np.array([np.eye(3)[sample.argmax(axis=1)].mean(axis=0) for sample in samples])
    correction = Correction.of_dev(dev)
    found = {
        "counted labels": counts,
        "net_sentiment": means,
        "corrected": correction.shares(means, counts),
    }
    if find_spec("quapy"):
        from quapy.method.aggregative import ACC, EMQ

        prior = sum(np.sum(file["confusion"], axis=1) for file in dev.values())
        found["QuaPy's PACC"] = np.array(
            [
                ACC.solve_adjustment(correction.rates.T, mean, "inversion", "minimize")
                for mean in means
            ]
        )
        found["QuaPy's EMQ"] = np.array(
            [EMQ.EM(prior / prior.sum(), sample)[0] for sample in samples]
        )
    return found


def main(name="default", file="$TDSC_DATA/targeted/election1/test.jsonl"):
    bundle, rng = load_bundle(name), np.random.default_rng(SEED)
    exam = Exam.of(read_examples(locate(file)), bundle.ensemble.featuriser)
    probabilities = exam.means(bundle.ensemble.votes(exam.windows).mean(axis=0))
    by_label = [probabilities[np.equal(exam.gold, label)] for label in range(3)]
    own_mix = np.bincount(exam.gold) / len(exam.gold)
    for mixes, words in (
        (rng.dirichlet([1, 1, 1], SAMPLES), "any mix"),
        ([own_mix] * SAMPLES, "its own mix"),
    ):
        for size in SIZES:
            true, samples = drawn(by_label, mixes, size, rng)
            found = estimates(samples, bundle.metrics["dev"])
            errors = (
                f"{key} {abs((x - true) @ [-1, 0, 1]).mean():.3f}" for key, x in found.items()
            )
            print(f"{words}, {size} posts:", ", ".join(errors))
    if "QuaPy's PACC" in found:
        print(
            "Largest difference from QuaPy's shares:",
            abs(found["QuaPy's PACC"] - found["corrected"]).max(),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
