"""The keys of a scoring config, with their defaults. docs/scoring.md explains them."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tdsc.config.training import Language, Section

EngineName = Literal["auto", "local", "ray"]


class FixedSettings(Section):
    """The settings that a store's first run fixes. A `title` is the setting's flag, if it has one.

    One that is declared here is a config key, is recorded in store.json, is checked on every later
    run, and is carried over by `tdsc rescore`. Its default is what older stores are taken to have.
    """

    recogniser: str = "default"
    timezone: str = Field(default="UTC", title="--timezone")
    languages: list[Language] | None = None
    keep_columns: list[str] = Field(default=[], title="--keep-column")
    keep_text: bool = Field(default=False, title="--keep-text")
    keep_deleted: bool | None = None
    only_watchlist: bool = Field(default=False, title="--only-watchlist")
    skip_self_mentions: bool = False

    def fixed(self) -> dict:
        return self.model_dump(include=set(FixedSettings.model_fields))

    def how_to_set(self, key: str) -> str:
        """The words that tell a user how to give a setting the value that it has here."""
        flag, value = FixedSettings.model_fields[key].title, getattr(self, key)
        if not flag:
            written = f"[{', '.join(value)}]" if isinstance(value, list) else str(value)
            return f"`{key}: {written.lower() if isinstance(value, bool) else written}` in --config"
        if not value or value is True:
            return flag if value else f"no {flag}"
        return " ".join(f"{flag} {x}" for x in (value if isinstance(value, list) else [value]))


class EngineConfig(Section):
    """Where posts are scored. On Ray, the bounds of the pools of CPU and of GPU workers."""

    engine: EngineName = "auto"
    workers: int | None = Field(default=None, ge=1)
    min_workers: int = Field(default=1, ge=1)
    gpu_workers: int = Field(default=0, ge=0)
    min_gpu_workers: int = Field(default=1, ge=1)
    gpus_per_worker: float = Field(default=1, ge=0.01, le=1)
    mixed_precision: bool = False

    @model_validator(mode="after")
    def _bounds_are_in_order(self) -> Self:
        for name in ("workers", "gpu_workers"):
            if 0 < (getattr(self, name) or 0) < getattr(self, f"min_{name}"):
                raise ValueError(f"min_{name} must not be above {name}")
        if self.engine == "local" and self.gpu_workers:
            raise ValueError("gpu_workers needs Ray; set engine to auto or ray")
        return self


class ScoreConfig(FixedSettings, EngineConfig):
    """What `tdsc score --config` reads. A store fixes the model and the watchlist by content."""

    model: str = "default"
    targets: str | None = None
