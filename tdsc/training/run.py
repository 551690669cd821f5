"""A training run from config to bundle, but for where the members train."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.folder import Bundle, load_bundle, save_bundle
from tdsc.bundle.manifest import MANIFEST
from tdsc.config import TrainConfig
from tdsc.errors import InputError
from tdsc.evaluation.sentiment import evaluate
from tdsc.files import file_hashes, fingerprint, sole_writer
from tdsc.places import DiskPlace, Place
from tdsc.training.checkpoint import Checkpoint, best_epoch
from tdsc.training.course import Course, data_in_use, prepare_course
from tdsc.training.splits import Splits, load_splits

TrainMembers = Callable[[Course, Path], None]
"""Trains every member of a course to its last epoch, with checkpoints in a folder."""


def train_bundle_at(config: TrainConfig, output: Place, train_members: TrainMembers) -> Bundle:
    """A bundle for S3 is trained under ~/.cache/tdsc. Its manifest, sent last, makes it one."""
    if isinstance(output, DiskPlace):
        return train_bundle(config, output.path, train_members)
    local = Path.home() / ".cache" / "tdsc" / fingerprint([str(output), config.model_dump()])
    upload_was_cut = (local / MANIFEST).exists() and not (output / MANIFEST).is_file()
    if not upload_was_cut:
        if output.names() or output.is_file():
            raise _exists_already(output)
        shutil.rmtree(local, ignore_errors=True)
        train_bundle(config, local, train_members)
    for name in sorted(file_hashes(local), key=MANIFEST.__eq__):
        (output / name).write((local / name).read_bytes())
    bundle = load_bundle(local)
    shutil.rmtree(local)
    return bundle


def train_bundle(config: TrainConfig, output: Path, train_members: TrainMembers) -> Bundle:
    """Work in OUTPUT.partial, where the same call resumes. The bundle appears whole."""
    _refuse_to_overwrite(output)
    splits = load_splits(data_in_use(config))
    course = prepare_course(config, splits)
    partial = output.with_name(f"{output.name}.partial")
    with sole_writer(partial):
        folder = partial / _run_name(course, splits)
        folder.mkdir(exist_ok=True)
        train_members(course, folder)
        bundle = _assemble(course, splits, folder)
        shutil.rmtree(folder / "bundle", ignore_errors=True)
        save_bundle(bundle, folder / "bundle")
        (folder / "bundle").replace(output)
        shutil.rmtree(partial)
    return bundle


def _run_name(course: Course, splits: Splits) -> str:
    """A run resumes only with the same config, data, vectors and tokenizer."""
    features = [hashlib.sha256(file).hexdigest() for file in course.featuriser.files().values()]
    return fingerprint([course.config.model_dump(exclude={"notes"}), splits.fingerprints, features])


def _refuse_to_overwrite(output: Path) -> None:
    if output.is_symlink() or (output.exists() and (output.is_file() or any(output.iterdir()))):
        raise _exists_already(output)


def _exists_already(output: Path | Place) -> InputError:
    return InputError(f"{output}: this exists already. Remove it, or choose another --output.")


def _assemble(course: Course, splits: Splits, folder: Path) -> Bundle:
    config = course.config
    checkpoints = [Checkpoint(folder, member) for member in range(config.training.members)]
    weights = [checkpoint.best_weights() for checkpoint in checkpoints]
    ensemble = Ensemble.from_weights(config.model, course.featuriser, weights)
    metrics = {
        "test": {file: evaluate(ensemble, examples)[0] for file, examples in splits.test.items()},
        "dev": {file: evaluate(ensemble, examples)[0] for file, examples in splits.dev.items()},
        "members": [
            _member_metrics(config.training.seed + member, checkpoint)
            for member, checkpoint in enumerate(checkpoints)
        ],
    }
    return Bundle(config, ensemble, splits.fingerprints, metrics)


def _member_metrics(seed: int, checkpoint: Checkpoint) -> dict[str, Any]:
    history = checkpoint.history()
    best = best_epoch(history)
    return {
        "seed": seed,
        "epoch": best.number,
        "dev_macro_f1": best.dev_macro_f1,
        "history": [epoch._asdict() for epoch in history],
    }
