"""A training run from config to bundle. The caller decides where the members train."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.folder import Bundle, load_bundle, save_bundle
from tdsc.bundle.hub import pinned
from tdsc.bundle.learned import text_hashes
from tdsc.bundle.manifest import MANIFEST
from tdsc.config import TrainConfig
from tdsc.config.grid import grid_of
from tdsc.config.training import AdaptedEncoderConfig
from tdsc.encoders import with_encoder_pinned
from tdsc.errors import InputError
from tdsc.evaluation.sentiment import EvalSet, evaluate
from tdsc.files import file_hashes, fingerprint
from tdsc.models import MODELS
from tdsc.models.compact_encoder import MentionReader
from tdsc.readers.languages import main_languages
from tdsc.storage import DiskPath, StoragePath, storage_path
from tdsc.training.calibration import best_temperature, tempered
from tdsc.training.checkpoint import Checkpoint, best_epoch
from tdsc.training.data import TrainingData, data_in_use, prepare_training_data, sample_batches
from tdsc.training.distillation import LabelShards, label_here, label_with_teacher
from tdsc.training.examples import MarkedText
from tdsc.training.member import FILE_OFFSETS
from tdsc.training.splits import Splits, load_splits
from tdsc.training.tracking import open_experiment, tracked
from tdsc.training.trials import Trial, choose, folder_name

TrainMembers = Callable[[TrainingData, StoragePath], None]
"""Trains every member to its last epoch, with checkpoints in a folder."""

TrainTrials = Callable[[list[Trial]], None]
"""The same for the members of several trials, which it may train side by side."""

_UPLOADING = "uploading"


class _Prepared(NamedTuple):
    training_data: TrainingData
    splits: Splits
    languages: list[str]
    learned: np.ndarray


def train_bundle(
    config: TrainConfig,
    output: StoragePath,
    train_members: TrainMembers,
    label_shards: LabelShards = label_here,
    device: str = "cpu",
) -> Bundle:
    """`train_best`, with one trial after another."""

    def in_turn(trials: list[Trial]) -> None:
        for trial in trials:
            train_members(trial.training_data, trial.folder)

    return train_best(config, output, in_turn, label_shards, device)


def train_best(
    config: TrainConfig,
    output: StoragePath,
    train_trials: TrainTrials,
    label_shards: LabelShards,
    device: str,
) -> Bundle:
    """Of a grid's trials, only the best on dev data becomes a bundle and meets the test data.

    The work is in OUTPUT.partial, where the same call resumes. `device` is for the final scores.
    """
    partial = storage_path(f"{output}.partial")
    upload_was_cut = (partial / _UPLOADING).is_file() and not (output / MANIFEST).is_file()
    if not upload_was_cut:
        _refuse_to_overwrite(output)
    (output / MANIFEST).require_writable()
    settings, configs = zip(*grid_of(config), strict=True)
    name, experiment = config.name or output.resolve().name, open_experiment()
    prepared = _prepare_each(configs, partial, label_shards)
    with partial.locked() as check_lock:
        trials = [
            Trial(own, x.training_data, partial / folder_name(x.training_data, x.splits))
            for own, x in zip(settings, prepared, strict=True)
        ]
        with tracked(experiment, name, trials) as log_bundle:
            train_trials(trials)
            best, table = choose(trials)
            bundle = _assemble(prepared[best], trials[best].checkpoints, name, device)
            if config.grid:
                bundle.metrics["grid"] = table
            check_lock()
            log_bundle(bundle := _publish(bundle, partial, output))
        partial.remove()
    return bundle


def _prepare_each(
    configs: Sequence[TrainConfig], partial: StoragePath, label_shards: LabelShards
) -> list[_Prepared]:
    """Trials that differ only in how they descend share their examples."""
    pin, load = cache(pinned), cache(load_bundle)
    shared: dict[str, _Prepared] = {}
    each = []
    for config in configs:
        config, start = _with_bundles_pinned(config, pin), None
        seed, start_from = config.training.seed, config.training.start_from
        key = fingerprint([config.model_dump(exclude={"training"}), seed, start_from])
        if start_from:
            config = _with_model_of(start := load(start_from), config)
        elif isinstance(config.model, AdaptedEncoderConfig):
            config = config.model_copy(update={"model": with_encoder_pinned(config.model)})
        data = data_in_use(config)
        if key not in shared:
            shared[key] = _prepare(config, load_splits(data), start, partial, label_shards)
        own = replace(shared[key].training_data, config=config)
        each.append(shared[key]._replace(training_data=own))
    return each


def _prepare(
    config: TrainConfig,
    splits: Splits,
    start: Bundle | None,
    partial: StoragePath,
    label_shards: LabelShards,
) -> _Prepared:
    distilled: list[MarkedText] = []
    if config.teacher:
        with partial.locked():  # which also checks the bucket's rights before nodes are asked for
            distilled, fingerprints = label_with_teacher(
                config.teacher, splits, partial, label_shards
            )
        splits.fingerprints.extend(fingerprints)
    training_data = prepare_training_data(
        config, splits, distilled, start.ensemble if start else None
    )
    return _Prepared(
        training_data, splits, _languages(config, splits, start), _learned(splits, start)
    )


def _learned(splits: Splits, start: Bundle | None) -> np.ndarray:
    examples = chain(splits.train, *splits.dev.values())
    own = text_hashes({x.text for x in examples} | {x.text for x in splits.passages})
    return np.unique(own) if not start or start.learned is None else np.union1d(own, start.learned)


def _with_bundles_pinned(config: TrainConfig, pin: Callable[[str], str]) -> TrainConfig:
    """So that the bundle's config names the very commits of the Hub that it came from."""
    training, teacher = config.training, config.teacher
    if training.start_from:
        training = training.model_copy(update={"start_from": pin(training.start_from)})
    if teacher:
        teacher = teacher.model_copy(update={"bundle": pin(teacher.bundle)})
    return config.model_copy(update={"training": training, "teacher": teacher})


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


def _publish(bundle: Bundle, partial: StoragePath, output: StoragePath) -> Bundle:
    """On disk a bundle appears whole. On S3 its manifest, which is sent last, makes it one."""
    if isinstance(partial, DiskPath) and isinstance(output, DiskPath):
        (draft := partial / "bundle").remove()
        saved = save_bundle(bundle, draft.path)
        draft.publish(output)
        return saved
    (partial / _UPLOADING).write(b"")
    with TemporaryDirectory(prefix="tdsc-") as folder:
        saved = save_bundle(bundle, Path(folder))
        for name in sorted(file_hashes(Path(folder)), key=MANIFEST.__eq__):
            (output / name).write(Path(folder, name))
    return saved


def _refuse_to_overwrite(output: StoragePath) -> None:
    is_link = isinstance(output, DiskPath) and output.path.is_symlink()
    if is_link or output.is_file() or output.names():
        raise InputError(f"{output}: this exists already. Remove it, or choose another --output.")


def _assemble(prepared: _Prepared, checkpoints: list[Checkpoint], name: str, device: str) -> Bundle:
    training_data, splits, languages, learned = prepared
    config = training_data.config
    weights = [checkpoint.best_weights() for checkpoint in checkpoints]
    for own in weights:
        own.pop(FILE_OFFSETS, None)
    ensemble = Ensemble.from_weights(config.model, training_data.featuriser, weights)
    for member in ensemble.members:
        if isinstance(member, MentionReader):  # first, so that its scores are those of the bundle
            member.quantise(sample_batches(training_data.featuriser, training_data.targets))
    ensemble.to(device, config.training.mixed_precision)
    eval_sets = {
        file: EvalSet.of(examples, training_data.featuriser)
        for file, examples in splits.dev.items()
    }
    by_member = {
        file: ensemble.member_probabilities(eval_set.windows)
        for file, eval_set in eval_sets.items()
    }
    # A file that lacks a class would set the temperature that makes that class least likely.
    whole = [file for file in eval_sets if file not in training_data.lacking]
    if config.training.calibrate and whole:
        ensemble.temperature = best_temperature(
            [(eval_sets[file], by_member[file]) for file in whole]
        )
        by_member = {
            file: tempered(of_member, ensemble.temperature) for file, of_member in by_member.items()
        }
    metrics = {
        "test": {file: evaluate(ensemble, examples)[0] for file, examples in splits.test.items()},
        "dev": {file: eval_set.report(by_member[file]) for file, eval_set in eval_sets.items()},
        "members": [
            _member_metrics(config.training.seed + member, checkpoint)
            for member, checkpoint in enumerate(checkpoints)
        ],
    }
    return Bundle(
        config,
        ensemble.to("cpu", config.training.mixed_precision),
        splits.fingerprints,
        metrics,
        languages,
        name,
        learned=learned,
    )


def _member_metrics(seed: int, checkpoint: Checkpoint) -> dict[str, Any]:
    history = checkpoint.history()
    best = best_epoch(history)
    return {
        "seed": seed,
        "epoch": best.number,
        "dev_macro_f1": best.dev_macro_f1,
        "history": [epoch._asdict() for epoch in history],
    }
