"""A row's config and its recorded result.

A run is named after its config in configs/papers/, with any override after a `+`.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from tdsc.config import TrainConfig, load_config
from tdsc.evaluation.eval_set import EvalSet
from tdsc.files import fingerprint
from tdsc.storage import storage_path

ROOT = Path(__file__).parents[2]
RESULTS = Path(__file__).parent / "results"
BUILD = Path("build/papers")
"""Relative to the working folder, like the paths in the configs."""
PARSES = BUILD / "parses.sqlite"


def config_of(run: str) -> TrainConfig:
    name, *overrides = run.split("+")
    return load_config(TrainConfig, ROOT / "configs" / "papers" / f"{name}.yaml", overrides)


def seeds_of(run: str) -> range:
    training = config_of(run).training
    return range(training.seed, training.seed + training.members)


def seed_file(run: str, seed: int) -> Path:
    """A seed stays valid when its row is given more seeds or fewer."""
    config = config_of(run)
    alone = config.training.model_copy(update={"members": 1})
    name = _name(config.model_copy(update={"training": alone}))
    return BUILD / "seeds" / run / f"{name}-{seed}.json"


def read_result(run: str) -> dict[str, Any] | None:
    """A result counts only while the config is the one that gave it."""
    path = RESULTS / f"{run}.json"
    result = json.loads(path.read_text()) if path.exists() else None
    return result if result and result["config"] == _name(config_of(run)) else None


def recorded_seeds(run: str) -> int:
    return len((read_result(run) or {}).get("seeds", ()))


def record(run: str) -> None:
    """Score the ensemble of the seeds that are trained, unless the result has more of them."""
    files = (seed_file(run, seed) for seed in seeds_of(run))
    members = [json.loads(file.read_text()) for file in files if file.exists()]
    if not members or len(members) < recorded_seeds(run):
        return
    gold = members[0]["gold"]
    test = EvalSet([], np.arange(len(gold)), gold)
    by_member = np.array([member["probabilities"] for member in members])
    alone = [test.scores(probabilities) for probabilities in by_member]
    result = {
        "config": _name(config_of(run)),
        "seeds": [member["seed"] for member in members],
        "epochs": [member["epoch"] for member in members],
        "devices": sorted({member["device"] for member in members}),
        "dev_macro_f1": [member["dev_macro_f1"] for member in members],
        "accuracy_by_seed": [scores["accuracy"] for scores in alone],
        "macro_f1_by_seed": [scores["macro_f1"] for scores in alone],
        **test.report(by_member),
        # For paired tests. The examples are in the order of their class, which `confusion` counts.
        "predicted": "".join(map(str, test.labels(by_member.mean(axis=0)))),
    }
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in result.items())
    storage_path(RESULTS / f"{run}.json").write(("{\n" + ",\n".join(lines) + "\n}\n").encode())


def _name(config: TrainConfig) -> str:
    """Defaults are left out, so that a new key does not outdate every result."""
    return fingerprint([config.model.name, config.model_dump(exclude_defaults=True)])
