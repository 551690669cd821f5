"""Settles each trial's config and loads its inputs: the files, a teacher, a bundle to fine-tune."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from tdsc.bundle.bundle import Bundle
from tdsc.bundle.hub import pin_to_commit
from tdsc.bundle.save_and_load import load_bundle
from tdsc.bundle.training_text_hashes import text_hashes
from tdsc.config import TrainConfig
from tdsc.config.models import AdaptedEncoderConfig, PostTrainedConfig
from tdsc.encoder_download import with_encoder_pinned
from tdsc.errors import InputError
from tdsc.files import fingerprint
from tdsc.mentions.recogniser_choice import recogniser_for
from tdsc.models.registry import MODELS
from tdsc.readers.languages import main_languages
from tdsc.storage import StoragePath
from tdsc.training.data import TrainingData, data_in_use, prepare_training_data
from tdsc.training.distillation import LabelShards, label_with_teacher
from tdsc.training.examples import MarkedText
from tdsc.training.splits import Splits, load_splits


class TrialInputs(NamedTuple):
    """What one trial of a grid search learns from, and what its bundle will record about that.

    `languages` are those that the model will read. `learned` has a hash of each labelled text that
    it is trained or tuned on.
    """

    training_data: TrainingData
    splits: Splits
    languages: list[str]
    learned: np.ndarray


def prepare_trial_inputs(
    configs: Sequence[TrainConfig], partial: StoragePath, label_shards: LabelShards
) -> list[TrialInputs]:
    """Load and featurise the data for each trial of a grid search, given each trial's config.

    Trials that differ only in how they are optimised share their inputs, which are prepared once.
    `partial` is the run's working folder, and `label_shards` runs any teacher model's labelling.
    """
    pin_once, load_once = cache(pin_to_commit), cache(load_bundle)
    inputs_by_key: dict[str, TrialInputs] = {}
    inputs_of_trials = []
    for config in configs:
        config = _with_bundles_pinned(config, pin_once)
        key = _inputs_key(config)
        start = None
        if config.training.start_from:
            start = load_once(config.training.start_from)
            config = _with_model_of(start, config)
        elif isinstance(config.model, AdaptedEncoderConfig):
            config = config.model_copy(update={"model": with_encoder_pinned(config.model)})
        data = data_in_use(config)
        if key not in inputs_by_key:
            splits = load_splits(data)
            inputs_by_key[key] = _prepare_inputs(config, splits, start, partial, label_shards)
        shared = inputs_by_key[key]
        config = _with_recogniser(config, shared.languages)
        training_data = replace(shared.training_data, config=config)
        inputs_of_trials.append(shared._replace(training_data=training_data))
    return inputs_of_trials


def _inputs_key(config: TrainConfig) -> str:
    """Hash the settings that decide a trial's prepared data, so that like trials can share it.

    Most keys of `training` are not among them.
    """
    training = config.training
    settings = [config.model_dump(exclude={"training"}), training.seed, training.start_from]
    if isinstance(config.model, PostTrainedConfig):  # its first weights are trained with these
        settings += [training.encoder_learning_rate, training.mixed_precision]
    return fingerprint(settings)


def _prepare_inputs(
    config: TrainConfig,
    splits: Splits,
    start: Bundle | None,
    partial: StoragePath,
    label_shards: LabelShards,
) -> TrialInputs:
    """Prepare the data for one config: the labelled splits, and any posts that a teacher labels.

    `start` is the model to fine-tune, if any, and `partial` is the run's working folder.
    """
    distilled: list[MarkedText] = []
    if config.teacher:
        with partial.locked():  # which also checks the bucket's rights before nodes are asked for
            distilled, fingerprints = label_with_teacher(
                config.teacher, splits, partial, label_shards
            )
        splits.fingerprints.extend(fingerprints)
    languages = _languages_read(config, splits, start)
    config = _with_recogniser(config, languages)
    ensemble = start.ensemble if start else None
    training_data = prepare_training_data(config, splits, distilled, ensemble, languages)
    return TrialInputs(training_data, splits, languages, _learned_text_hashes(splits, start))


def _with_recogniser(config: TrainConfig, languages: list[str]) -> TrainConfig:
    """Return the config with `data.recogniser` filled in, to suit the model's languages."""
    recogniser = config.data.recogniser or recogniser_for(languages)
    data = config.data.model_copy(update={"recogniser": recogniser})
    return config.model_copy(update={"data": data})


def _with_bundles_pinned(config: TrainConfig, pin: Callable[[str], str]) -> TrainConfig:
    """Return the config with a starting bundle or a teacher on the Hub pinned to one commit.

    The new bundle's config then names the very commits that it came from.
    """
    training, teacher = config.training, config.teacher
    if training.start_from:
        training = training.model_copy(update={"start_from": pin(training.start_from)})
    if teacher:
        teacher = teacher.model_copy(update={"bundle": pin(teacher.bundle)})
    return config.model_copy(update={"training": training, "teacher": teacher})


def _with_model_of(start: Bundle, config: TrainConfig) -> TrainConfig:
    """Return the config with the `model` and `features` of the bundle that it fine-tunes.

    Refuse a config that sets those differently, and a bundle with an SVM.
    """
    name = config.training.start_from
    if MODELS[start.config.model.name].svm:
        raise InputError(f"{name}: a model with an SVM cannot be trained further. Train it afresh.")
    sections = {"model": start.config.model, "features": start.config.features}
    for key in config.model_fields_set.intersection(sections):
        if getattr(config, key) != sections[key]:
            raise InputError(
                f"training.start_from takes {key} from {name}, and this config sets it "
                f"differently. Remove the {key} keys."
            )
    return config.model_copy(update=sections)


def _languages_read(config: TrainConfig, splits: Splits, start: Bundle | None) -> list[str]:
    """Return the languages that the new model will be recorded as reading.

    They are `data.languages` if that is set. Otherwise they are the main languages of the training
    texts, and those of `start`, the model being fine-tuned.
    """
    if config.data.languages is not None:
        return sorted(config.data.languages)
    of_texts = main_languages([example.text for example in splits.train])
    return sorted({*of_texts, *(start.languages if start else [])})


def _learned_text_hashes(splits: Splits, start: Bundle | None) -> np.ndarray:
    """Return the sorted hashes of the labelled texts that the new model learns or is tuned on.

    Those are the texts of `data.train`, `data.passages` and the dev split, and any that `start`,
    the model being fine-tuned, has recorded. A later test can then leave them out.
    """
    examples = chain(splits.train, *splits.dev.values())
    texts = {example.text for example in examples} | {passage.text for passage in splits.passages}
    hashes = text_hashes(texts)
    if start and start.learned is not None:
        return np.union1d(hashes, start.learned)
    return np.unique(hashes)
