"""Expands a training config's `grid` into one config for each combination of its values."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from tdsc.config.loading import with_values
from tdsc.config.training import TrainConfig
from tdsc.errors import InputError

MAX_TRIALS = 64

_VARIABLE_KEY_PREFIXES = (
    "training.",
    "model.",
    "features.",
    "data.joined_",
    "data.invented_",
    "data.paired_",
    "data.swapped_",
)
_KEYS_SHARED_BY_TRIALS = ("training.members", "training.threads")


def grid_of(config: TrainConfig) -> list[tuple[dict[str, Any], TrainConfig]]:
    """Expand a grid search into its distinct combinations of values, each with its full config.

    A config with no grid gives one empty combination, with that config itself.
    """
    if not config.grid:
        return [({}, config)]
    values_by_key = dict(_dotted_items(config.grid))
    _check_grid(values_by_key, config)
    without_grid = config.model_copy(update={"grid": {}})
    trials: dict[str, tuple[dict[str, Any], TrainConfig]] = {}
    for values in product(*values_by_key.values()):
        settings = dict(zip(values_by_key, values, strict=True))
        varied = with_values(without_grid, settings, "grid")
        # YAML reads 5e-5 as a string. The validated config has it as a number.
        validated = {key: _value_at(varied, key) for key in settings}
        trials.setdefault(varied.model_dump_json(), (validated, varied))
    return list(trials.values())


def _check_grid(values_by_key: dict[str, Any], config: TrainConfig) -> None:
    """Refuse a grid that is malformed, is too large, or has trials that cannot be compared."""
    for key, values in values_by_key.items():
        if not key.startswith(_VARIABLE_KEY_PREFIXES) or key in _KEYS_SHARED_BY_TRIALS:
            raise InputError(
                f"grid: {key} must be the same in every trial, so that their dev scores can be "
                "compared. Vary other keys of training, model or features, or the keys of data "
                "that add, join or change posts."
            )
        if not (isinstance(values, list) and values):
            raise InputError(f"grid: {key} is {values!r}. Give a list, such as [1, 2].")
    if not (values_by_key and config.data.has_dev):
        raise InputError("grid needs a key to vary, and dev data in data.dev or data.dev_share.")
    count = prod(map(len, values_by_key.values()))
    if count > MAX_TRIALS:
        raise InputError(
            f"grid: it has {count:,} combinations, and the limit is {MAX_TRIALS}. "
            "List fewer values."
        )


def _value_at(config: TrainConfig, dotted_key: str) -> Any:
    """Return the config's value under a key such as training.epochs."""
    section, _, name = dotted_key.partition(".")
    return config.model_dump()[section][name]


def _dotted_items(grid: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each key of the grid in dotted form, such as training.epochs, with its values.

    A key may be written with dots, or in nested sections, as `grid.training.epochs=[1,2]` gives it.
    """
    for key, value in grid.items():
        if isinstance(value, dict):
            yield from _dotted_items(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
