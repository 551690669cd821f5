"""Times the rows of the table across elections.

One member on one thread turns the posts of 2024, with their targets given, into probabilities.
Speed does not depend on what the weights have learned, so a row's member is untrained.
"""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from benchmarks.papers.runs import config_of
from benchmarks.papers.stand_in import LATER_ELECTION
from tdsc.bundle.ensemble import Ensemble
from tdsc.corpora.formats import read_examples
from tdsc.evaluation.eval_set import evaluate
from tdsc.records import Example
from tdsc.storage import storage_path
from tdsc.training.data import data_in_use, prepare_training_data
from tdsc.training.member import MemberTraining
from tdsc.training.splits import load_splits

FILE = Path(__file__).with_name("speeds.json")
SECONDS = 5
"""The least time for which a model is timed, in whole passes."""


def read_speeds() -> dict[str, dict[str, Any]]:
    return json.loads(FILE.read_text())


def record_speeds(runs: Sequence[str]) -> None:
    torch.set_num_threads(1)
    examples = read_examples(LATER_ELECTION)
    rows: dict[str, dict[str, Any]] = {
        run: {"posts_a_second": posts_a_second(untrained(run), examples)} for run in runs
    }
    FILE.write_text(json.dumps(rows, indent=2) + "\n")


def untrained(run: str) -> Ensemble:
    """It has no cache of parses, unlike a seed in training, so that its parser is timed."""
    config = config_of(run)
    data = prepare_training_data(config, load_splits(data_in_use(config)))
    with TemporaryDirectory(prefix="tdsc-") as folder:
        return Ensemble(data.featuriser, [MemberTraining(data, 0, storage_path(folder)).member])


def posts_a_second(ensemble: Ensemble, examples: Sequence[Example]) -> int:
    evaluate(ensemble, examples[:100])  # the first pass loads and allocates
    passes, started = 0, time.monotonic()
    while (seconds := time.monotonic() - started) < SECONDS:
        evaluate(ensemble, examples)
        passes += 1
    return round(passes * len({example.text for example in examples}) / seconds)
