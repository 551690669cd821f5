"""What fine-tuning the default model gains, and what it keeps.

    python -m benchmarks.adapting gain [key=value...]     300, 1,000 and 3,000 labels, a new corpus
    python -m benchmarks.adapting keeping [key=value...]  3,000 labels that have no neutral class
    python -m benchmarks.adapting dev [key=value...]      1,000 labels, scored on dev data alone
    python -m benchmarks.adapting minutes                 times `tdsc train` on the labels of `gain`

Overrides are of configs/fine-tune.yaml. Bundles and predictions are kept in build/adapting, so the
same command resumes. The new corpus is the tweets on Obama and Romney, less those that the default
model has met. It has no splits, so its texts are shuffled once, and cut into test, dev and others.
"""

import gzip
import json
import subprocess
import sys
import time
from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from tdsc.bundle.layout import MANIFEST
from tdsc.bundle.locate import locate_bundle
from tdsc.bundle.manifest import verify_bundle
from tdsc.bundle.save_and_load import load_bundle
from tdsc.config import TrainConfig, load_config
from tdsc.corpora.paths import locate
from tdsc.evaluation.eval_set import EvalSet
from tdsc.evaluation.labelled_targets import read_labelled
from tdsc.evaluation.measures import label_scores
from tdsc.evaluation.significance import paired_test
from tdsc.features.tokens import text_key
from tdsc.files import fingerprint
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import load_recogniser
from tdsc.records import LABELS
from tdsc.scoring.mention_scorer import spans_of
from tdsc.storage import storage_path
from tdsc.training.member import MemberTraining
from tdsc.training.run import train_bundle

ROOT = Path(__file__).parents[1]
WORK, CONFIG = ROOT / "build" / "adapting", ROOT / "configs" / "fine-tune.yaml"
WATCHLIST = str(ROOT / "configs" / "watchlists" / "stance-sets.yaml")
SIZES, TEST_TEXTS, DEV_TEXTS = (300, 1_000, 3_000), 2_000, 800
MODEL_LABELLED_DEV_TEXTS, POOL_POSTS = 250, 1_000


@cache
def shuffled(name):
    """A file's rows in a fixed random order, in one list for each distinct text."""

    def lot(row):
        return sha256(text_key(row["text"]).encode()).digest()

    with gzip.open(locate(f"$TDSC_DATA/{name}.jsonl.gz")) as file:
        return [list(rows) for _, rows in groupby(sorted(map(json.loads, file), key=lot), lot)]


def written(name, texts, most=None):
    WORK.mkdir(parents=True, exist_ok=True)
    rows = [row for own in texts for row in own][:most]
    (path := WORK / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def new_corpus(part):
    """`part` is test, dev, or a number of rows to train on."""
    met = {
        text_key(rows[0]["text"])
        for file in ("train-2", "dev-2")
        for rows in shuffled(f"model-labelled/{file}")
    }
    texts = shuffled("stance/obama_romney2012/train")
    texts = [rows for rows in texts if text_key(rows[0]["text"]) not in met]
    if part in ("test", "dev"):
        own = texts[:TEST_TEXTS] if part == "test" else texts[TEST_TEXTS:][:DEV_TEXTS]
        return written(f"new-{part}", own)
    return written(f"new-{part}", texts[TEST_TEXTS + DEV_TEXTS :], part)


def train_members(training_data, folder):
    for member in range(training_data.config.training.members):
        MemberTraining(training_data, member, folder).run()


def fine_tuned(labels, overrides):
    """The bundle's folder, and the CPU seconds that it took."""
    given = [f"data.train={labels}", f"data.targets={WATCHLIST}", *overrides]
    config = load_config(TrainConfig, CONFIG, given)
    folder = WORK / f"{labels.stem}-{fingerprint(config.model_dump())[:8]}"
    if not (folder / MANIFEST).is_file():
        started = time.process_time()
        train_bundle(config, storage_path(folder), train_members)
        folder.with_suffix(".seconds").write_text(f"{time.process_time() - started:.0f}")
    return folder, int(folder.with_suffix(".seconds").read_text())


def kept(bundle, name, predict):
    digest = verify_bundle(locate_bundle(bundle).path)
    if not (path := WORK / f"{name}-{digest[:12]}.npy").is_file():
        np.save(path, predict(load_bundle(bundle).ensemble))
    return np.load(path)


def answers(bundle, path):
    """The labels of a file, and a bundle's."""
    examples = read_labelled(path, WATCHLIST)

    def predict(ensemble):
        eval_set = EvalSet.of(examples, ensemble.featuriser)
        return eval_set.means(ensemble.member_probabilities(eval_set.windows).mean(axis=0))

    name = f"{path.parent.name}-{path.name.partition('.')[0]}"
    return [example.label for example in examples], kept(bundle, name, predict).argmax(axis=1)


def macro_f1(bundle, path):
    """With the paired difference from the default model's, and its 95% interval."""
    (gold, own), (_, default) = answers(bundle, path), answers("default", path)
    words = f"{100 * label_scores(gold, own)['macro_f1']:.1f}"
    if bundle == "default":
        return words
    lead = paired_test(gold, own, default)["macro_f1"]
    difference, low, high = (100 * lead[key] for key in ("difference", "ci_low", "ci_high"))
    return f"{words}, {difference:+.1f} ({low:+.1f} to {high:+.1f})"


def neutral_share(bundle):
    """Of the mentions that the recogniser finds in a random draw of posts/us2024."""

    def predict(ensemble):
        texts = [rows[0]["text"] for rows in shuffled("posts/us2024")[:POOL_POSTS]]
        found = find_mentions(texts, load_recogniser("default"))
        return ensemble.probabilities(texts, spans_of(found))

    labels = kept(bundle, f"us2024-{POOL_POSTS}", predict).argmax(axis=1)
    return f"{np.mean(labels == LABELS.index('neutral')):.1%} of {len(labels):,}"


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def gain(*overrides):
    test, elsewhere = new_corpus("test"), locate("$TDSC_DATA/model-labelled/test.jsonl.gz")
    row("Labels", "Macro-F1 on the new corpus", "On the model-labelled test split", "CPU seconds")
    row(0, macro_f1("default", test), macro_f1("default", elsewhere), "")
    for size in SIZES:
        bundle, seconds = fine_tuned(new_corpus(size), overrides)
        row(size, macro_f1(bundle, test), macro_f1(bundle, elsewhere), seconds)


def keeping(*overrides):
    labels = written("pstance-3000", shuffled("stance/pstance/train"), 3_000)
    elsewhere = locate("$TDSC_DATA/model-labelled/test.jsonl.gz")
    row("Model", "Neutral in us2024", "Macro-F1 on the model-labelled test split", "CPU seconds")
    row("default", neutral_share("default"), macro_f1("default", elsewhere), "")
    bundle, seconds = fine_tuned(labels, overrides)
    row("fine-tuned", neutral_share(bundle), macro_f1(bundle, elsewhere), seconds)


def dev(*overrides):
    some = shuffled("model-labelled/dev")[:MODEL_LABELLED_DEV_TEXTS]
    files = new_corpus("dev"), written("model-labelled-dev", some)
    bundle, seconds = fine_tuned(new_corpus(1_000), overrides)
    row("Settings", "Macro-F1 on the new corpus's dev", "On model-labelled dev", "CPU seconds")
    row(" ".join(overrides), *(macro_f1(bundle, file) for file in files), seconds)


def minutes():
    row("Labels", "Minutes")
    for size in SIZES:
        command = [sys.executable, "-m", "tdsc", "train", CONFIG, f"data.train={new_corpus(size)}"]
        with TemporaryDirectory() as folder:
            started = time.monotonic()
            subprocess.run(
                [*command, "--output", f"{folder}/bundle"], check=True, capture_output=True
            )
        row(size, f"{(time.monotonic() - started) / 60:.1f}")


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    {"gain": gain, "keeping": keeping, "dev": dev, "minutes": minutes}[sys.argv[1]](*sys.argv[2:])
