"""The keys of a scoring config, with their defaults."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tdsc.config.section import Language, Section

EngineName = Literal["auto", "local", "ray"]


class FixedSettings(Section):
    """The settings that a store's first run fixes. A field's `title` is its flag, if it has one.

    A field that is declared here is a config key, is recorded in store.json, is checked on every
    later run, and is carried over by `tdsc rescore`. Older stores are taken to have its default.
    """

    recogniser: str | None = None
    """The entity recogniser that finds names off the watchlist: `default`, `multilingual`,
    `spacy:PIPELINE` or `hf:ORG/NAME`; by default the one that the model was trained with."""
    timezone: str = Field(default="UTC", title="--timezone")
    """The time zone in which a day begins and ends, such as `America/New_York`."""
    languages: list[Language] | None = Field(default=None, title="--language")
    """The two-letter codes of the languages to score; by default, or with `[]`, all that the model
    reads."""
    keep_columns: list[str] = Field(default=[], title="--keep-column")
    """Columns of the input to copy into the store's `posts/`, as text."""
    keep_text: bool = Field(default=False, title="--keep-text")
    """Whether to keep each post's text in the store's `posts/`."""
    keep_deleted: bool | None = None
    """Whether to keep the posts that deletion notices name, which are removed by default."""
    only_watchlist: bool = Field(default=False, title="--only-watchlist")
    """Whether to score only the posts that name a listed target, and to store no other target."""
    private_groups: bool = Field(default=False, title="--private-groups")
    """Whether to score the private groups and channels in a Telegram account's export."""
    skip_self_mentions: bool = False
    """Whether to leave out what a target posts about itself."""

    def fixed(self) -> dict:
        """Return the settings that a store's first run fixes, without any that a subclass adds."""
        return self.model_dump(include=set(FixedSettings.model_fields))

    def how_to_set(self, key: str) -> str:
        """Return what a user would type to give a setting its present value, for an error message.

        That is a flag such as "--timezone UTC", or a line of the config if there is no flag.
        """
        flag = FixedSettings.model_fields[key].title
        value = getattr(self, key)
        if not flag:
            return f"`{key}: {_as_yaml(value)}` in --config"
        if not value:
            return f"no {flag}"
        if value is True:
            return flag
        items = value if isinstance(value, list) else [value]
        return " ".join(f"{flag} {item}" for item in items)


class EngineConfig(Section):
    """Where posts are scored and, on Ray, the bounds of the pools of CPU and of GPU workers."""

    engine: EngineName = "auto"
    """Where the work runs: `local` in the command's own process, `ray` on Ray workers, or `auto`,
    which uses this machine's cores, and Ray on a cluster, for GPUs and for large input on many
    cores."""
    workers: int | None = Field(default=None, ge=1)
    """The most CPU workers, by default set by the input's size, or the local engine's number
    of threads for the model."""
    min_workers: int = Field(default=1, ge=1)
    """The fewest CPU workers that a run on Ray accepts."""
    gpu_workers: int = Field(default=0, ge=0)
    """The most workers in a second pool, which scores on GPUs while the first finds mentions."""
    min_gpu_workers: int = Field(default=1, ge=1)
    """The fewest GPU workers that a run accepts, if `gpu_workers` is set."""
    gpus_per_worker: float = Field(default=1, ge=0.01, le=1)
    """A GPU worker's share of a GPU, which is rounded up to one that divides a card."""
    mixed_precision: bool = False
    """Whether a GPU worker runs an encoder that is not int8 in bfloat16, so that its probabilities
    may differ from a CPU's by more than 0.0001."""

    @model_validator(mode="after")
    def _refuse_contradictory_worker_settings(self) -> Self:
        for name in ("workers", "gpu_workers"):
            most = getattr(self, name)
            if most and most < getattr(self, f"min_{name}"):
                raise ValueError(f"min_{name} must not be above {name}")
        if self.engine == "local" and self.gpu_workers:
            raise ValueError("gpu_workers needs Ray; set engine to auto or ray")
        return self


class ScoreConfig(FixedSettings, EngineConfig):
    """The config that `tdsc score --config` reads.

    A store also fixes its model and its watchlist, but by their content and not by these paths.
    """

    model: str = "default"
    """The model that scores: `default`, `accurate`, `multilingual`, `fast`, a bundle, or
    `hf:ORG/NAME`."""
    targets: str | None = None
    """The watchlist of the targets that you follow."""


def _as_yaml(value: object) -> str:
    """Return a setting's value as a user would write it in a YAML config."""
    if isinstance(value, list):
        return f"[{', '.join(value)}]"
    return str(value).lower() if isinstance(value, bool) else str(value)
