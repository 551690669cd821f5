"""The networks, one file a family. `registry.py` lists them by the name that a config gives."""

from typing import Any

from tdsc.models.registry import MODELS, build_member  # noqa: F401 MOVED


def own_weights(member: Any) -> Any:  # MOVED
    return member.weights_to_save()


def load_own_weights(member: Any, weights: Any) -> None:  # MOVED
    member.load_for_training(weights)


def trainable_weights(member: Any) -> Any:  # MOVED
    return member.weights_to_train_from()
