"""A training run from config to bundle. The caller decides where the members train."""

from collections.abc import Callable

from tdsc.bundle.bundle import Bundle
from tdsc.config import TrainConfig
from tdsc.config.grid import grid_of
from tdsc.storage import StoragePath, storage_path
from tdsc.training.bundle_assembly import assemble_bundle
from tdsc.training.bundle_output import publish_bundle, require_free_output
from tdsc.training.data import TrainingData
from tdsc.training.distillation import LabelShards, label_here
from tdsc.training.tracking import open_experiment, tracked
from tdsc.training.trial_inputs import prepare_trial_inputs
from tdsc.training.trials import Trial, choose_best_trial, folder_name

TrainMembers = Callable[[TrainingData, StoragePath], None]
"""Trains every member to its last epoch, with checkpoints in a folder."""

TrainTrials = Callable[[list[Trial]], None]
"""Trains every member of several trials to its last epoch, side by side if it can."""


def train_bundle(
    config: TrainConfig,
    output: StoragePath,
    train_members: TrainMembers,
    label_shards: LabelShards = label_here,
    device: str = "cpu",
) -> Bundle:
    """Train the model that a config describes, and write it to `output` as a bundle.

    The combinations of a grid search are trained one after another, each by a call of
    `train_members`, and the best is kept. `train_best` has the details.
    """

    def train_in_turn(trials: list[Trial]) -> None:
        for trial in trials:
            train_members(trial.training_data, trial.folder)

    return train_best(config, output, train_in_turn, label_shards, device)


def train_best(
    config: TrainConfig,
    output: StoragePath,
    train_trials: TrainTrials,
    label_shards: LabelShards,
    device: str,
) -> Bundle:
    """Train each combination in the config's grid, and write the best on dev data as a bundle.

    A combination is a trial, and a config with no grid has one. `train_trials` runs the training,
    and `label_shards` any teacher model's labelling, here or on workers. Only the best trial is
    scored on the test data, which happens on `device`. The work is kept in OUTPUT.partial, from
    where the same call resumes.
    """
    partial = storage_path(f"{output}.partial")
    require_free_output(output, partial)
    grid_settings, configs = zip(*grid_of(config), strict=True)
    name = config.name or output.resolve().name
    experiment = open_experiment()
    inputs_of_trials = prepare_trial_inputs(configs, partial, label_shards)
    with partial.locked() as check_lock:
        trials = []
        for settings, inputs in zip(grid_settings, inputs_of_trials, strict=True):
            folder = partial / folder_name(inputs.training_data, inputs.splits)
            trials.append(Trial(settings, inputs.training_data, folder))
        with tracked(experiment, name, trials) as log_bundle:
            train_trials(trials)
            best, table = choose_best_trial(trials)
            bundle = assemble_bundle(inputs_of_trials[best], trials[best].checkpoints, name, device)
            if config.grid:
                bundle.metrics["grid"] = table
            check_lock()
            bundle = publish_bundle(bundle, partial, output)
            log_bundle(bundle)
        partial.remove()
    return bundle
