"""Checks a scoring request and settles it, before any worker starts or any file is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from tdsc.bundle.manifest import locate_bundle, verify_bundle
from tdsc.config import ScoreConfig
from tdsc.errors import InputError
from tdsc.features.syntax import Parser
from tdsc.files import file_hashes, fingerprint, local_path
from tdsc.formats.rows import find_columns
from tdsc.mentions.recognisers import DEFAULT_RECOGNISER, load_recogniser
from tdsc.posts.fields import Reading
from tdsc.posts.inputs import expand_inputs
from tdsc.posts.sources import Source, check_sources
from tdsc.posts.times import DateOrder
from tdsc.store.settings import Settings, read_settings
from tdsc.store.tables import POSTS


@dataclass(frozen=True)
class Plan:
    """`models` has the folders that the store keeps a copy of, by their names in `models/`."""

    sources: list[Source]
    passed_over: list[Path]
    output: Path
    settings: Settings
    models: dict[str, Path]
    workers: int | None

    @property
    def size(self) -> int:
        return sum(source.size for source in self.sources)

    @property
    def recogniser(self) -> str:
        folder = self.models.get("recogniser")
        return f"spacy:{folder}" if folder else self.settings.recogniser


def plan_scoring(
    inputs: Sequence[str],
    output: str,
    *,
    model: str = "default",
    config: ScoreConfig | None = None,
    timezone: str = "UTC",
    columns: dict[str, str] | None = None,
    date_order: DateOrder | None = None,
    keep_columns: Sequence[str] = (),
    keep_text: bool = False,
) -> Plan:
    config = config or ScoreConfig()
    folder = local_path(output)
    paths, passed_over = expand_inputs(inputs, folder)
    models = _model_folders(folder, model, config.recogniser)
    if folder.is_relative_to(models["bundle"]):
        raise InputError(f"{folder}: this is inside the bundle. Choose another --output.")
    shipped = models.get("recogniser")
    settings = Settings(
        model="default" if model == "default" else "own",
        model_fingerprint=verify_bundle(models["bundle"]),
        recogniser=config.recogniser,
        recogniser_fingerprint=fingerprint(file_hashes(shipped)) if shipped else None,
        timezone=_zone_name(timezone),
        keep_columns=_kept_columns(keep_columns),
        keep_text=keep_text,
    )
    reading = Reading(
        columns or {}, ZoneInfo(settings.timezone), tuple(settings.keep_columns), date_order
    )
    sources = check_sources(paths, reading)
    if not shipped:
        load_recogniser(config.recogniser)
    if parser := Parser.of_bundle(models["bundle"]):
        parser.require_installed()
    return Plan(sources, passed_over, folder, settings, models, config.workers)


def _model_folders(store: Path, model: str, recogniser: str) -> dict[str, Path]:
    """For a store, "default" stays what it first was, so an upgrade does not shift its numbers."""
    recorded = read_settings(store)
    copies = store / "models"
    folders = {"bundle": locate_bundle(model)}
    if recorded and model == recorded.model == "default" and (copies / "bundle").exists():
        folders["bundle"] = copies / "bundle"
    if recogniser == "default":
        copy = copies / "recogniser"
        folders["recogniser"] = copy if copy.exists() else DEFAULT_RECOGNISER
    return folders


def _zone_name(name: str) -> str:
    for zone in available_timezones():
        if zone.casefold() == name.strip().casefold():
            return zone
    raise InputError(f"{name}: no such time zone. Give --timezone one like America/New_York.")


def _kept_columns(names: Sequence[str]) -> list[str]:
    """Sorted and each once, so that the order of the flags does not make another store."""
    kept: list[str] = []
    for name in sorted(name.strip() for name in names):
        if name.casefold() == "text":
            raise InputError("--keep-column text: use --keep-text to store the text.")
        if name.casefold() in (*POSTS.names, "date", ""):
            raise InputError(
                f"--keep-column {name}: the store has such a column. Rename it in the input."
            )
        if not find_columns(kept, [name]):
            kept.append(name)
    return kept
