"""The configs that a config's `grid` stands for: one for each combination of its values."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from tdsc.config.loading import with_values
from tdsc.config.training import TrainConfig
from tdsc.errors import InputError

MOST_TRIALS = 64

_VARIED = ("training.", "model.", "features.", "data.joined_", "data.invented_", "data.paired_")
_SHARED = ("training.members", "training.threads")


def grid_of(config: TrainConfig) -> list[tuple[dict[str, Any], TrainConfig]]:
    """Each combination and its config. A config with no grid is its own only one."""
    if not config.grid:
        return [({}, config)]
    lists = dict(_flattened(config.grid))
    for key, values in lists.items():
        if not key.startswith(_VARIED) or key in _SHARED:
            raise InputError(
                f"grid: {key} must be the same in every trial, for their dev scores to compare. "
                "Vary other keys of training, model or features."
            )
        if not (isinstance(values, list) and values):
            raise InputError(f"grid: {key} is {values!r}. Give a list, such as [1, 2].")
    if not (lists and (config.data.dev or config.data.dev_share)):
        raise InputError("grid needs a key to vary, and dev data in data.dev or data.dev_share.")
    if (count := prod(map(len, lists.values()))) > MOST_TRIALS:
        raise InputError(f"grid: it has {count:,} combinations. Keep to {MOST_TRIALS}.")
    trials: dict[str, tuple[dict[str, Any], TrainConfig]] = {}
    for values in product(*lists.values()):
        settings = dict(zip(lists, values, strict=True))
        varied = with_values(config.model_copy(update={"grid": {}}), settings, "grid")
        dumped = varied.model_dump()  # which has 5e-5, a string to YAML, as a number
        parsed = {key: dumped[key.partition(".")[0]][key.partition(".")[2]] for key in settings}
        trials.setdefault(varied.model_dump_json(), (parsed, varied))
    return list(trials.values())


def _flattened(grid: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A key may be written with dots, or in sections, as `grid.training.epochs=[1,2]` gives it."""
    for key, value in grid.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
