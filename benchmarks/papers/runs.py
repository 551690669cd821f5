"""Trains one row with `tdsc train`, and records what it scored on the test set.

A run is named after its config in configs/papers/, with any override after a `+`.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from tdsc.config import TrainConfig, load_config
from tdsc.corpora import locate, read_examples
from tdsc.errors import InputError
from tdsc.files import fingerprint

ROOT = Path(__file__).parents[2]
RESULTS = Path(__file__).parent / "results"
BUNDLES = ROOT / "build" / "papers"


def config_of(run: str) -> TrainConfig:
    return load_config(TrainConfig, *_file_and_overrides(run))


def read_result(run: str) -> dict[str, Any] | None:
    """A result counts only while the config is the one that gave it."""
    path = RESULTS / f"{run}.json"
    result = json.loads(path.read_text()) if path.exists() else None
    return result if result and result["config"] == _name(config_of(run)) else None


def train_and_record(run: str) -> None:
    from tdsc.bundle.folder import load_bundle
    from tdsc.evaluation.sentiment import evaluate

    config = config_of(run)
    [test] = config.data.test
    examples = sorted(read_examples(locate(test)), key=lambda example: example.label)
    folder = BUNDLES / run
    if not folder.exists():
        print(f"\n{run}", file=sys.stderr)
        file, overrides = _file_and_overrides(run)
        command = [sys.executable, "-m", "tdsc", "train", file, *overrides, "--output", folder]
        if status := subprocess.run(command).returncode:
            raise InputError("see the line above") if status == 2 else SystemExit(status)
    bundle = load_bundle(folder)
    if _name(bundle.config) != _name(config):
        raise InputError(f"{folder} was trained with another config. Remove it.")
    scores, labels = evaluate(bundle.ensemble, examples)
    result = {
        "config": _name(config),
        "seeds": [member["seed"] for member in bundle.metrics["members"]],
        "epochs": [member["epoch"] for member in bundle.metrics["members"]],
        "dev_macro_f1": [member["dev_macro_f1"] for member in bundle.metrics["members"]],
        **scores,
        # For paired tests. The examples are in the order of their class, which `confusion` counts.
        "predicted": "".join(map(str, labels)),
    }
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in result.items())
    (RESULTS / f"{run}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _file_and_overrides(run: str) -> tuple[Path, list[str]]:
    name, *overrides = run.split("+")
    return ROOT / "configs" / "papers" / f"{name}.yaml", overrides


def _name(config: TrainConfig) -> str:
    """Defaults are left out, so that a new key does not outdate every result."""
    return fingerprint([config.model.name, config.model_dump(exclude_defaults=True)])
