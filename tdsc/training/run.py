"""A training run from config to bundle, but for where the members train."""

import hashlib
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import safetensors.torch

from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.folder import Bundle, load_bundle, save_bundle
from tdsc.bundle.manifest import MANIFEST
from tdsc.config import TrainConfig
from tdsc.errors import InputError
from tdsc.evaluation.sentiment import Exam, evaluate
from tdsc.files import file_hashes, fingerprint
from tdsc.models import MODELS
from tdsc.models.compact_encoder import CompactEncoder
from tdsc.places import DiskPlace, Place, place_at
from tdsc.posts.languages import main_languages
from tdsc.training.calibration import best_temperature, tempered
from tdsc.training.checkpoint import Checkpoint, best_epoch
from tdsc.training.course import Course, data_in_use, prepare_course, sample_batches
from tdsc.training.lessons import MarkedText
from tdsc.training.splits import Splits, load_splits
from tdsc.training.teaching import LabelShards, label_here, taught_posts

TrainMembers = Callable[[Course, Place], None]
"""Trains every member of a course to its last epoch, with checkpoints in a folder."""

_UPLOADING = "uploading"


def train_bundle(
    config: TrainConfig,
    output: Place,
    train_members: TrainMembers,
    label_shards: LabelShards = label_here,
) -> Bundle:
    """Work in OUTPUT.partial, where the same call resumes."""
    partial = place_at(f"{output}.partial")
    upload_was_cut = (partial / _UPLOADING).is_file() and not (output / MANIFEST).is_file()
    if not upload_was_cut:
        _refuse_to_overwrite(output)
    start = None
    if config.training.start_from:
        start = load_bundle(config.training.start_from)
        config = _with_model_of(start, config)
    splits = load_splits(data_in_use(config))
    taught: list[MarkedText] = []
    if config.teacher:
        taught, fingerprints = taught_posts(config.teacher, splits, partial, label_shards)
        splits.fingerprints.extend(fingerprints)
    course = prepare_course(config, splits, taught, start.ensemble if start else None)
    with partial.locked() as check_lock:
        folder = partial / _run_name(course, splits)
        train_members(course, folder)
        bundle = _assemble(course, splits, folder, _languages(config, splits, start))
        check_lock()
        _publish(bundle, partial, output)
        partial.remove()
    return bundle


def _with_model_of(start: Bundle, config: TrainConfig) -> TrainConfig:
    name, sections = (
        config.training.start_from,
        {"model": start.config.model, "features": start.config.features},
    )
    if MODELS[start.config.model.name].svm:
        raise InputError(f"{name}: a model with an SVM cannot go on training. Train it afresh.")
    for key in config.model_fields_set.intersection(sections):
        if getattr(config, key) != sections[key]:
            raise InputError(f"training.start_from takes {key} from {name}. Remove the {key} keys.")
    return config.model_copy(update=sections)


def _languages(config: TrainConfig, splits: Splits, start: Bundle | None) -> list[str]:
    if config.data.languages is not None:
        return sorted(config.data.languages)
    own = main_languages([example.text for example in splits.train])
    return sorted({*own, *(start.languages if start else [])})


def _publish(bundle: Bundle, partial: Place, output: Place) -> None:
    """On disk a bundle appears whole. On S3 its manifest, which is sent last, makes it one."""
    if isinstance(partial, DiskPlace) and isinstance(output, DiskPlace):
        (draft := partial / "bundle").remove()
        save_bundle(bundle, draft.path)
        draft.publish(output)
        return
    (partial / _UPLOADING).write(b"")
    with TemporaryDirectory(prefix="tdsc-") as folder:
        save_bundle(bundle, Path(folder))
        for name in sorted(file_hashes(Path(folder)), key=MANIFEST.__eq__):
            (output / name).write(Path(folder, name).read_bytes())


def _run_name(course: Course, splits: Splits) -> str:
    """A run resumes only with the same config, data, vectors, tokenizer and first weights."""
    files = chain(
        course.featuriser.files().values(), map(safetensors.torch.save, course.first_weights)
    )
    features = [hashlib.sha256(file).hexdigest() for file in files]
    return fingerprint([course.config.model_dump(exclude={"notes"}), splits.fingerprints, features])


def _refuse_to_overwrite(output: Place) -> None:
    is_link = isinstance(output, DiskPlace) and output.path.is_symlink()
    if is_link or output.is_file() or output.names():
        raise InputError(f"{output}: this exists already. Remove it, or choose another --output.")


def _assemble(course: Course, splits: Splits, folder: Place, languages: list[str]) -> Bundle:
    config = course.config
    checkpoints = [Checkpoint(folder, member) for member in range(config.training.members)]
    weights = [checkpoint.best_weights() for checkpoint in checkpoints]
    ensemble = Ensemble.from_weights(config.model, course.featuriser, weights)
    for member in ensemble.members:
        if isinstance(member, CompactEncoder):  # first, so that its scores are those of the bundle
            member.quantise(sample_batches(course.featuriser, course.targets))
    ensemble.to("cpu", config.training.mixed_precision)
    exams = {file: Exam.of(examples, course.featuriser) for file, examples in splits.dev.items()}
    votes = {file: ensemble.votes(exam.windows) for file, exam in exams.items()}
    if config.training.calibrate:
        ensemble.temperature = best_temperature([(exams[file], votes[file]) for file in exams])
        votes = {file: tempered(vote, ensemble.temperature) for file, vote in votes.items()}
    metrics = {
        "test": {file: evaluate(ensemble, examples)[0] for file, examples in splits.test.items()},
        "dev": {file: exam.report(votes[file]) for file, exam in exams.items()},
        "members": [
            _member_metrics(config.training.seed + member, checkpoint)
            for member, checkpoint in enumerate(checkpoints)
        ],
    }
    return Bundle(config, ensemble, splits.fingerprints, metrics, languages)


def _member_metrics(seed: int, checkpoint: Checkpoint) -> dict[str, Any]:
    history = checkpoint.history()
    best = best_epoch(history)
    return {
        "seed": seed,
        "epoch": best.number,
        "dev_macro_f1": best.dev_macro_f1,
        "history": [epoch._asdict() for epoch in history],
    }
