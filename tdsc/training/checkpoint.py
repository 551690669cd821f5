"""A member's state, in one safetensors file that is replaced whole."""

import json
from collections import defaultdict
from typing import Literal, NamedTuple

import torch
from safetensors.torch import load, save
from torch import Tensor, nn
from torch.optim import Optimizer

from tdsc.models import load_own_weights, own_weights
from tdsc.storage import StoragePath

Weights = dict[str, Tensor]
Stage = Literal["passages", "targets", "svm"]


class Epoch(NamedTuple):
    """Epochs on targets count from 1. One on passages is 0, and fitting an SVM comes last."""

    number: int
    stage: Stage
    loss: float
    dev_macro_f1: float | None


class Midway(NamedTuple):
    """Where an epoch stands: its steps' losses, and torch's random state and any mean weights."""

    losses: list[float]
    tensors: Weights


class Progress(NamedTuple):
    """`loss` is the mean of the epoch's latest steps, and the time left is that of all epochs."""

    epoch: int
    step: int
    steps: int
    loss: float
    seconds_left: float


def best_epoch(history: list[Epoch]) -> Epoch:
    """The first epoch of the latest stage with the highest dev score; with no scores, the last."""
    last = history[-1]
    if last.dev_macro_f1 is None:
        return last
    rivals = (epoch for epoch in history if epoch.stage == last.stage)
    return max(rivals, key=lambda epoch: epoch.dev_macro_f1 or 0)


class Checkpoint:
    def __init__(self, folder: StoragePath, member: int) -> None:
        self.path = folder / f"member-{member}.safetensors"
        self.progress = folder / f"member-{member}.json"
        self.worker = folder / f"member-{member}-worker.json"

    def history(self) -> list[Epoch]:
        """Reads only the header: eight bytes that give its length, and then JSON."""
        if not self.path.is_file():
            return []
        with self.path.open() as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        return [Epoch(*epoch) for epoch in json.loads(header["__metadata__"]["history"])]

    def best_weights(self) -> Weights:
        return self._load()["best"]

    def save(
        self, network: nn.Module, optimizer: Optimizer, history: list[Epoch], candidate: nn.Module
    ) -> None:
        """`candidate` is what the last epoch's dev score was measured on."""
        best = own_weights(candidate) if best_epoch(history) == history[-1] else self.best_weights()
        self._save(network, optimizer, history, {"best": best})

    def save_midway(
        self, network: nn.Module, optimizer: Optimizer, history: list[Epoch], midway: Midway
    ) -> None:
        state = {"losses": torch.tensor(midway.losses, dtype=torch.float64), **midway.tensors}
        best = self.best_weights() if history else {}
        self._save(network, optimizer, history, {"best": best, "midway": state})

    def _save(
        self,
        network: nn.Module,
        optimizer: Optimizer,
        history: list[Epoch],
        more: dict[str, Weights],
    ) -> None:
        groups = {"latest": own_weights(network), **more, **optimizer.state_dict()["state"]}
        tensors = {
            f"{group}/{name}": tensor.cpu().clone()
            for group, named in groups.items()
            for name, tensor in named.items()
        }
        self.path.write(save(tensors, metadata={"history": json.dumps(history)}))

    def restore(self, network: nn.Module, optimizer: Optimizer) -> Midway | None:
        groups = self._load()
        load_own_weights(network, groups["latest"])
        state = {int(group): named for group, named in groups.items() if group.isdigit()}
        optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
        midway = groups["midway"]
        return Midway(midway.pop("losses").tolist(), midway) if midway else None

    def _load(self) -> dict[str, Weights]:
        groups: dict[str, Weights] = defaultdict(dict)
        for key, tensor in load(self.path.read()).items():
            group, name = key.split("/")
            groups[group][name] = tensor
        return groups
