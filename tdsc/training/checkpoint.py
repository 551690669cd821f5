"""Saves and restores a member's training state, in one safetensors file that is replaced whole."""

import json
from collections import defaultdict
from typing import Literal, NamedTuple

import torch
from safetensors.torch import load, save
from torch import Tensor
from torch.optim import Optimizer

from tdsc.models.member import Member
from tdsc.storage import StoragePath

Weights = dict[str, Tensor]
Stage = Literal["passages", "targets", "svm"]


class Epoch(NamedTuple):
    """The result of a finished epoch.

    Epochs on targets count from 1. An epoch on passages has the number 0 and no dev score, and
    fitting an SVM counts as one last epoch.
    """

    number: int
    stage: Stage
    loss: float
    dev_macro_f1: float | None


class Midway(NamedTuple):
    """The state of an epoch that is under way.

    `losses` has one for each step so far. `tensors` has torch's random state and, if weights are
    averaged, their mean so far.
    """

    losses: list[float]
    tensors: Weights


class Progress(NamedTuple):
    """A member's report from within a long epoch: it has taken `step` of the epoch's `steps`.

    `loss` is the mean over the latest steps, and `seconds_left` is until the end of all epochs.
    """

    epoch: int
    step: int
    steps: int
    loss: float
    seconds_left: float


def best_epoch(history: list[Epoch]) -> Epoch:
    """Return the epoch whose weights a member keeps: that with the best dev score, first in a tie.

    Only epochs of the latest stage (passages, targets or SVM) compete. With no dev scores, return
    the last epoch.
    """
    last = history[-1]
    if last.dev_macro_f1 is None:
        return last
    rivals = (epoch for epoch in history if epoch.stage == last.stage)
    return max(rivals, key=lambda epoch: epoch.dev_macro_f1 or 0)


class Checkpoint:
    """The files of one member in training.

    `path` holds its history, its latest and best weights, and its optimiser's state. Two small
    files tell the command how training goes: `progress` holds a `Progress`, and `worker` describes
    the process that trains the member.
    """

    def __init__(self, folder: StoragePath, member: int) -> None:
        self.path = folder / f"member-{member}.safetensors"
        self.progress = folder / f"member-{member}.json"
        self.worker = folder / f"member-{member}-worker.json"

    def history(self) -> list[Epoch]:
        """Return the finished epochs, or none if nothing is saved yet.

        Only the file's header is read: eight bytes that give its length, and then JSON.
        """
        if not self.path.is_file():
            return []
        with self.path.open() as file:
            header_length = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(header_length))
        return [Epoch(*epoch) for epoch in json.loads(header["__metadata__"]["history"])]

    def best_weights(self) -> Weights:
        """Return the saved weights of the epoch with the best dev score, or else of the last."""
        return self._read_groups()["best"]

    def save(
        self, network: Member, optimizer: Optimizer, history: list[Epoch], candidate: Member
    ) -> None:
        """Save the state after an epoch, and keep `candidate`'s weights if this epoch is the best.

        `candidate` is what the epoch's dev score was measured on: the network, or its average.
        """
        is_best = best_epoch(history) == history[-1]
        best = candidate.weights_to_save() if is_best else self.best_weights()
        self._write_groups(network, optimizer, history, {"best": best})

    def save_midway(
        self, network: Member, optimizer: Optimizer, history: list[Epoch], midway: Midway
    ) -> None:
        """Save the state in the middle of an epoch, so that training can resume at this step."""
        state = {"losses": torch.tensor(midway.losses, dtype=torch.float64), **midway.tensors}
        best = self.best_weights() if history else {}
        self._write_groups(network, optimizer, history, {"best": best, "midway": state})

    def _write_groups(
        self,
        network: Member,
        optimizer: Optimizer,
        history: list[Epoch],
        more_groups: dict[str, Weights],
    ) -> None:
        """Rewrite the checkpoint with the finished epochs, the weights and the optimiser's state.

        `more_groups` has further named sets of tensors to save, such as "best". A tensor's key is
        GROUP/NAME. The optimiser has a numbered group for each parameter.
        """
        latest = network.weights_to_save()
        groups = {"latest": latest, **more_groups, **optimizer.state_dict()["state"]}
        tensors = {
            f"{group}/{name}": tensor.cpu().clone()
            for group, named in groups.items()
            for name, tensor in named.items()
        }
        self.path.write(save(tensors, metadata={"history": json.dumps(history)}))

    def restore(self, network: Member, optimizer: Optimizer) -> Midway | None:
        """Load the latest saved weights into the network, and the saved state into the optimiser.

        Return the state of the epoch that was under way, or None if the save was between epochs.
        """
        groups = self._read_groups()
        network.load_for_training(groups["latest"])
        state = {int(group): named for group, named in groups.items() if group.isdigit()}
        optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
        midway = groups["midway"]
        return Midway(midway.pop("losses").tolist(), midway) if midway else None

    def _read_groups(self) -> dict[str, Weights]:
        """Return the file's tensors by group, such as "best". A missing group reads as empty."""
        groups: dict[str, Weights] = defaultdict(dict)
        for key, tensor in load(self.path.read()).items():
            group, name = key.split("/")
            groups[group][name] = tensor
        return groups
