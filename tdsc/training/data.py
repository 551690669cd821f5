"""Prepares what the members of a config's model learn from, and in which stages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tdsc.bundle.ensemble import Ensemble
from tdsc.config import TrainConfig
from tdsc.config.models import AdaptedEncoderConfig
from tdsc.config.training import DataConfig
from tdsc.encoder_download import is_folder
from tdsc.errors import InputError
from tdsc.evaluation.eval_set import EvalSet
from tdsc.features.featuriser import Featuriser
from tdsc.files import local_path
from tdsc.models.registry import MODELS
from tdsc.records import Example
from tdsc.training.checkpoint import Stage, Weights
from tdsc.training.contrast import with_contrasts
from tdsc.training.encoder_weights import (
    first_encoder_weights,
)
from tdsc.training.examples import (
    LabelledWindow,
    MarkedText,
    marked_texts,
    passage_windows,
    target_windows,
    with_countries_as_places,
    with_other_names,
)
from tdsc.training.lacking_classes import (
    lacking_class_by_example,
    lacking_class_by_file,
    scarce_class_by_file,
)
from tdsc.training.new_featuriser import build_featuriser, featuriser_to_fine_tune
from tdsc.training.retention import with_retention
from tdsc.training.splits import Splits


@dataclass(frozen=True)
class TrainingData:
    """All that a member needs in order to train. It holds no test data, and needs no spaCy."""

    config: TrainConfig
    featuriser: Featuriser
    targets: list[LabelledWindow]
    passages: list[LabelledWindow]
    dev: EvalSet | None
    lacking: dict[str, int]
    """The class that a file lacks, by the file's name."""
    encoder_weights: Weights | None
    """The first weights of every member's encoder, if they come from a published one."""
    first_weights: list[Weights]
    """The weights of each member of `training.start_from`, or none if that is not set."""

    @property
    def stages(self) -> list[tuple[int, Stage]]:
        """Each epoch that a member goes through, in order: its number, and what it trains on.

        "passages" is whole-text labels, "targets" is mentions, and "svm" fits a last classifier.
        """
        model_kind = MODELS[self.config.model.name]
        epochs = self.config.training.epochs if model_kind.has_epochs else 0
        begins_with_passages = model_kind.passages in ("first", "throughout")
        stages: list[tuple[int, Stage]] = [(0, "passages")] if begins_with_passages else []
        stages += [(number, "targets") for number in range(1, epochs + 1)]
        return [*stages, (epochs + 1, "svm")] if model_kind.svm else stages


def data_in_use(config: TrainConfig) -> DataConfig:
    """Return the config's `data` section, without `data.passages` if the model has no use for it.

    Passages are texts with one label for the whole. Refuse a config that lacks the dev data or the
    passages that its model needs.
    """
    name, data = config.model.name, config.data
    model_kind = MODELS[name]
    if model_kind.svm and not data.has_dev:
        raise InputError(f"{name} tunes its SVM on dev data. Set data.dev or data.dev_share.")
    if config.training.calibrate and not data.has_dev:
        raise InputError("training.calibrate needs dev data. Set data.dev or data.dev_share.")
    if not model_kind.passages:
        return data.model_copy(update={"passages": []})
    if not data.passages and model_kind.passages != "optional":
        raise InputError(
            f"{name} also learns from passages, which are texts with one label for the whole. "
            "Set data.passages, or choose a model that needs none, such as model.name=tdgru."
        )
    return data


def prepare_training_data(
    config: TrainConfig,
    splits: Splits,
    distilled: Sequence[MarkedText] = (),
    start: Ensemble | None = None,
    languages: Sequence[str] = (),
) -> TrainingData:
    """Turn the labelled splits into model inputs, and gather the weights that members start from.

    `distilled` are further posts that a teacher model has labelled, and `start` is a model to
    fine-tune. `languages` are those that the new model will read.
    """
    encoder = None if start else _published_encoder(config)
    lacking = _lacking_classes(config, splits, start)
    labelled = _mark_training_texts(config, splits, lacking, start)
    marked = with_contrasts([*labelled, *distilled], config, languages)
    if start:
        featuriser = featuriser_to_fine_tune(start.featuriser, marked, languages)
    else:
        featuriser = build_featuriser(config, splits, marked, encoder, languages)
    featuriser.recogniser = config.data.recogniser or "default"
    targets = target_windows(featuriser, marked)
    encoder_weights = None
    if encoder and not isinstance(config.model, AdaptedEncoderConfig):  # which loads its own
        encoder_weights = first_encoder_weights(encoder, config, splits, featuriser, targets)
    dev = list(chain.from_iterable(splits.dev.values()))
    lacking_in_dev = lacking_class_by_example(lacking, splits.dev)
    start_members = start.members if start else []
    return TrainingData(
        config,
        featuriser,
        targets=targets,
        passages=passage_windows(featuriser, splits.passages),
        dev=EvalSet.of(dev, featuriser, lacking_in_dev) if dev else None,
        lacking=lacking,
        encoder_weights=encoder_weights,
        first_weights=[member.weights_to_train_from() for member in start_members],
    )


def _published_encoder(config: TrainConfig) -> str | None:
    """Return the Hub name or the folder of the model's pretrained encoder, or None if it has none.

    Refuse a folder that does not exist.
    """
    encoder = getattr(config.model, "encoder", None)
    if encoder and is_folder(encoder):
        encoder = str(local_path(encoder))
        if not Path(encoder).is_dir():
            raise InputError(f"{encoder}: no such folder. Check model.encoder.")
    return encoder


def _lacking_classes(config: TrainConfig, splits: Splits, start: Ensemble | None) -> dict[str, int]:
    """Return the class, such as neutral, that each labelled file lacks, by the file's name.

    A class is an index into `LABELS`, and a file that lacks none is left out. When fine-tuning is
    to keep what the starting model knew (`data.retention`), a file also lacks a class that its
    labels have far less of than that model predicts.
    """
    has_svm = MODELS[config.model.name].svm
    lacking = {} if has_svm else lacking_class_by_file(splits, is_fine_tuning=bool(start))
    if start and config.data.retention:
        whole_files = {
            name: [*examples, *splits.dev.get(name, ())]
            for name, examples in splits.train_by_file.items()
        }
        lacking |= scarce_class_by_file(whole_files, start)
    return lacking


def _mark_training_texts(
    config: TrainConfig, splits: Splits, lacking: dict[str, int], start: Ensemble | None
) -> list[MarkedText]:
    """Group the training examples into texts, each with its mentions and their labels.

    Names that nobody labelled are added as mentions too, if the model must hide them, or if
    `start`, the model being fine-tuned, is to label them with its own probabilities. `lacking` has
    the class that a file's labels lack, by the file's name.
    """
    hides_names = MODELS[config.model.name].hides_names
    recogniser = config.data.recogniser or "default"
    retained = start if config.data.retention else None
    marked = marked_texts(
        splits.train,
        repeats_apart=hides_names,
        lacking=lacking_class_by_example(lacking, splits.train_by_file),
        offset_files=_offset_file_by_example(config.data, splits),
    )
    if hides_names:
        marked = with_countries_as_places(marked, recogniser)
        # Marking a name hides it. A model that was trained to read unlabelled names keeps them.
        marks_other_names = not start or start.featuriser.hides_all_names
    else:
        marks_other_names = retained is not None
    if marks_other_names:
        marked = with_other_names(marked, recogniser)
    return with_retention(marked, retained) if retained else marked


def _offset_file_by_example(data: DataConfig, splits: Splits) -> dict[Example, int]:
    """Return, for each example of a file in `data.offset_files`, that file's number from 1.

    Training learns an offset to the logits for each such file, which takes up its labellers' bias.
    """
    return {
        example: number
        for number, name in enumerate(data.offset_files, start=1)
        for example in splits.train_by_file.get(name, ())
    }
