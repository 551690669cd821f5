"""Trains one seed of a row as `tdsc train` does, and keeps only its answers on the test set."""

import json
from copy import deepcopy
from functools import lru_cache
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import nn

from benchmarks.papers.runs import PARSES, config_of, seed_file
from tdsc.bundle.ensemble import Ensemble
from tdsc.evaluation.eval_set import EvalSet
from tdsc.storage import storage_path
from tdsc.training.checkpoint import Checkpoint, Epoch, Weights, best_epoch
from tdsc.training.data import TrainingData, data_in_use, prepare_training_data
from tdsc.training.member import MemberTraining
from tdsc.training.splits import load_splits


class BestInMemory(Checkpoint):
    """Writing an encoder and its optimiser to disk takes longer than a GPU's epoch."""

    def save(self, _: Any, __: Any, history: list[Epoch], candidate: nn.Module) -> None:
        if best_epoch(history) == history[-1]:
            self.best = deepcopy(candidate.state_dict())

    def save_midway(self, *_: Any) -> None:
        """An interrupted seed starts again."""

    def best_weights(self) -> Weights:
        return self.best


def train_seed(run: str, seed: int, device: str) -> None:
    torch.set_num_threads(config_of(run).training.threads)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan anew for each length of batch
    answers = trained_answers(*prepared(run), seed, device)
    storage_path(seed_file(run, seed)).write(json.dumps(answers).encode())


@lru_cache(maxsize=1)
def prepared(run: str) -> tuple[TrainingData, EvalSet]:
    """What a row's seeds learn from, and its test set in the order of the classes."""
    config = config_of(run)
    features = config.features.model_copy(update={"parse_cache": str(PARSES)})
    config = config.model_copy(update={"features": features})
    splits = load_splits(data_in_use(config))
    data = prepare_training_data(config, splits)
    [examples] = splits.test.values()
    return data, EvalSet.of(sorted(examples, key=lambda example: example.label), data.featuriser)


def trained_answers(data: TrainingData, test: EvalSet, seed: int, device: str) -> dict[str, Any]:
    with TemporaryDirectory(prefix="tdsc-") as name:
        member, folder = seed - data.config.training.seed, storage_path(name)
        training = MemberTraining(data, member, folder, device)
        training.checkpoint = BestInMemory(folder, member)
        training.run()
    training.member.load_state_dict(training.checkpoint.best_weights())
    alone = Ensemble(data.featuriser, [training.member]).to(device)
    [probabilities] = alone.member_probabilities(test.windows)
    best = best_epoch(training.history)
    return {
        "seed": seed,
        "device": torch.cuda.get_device_name() if device == "cuda" else "CPU",
        "epoch": best.number,
        "dev_macro_f1": best.dev_macro_f1,
        "history": training.history,
        "gold": test.gold,
        "probabilities": test.means(probabilities).round(6).tolist(),
    }
