"""One trial for each setting of a grid, and the choice among them."""

import hashlib
from collections.abc import Sequence
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple

import safetensors.torch

from tdsc.files import fingerprint
from tdsc.storage import StoragePath
from tdsc.training.checkpoint import Checkpoint, best_epoch
from tdsc.training.data import TrainingData
from tdsc.training.splits import Splits


class Trial(NamedTuple):
    """The training of an ensemble with one combination of a grid's values.

    `settings` has those values, and is empty if there is no grid. `folder` has the checkpoints.
    """

    settings: dict[str, Any]
    training_data: TrainingData
    folder: StoragePath

    @property
    def name(self) -> str:
        """The grid's values as text, such as "training.epochs=3"."""
        return " ".join(f"{key}={value}" for key, value in self.settings.items())

    @property
    def checkpoints(self) -> list[Checkpoint]:
        """The checkpoint of each member."""
        members = self.training_data.config.training.members
        return [Checkpoint(self.folder, member) for member in range(members)]


def folder_name(training_data: TrainingData, splits: Splits) -> str:
    """Return the name of a trial's folder of checkpoints, a hash of all that decides its result.

    So a trial resumes only with the same config, data, vectors, tokenizer and first weights.
    """
    files = chain(
        training_data.featuriser.files().values(),
        map(safetensors.torch.save, training_data.first_weights),
    )
    features = [hashlib.sha256(file).hexdigest() for file in files]
    return fingerprint(
        [training_data.config.model_dump(exclude={"notes"}), splits.fingerprints, features]
    )


def choose_best_trial(trials: Sequence[Trial]) -> tuple[int, list[dict[str, Any]]]:
    """Return the index of a grid search's best trial, and each trial's settings and dev score.

    The best is the first whose members have the highest mean dev macro-F1.
    """
    scores = [
        fmean(best_epoch(saved.history()).dev_macro_f1 or 0 for saved in trial.checkpoints)
        for trial in trials
    ]
    best = scores.index(max(scores))
    return best, [
        {"settings": trial.settings, "dev_macro_f1": scores[index], "chosen": index == best}
        for index, trial in enumerate(trials)
    ]
