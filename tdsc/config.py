"""Strict configs for training and scoring: an unknown key is refused."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from tdsc.errors import InputError


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class DataConfig(_Section):
    train: list[str] = Field(min_length=1)
    passages: list[str] = Field(min_length=1)
    dev: list[str] = []
    dev_share: float = Field(default=0.1, gt=0, lt=1)
    test: list[str] = []

    @field_validator("train", "passages", "dev", "test", mode="before")
    @classmethod
    def _one_path_is_a_list(cls, paths: object) -> object:
        return [paths] if isinstance(paths, str) else paths


class FeaturesConfig(_Section):
    vectors: str = "default"
    vocabulary_size: int = Field(default=36_000, ge=10)
    max_tokens: int = Field(default=128, ge=8)


class ModelConfig(_Section):
    name: Literal["mttdsc"] = "mttdsc"
    hidden_size: int = Field(default=64, ge=1)
    include_target: bool = True
    input_dropout: float = Field(default=0.2, ge=0, lt=1)
    recurrent_dropout: float = Field(default=0.2, ge=0, lt=1)
    output_dropout: float = Field(default=0.2, ge=0, lt=1)


class TrainingConfig(_Section):
    members: int = Field(default=4, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    epochs: int = Field(default=10, ge=1)
    batch_size: int = Field(default=64, ge=1)
    learning_rate: float = Field(default=0.001, gt=0)
    learning_rate_decay: float = Field(default=1.0, gt=0, le=1)
    alpha: float = Field(default=1.0, gt=0)


class TrainConfig(_Section):
    """What `tdsc train` reads. A bundle keeps it with every default filled in."""

    data: DataConfig
    features: FeaturesConfig = FeaturesConfig()
    model: ModelConfig = ModelConfig()
    training: TrainingConfig = TrainingConfig()
    notes: str = ""


class ScoreConfig(_Section):
    """What `tdsc score --config` reads."""

    recogniser: str = "default"
    workers: int | None = Field(default=None, ge=1)


Config = TypeVar("Config", bound=_Section)


def load_config(kind: type[Config], path: Path, overrides: Sequence[str] = ()) -> Config:
    """Read a YAML file, then apply overrides such as `training.epochs=3`."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a YAML config.") from error
    values = _parse_yaml(content, str(path)) or {}
    if not isinstance(values, dict):
        raise InputError(f"{path}: not a config. Write it as YAML `key: value` lines.")
    for override in overrides:
        _apply(override, values)
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = "; ".join(_describe(kind, problem) for problem in error.errors())
        raise InputError(f"{path}: {problems}.") from error


def _parse_yaml(content: str | bytes, where: str) -> Any:
    try:
        return yaml.safe_load(content)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", "not UTF-8 text")
        raise InputError(f"{where}{line}: not valid YAML ({cause}). Mend it.") from error


def _apply(override: str, values: dict[str, Any]) -> None:
    key, equals, value = override.partition("=")
    if not equals:
        raise InputError(f"{override}: not an override. Write one like training.epochs=3.")
    *sections, name = key.split(".")
    for section in sections:
        values = values.setdefault(section, {})
        if not isinstance(values, dict):
            raise InputError(f"{override}: {section} is a value, not a section. Check the key.")
    values[name] = _parse_yaml(value, override)


def _describe(kind: Any, problem: Any) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return f"the key {key} is missing"
    if problem["type"] != "extra_forbidden":
        return f"{key} is {problem['input']!r}, but {problem['msg'][0].lower()}{problem['msg'][1:]}"
    for section in problem["loc"][:-1]:
        kind = kind.model_fields[section].annotation
    return f"unknown key {key} (use one of: {', '.join(kind.model_fields)})"
