"""Resolves a config into a store's settings, models and watchlist, and checks them."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from zoneinfo import available_timezones

from tdsc.bundle.hub import is_on_hub, pinned
from tdsc.bundle.manifest import languages_of, locate_bundle, name_of, read_config, verify_bundle
from tdsc.config import ScoreConfig
from tdsc.config.training import AdaptedEncoderConfig
from tdsc.config.watchlist import Watchlist
from tdsc.encoders import encoder_weights
from tdsc.errors import InputError
from tdsc.features.syntax import Parser
from tdsc.files import file_hashes, fingerprint
from tdsc.mentions.matcher import WatchlistMatcher
from tdsc.mentions.recognisers import DEFAULT_RECOGNISER, installed_recogniser
from tdsc.readers.formats.rows import find_columns
from tdsc.records import SHIPPED_MODELS
from tdsc.storage import StoragePath, storage_path
from tdsc.store.layout import WATCHLIST, Store, model_copy
from tdsc.store.settings import Settings, read_settings
from tdsc.store.tables import POSTS

_TAKEN = {*POSTS.names, "date", ""} - {"platform", "language"}


class Setup(NamedTuple):
    """`models` has the folders that a store keeps a copy of, by their names in `models/`.

    `languages` are those of the settings that the model reads. Empty is for all.
    """

    settings: Settings
    models: dict[str, StoragePath]
    watchlist: Watchlist | None
    languages: tuple[str, ...]


def resolve_setup(config: ScoreConfig, store: StoragePath) -> Setup:
    """What `config` does not set is as `store` has it.

    A shipped model, or one on the Hub, stays what it first was there, so an upgrade of tdsc or an
    upload shifts no number.
    """
    if recorded := read_settings(store):
        given = config.model_dump(exclude_unset=True)
        if recorded.watchlist_fingerprint and "targets" not in given:
            Store.open(store).read(WATCHLIST)  # a copy that was edited is damage, not a setting
        config = ScoreConfig(**config_of(store, recorded) | given)
    config = config.model_copy(update={"model": _pinned_model(config.model, recorded)})
    models = _models(config, store, recorded)
    watchlist = read_watchlist(storage_path(config.targets)) if config.targets else None
    if config.only_watchlist and not (watchlist and watchlist.targets):
        raise InputError(
            "--only-watchlist would score nothing, as no target is listed. "
            "Give --targets a watchlist, which `tdsc watchlist` can draft."
        )
    model_name, model_fingerprint, languages_read = _checked_bundle(models["bundle"], config.model)
    if recorded and recorded.model_name and recorded.model_fingerprint == model_fingerprint:
        model_name = recorded.model_name
    languages, keep_deleted = config.languages, config.keep_deleted
    if languages is None:
        languages = recorded.languages if recorded else languages_read or ["en"]
    if keep_deleted is None:
        keep_deleted = bool(recorded and recorded.keep_deleted)
    resolved: dict[str, Any] = {
        "timezone": _zone_name(config.timezone),
        "keep_columns": _kept_columns(config.keep_columns),
        "keep_deleted": keep_deleted,
        "languages": sorted(set(languages)),
    }
    settings = Settings(
        **config.fixed() | resolved,
        watchlist_fingerprint=fingerprint(watchlist.as_stored()) if watchlist else None,
        model=config.model if is_published(config.model) else "own",
        model_name=model_name,
        model_fingerprint=model_fingerprint,
        recogniser_fingerprint=_checked_recogniser(config.recogniser, models.get("recogniser")),
    )
    return Setup(settings, models, watchlist, _to_score(settings.languages, languages_read))


def config_of(store: StoragePath, settings: Settings) -> dict[str, Any]:
    """The keys of `ScoreConfig` that give a store's own settings, model and watchlist."""
    return settings.fixed() | {
        "model": str(model_copy(store, "bundle")) if settings.model == "own" else settings.model,
        "targets": str(store / WATCHLIST) if settings.watchlist_fingerprint else None,
    }


def is_published(model: str | None) -> bool:
    """Whether a name can come to stand for another bundle, by an upgrade or an upload."""
    return model in SHIPPED_MODELS or is_on_hub(model)


def _pinned_model(model: str, recorded: Settings | None) -> str:
    """With no revision, a name on the Hub stands for the commit that the store began with."""
    if recorded and is_on_hub(model) and recorded.model.partition("@")[0] == model:
        return recorded.model
    return pinned(model)


def _to_score(asked: list[str], read: list[str]) -> tuple[str, ...]:
    if not (asked and read):
        return tuple(asked or read)
    if both := tuple(language for language in asked if language in read):
        return both
    raise InputError(
        f"`languages` has {', '.join(asked)}, and this model reads only {', '.join(read)}. "
        "Give --model a bundle that was trained on the former."
    )


def _models(
    config: ScoreConfig, store: StoragePath, recorded: Settings | None
) -> dict[str, StoragePath]:
    def first_used(name: str) -> StoragePath | None:
        copy = model_copy(store, name)
        return copy if recorded and copy.names() else None

    is_same = recorded and is_published(config.model) and config.model == recorded.model
    models = {"bundle": (first_used("bundle") if is_same else None) or locate_bundle(config.model)}
    if config.recogniser == "default":
        models["recogniser"] = first_used("recogniser") or storage_path(DEFAULT_RECOGNISER)
    return models


def _checked_bundle(bundle: StoragePath, given: str) -> tuple[str, str, list[str]]:
    """Its name, its fingerprint and its languages."""
    with bundle.on_disk() as folder:
        digest = verify_bundle(folder, str(bundle))
        if parser := Parser.of_bundle(folder):
            parser.require_installed()
        model = read_config(folder).model
        if isinstance(model, AdaptedEncoderConfig):  # fetched now, before a store is begun
            encoder_weights(model)
        return name_of(folder, given), digest, languages_of(folder)


def _checked_recogniser(name: str, files: StoragePath | None) -> str:
    if files is None:
        return installed_recogniser(name).fingerprint()
    with files.on_disk() as folder:
        return fingerprint(file_hashes(folder))


def read_watchlist(path: StoragePath) -> Watchlist:
    if not path.is_file():
        raise InputError(f"{path}: no such file. Give --targets the path of a watchlist.")
    watchlist = Watchlist.parse(path.read(), str(path))
    WatchlistMatcher(watchlist, str(path))  # refuses a name that two targets share
    return watchlist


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
        if name.casefold() in _TAKEN or name.startswith("__"):
            raise InputError(
                f"--keep-column {name}: the store has such a column. Rename it in the input."
            )
        if not find_columns(kept, [name]):
            kept.append(name)
    return kept
