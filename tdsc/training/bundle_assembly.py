"""Makes a bundle of a trial's trained members: quantises, calibrates and scores the ensemble."""

from typing import Any

from tdsc.bundle.bundle import Bundle
from tdsc.bundle.ensemble import Ensemble
from tdsc.evaluation.eval_set import EvalSet, evaluate
from tdsc.models.mention_reader import MentionReader
from tdsc.training.calibration import best_temperature, tempered
from tdsc.training.checkpoint import Checkpoint, best_epoch
from tdsc.training.data import TrainingData
from tdsc.training.encoder_weights import sample_batches
from tdsc.training.loss import FILE_OFFSETS
from tdsc.training.splits import Splits
from tdsc.training.trial_inputs import TrialInputs


def assemble_bundle(
    inputs: TrialInputs, checkpoints: list[Checkpoint], name: str, device: str
) -> Bundle:
    """Build the finished model from each member's best checkpoint, with its dev and test scores.

    It is scored on `device`, and returned on the CPU. Nothing is written yet.
    """
    training_data, splits, languages, learned = inputs
    config = training_data.config
    ensemble = _ensemble_of_best_weights(training_data, checkpoints)
    ensemble.to(device, config.training.mixed_precision)
    dev_scores = _calibrate_and_score_on_dev(ensemble, training_data, splits)
    metrics = {
        "test": {file: evaluate(ensemble, examples)[0] for file, examples in splits.test.items()},
        "dev": dev_scores,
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


def _ensemble_of_best_weights(
    training_data: TrainingData, checkpoints: list[Checkpoint]
) -> Ensemble:
    """Build the ensemble that will be saved, from each member's weights at its best epoch.

    The offsets that training added to the logits of some files are dropped, and encoders are
    quantised. That comes before any scoring, so that the scores are those of the saved model.
    """
    featuriser = training_data.featuriser
    weights = [checkpoint.best_weights() for checkpoint in checkpoints]
    for of_member in weights:
        of_member.pop(FILE_OFFSETS, None)
    ensemble = Ensemble.from_weights(training_data.config.model, featuriser, weights)
    for member in ensemble.members:
        if isinstance(member, MentionReader):
            member.quantise(sample_batches(featuriser, training_data.targets))
    return ensemble


def _calibrate_and_score_on_dev(
    ensemble: Ensemble, training_data: TrainingData, splits: Splits
) -> dict[str, dict[str, Any]]:
    """Set the ensemble's temperature if the config asks for it, and return each dev file's scores.

    A file that lacks a class has no say in the temperature, since it would favour the one that
    makes that class least likely.
    """
    eval_sets = {
        file: EvalSet.of(examples, training_data.featuriser)
        for file, examples in splits.dev.items()
    }
    by_member = {
        file: ensemble.member_probabilities(eval_set.windows)
        for file, eval_set in eval_sets.items()
    }
    with_all_classes = [file for file in eval_sets if file not in training_data.lacking]
    if training_data.config.training.calibrate and with_all_classes:
        ensemble.temperature = best_temperature(
            [(eval_sets[file], by_member[file]) for file in with_all_classes]
        )
        by_member = {
            file: tempered(probabilities, ensemble.temperature)
            for file, probabilities in by_member.items()
        }
    return {file: eval_set.report(by_member[file]) for file, eval_set in eval_sets.items()}


def _member_metrics(seed: int, checkpoint: Checkpoint) -> dict[str, Any]:
    """Return a member's entry in metrics.json: its seed, its best epoch and its whole history."""
    history = checkpoint.history()
    best = best_epoch(history)
    return {
        "seed": seed,
        "epoch": best.number,
        "dev_macro_f1": best.dev_macro_f1,
        "history": [epoch._asdict() for epoch in history],
    }
