"""Works out and checks the settings, models and watchlist of a run, from its config and store."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tdsc.bundle.hub import is_on_hub, pin_to_commit
from tdsc.bundle.locate import locate_bundle
from tdsc.bundle.manifest import bundle_languages, bundle_name, read_config, verify_bundle
from tdsc.config import ScoreConfig
from tdsc.config.models import AdaptedEncoderConfig
from tdsc.config.watchlist import Watchlist
from tdsc.encoder_download import encoder_weights
from tdsc.errors import InputError
from tdsc.features.dependency_trees import Parser
from tdsc.files import file_hashes, fingerprint
from tdsc.mentions.recognisers import (
    SHIPPED_RECOGNISERS,
    fetch_recogniser_encoder,
    installed_recogniser,
)
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.readers.formats.column_lookup import find_columns
from tdsc.readers.languages import how_to_read, language_names
from tdsc.readers.time_zones import standard_zone_name
from tdsc.records import SHIPPED_MODELS
from tdsc.storage import StoragePath, storage_path
from tdsc.store.fixed_settings import fixed_settings
from tdsc.store.paths import WATCHLIST, stored_model_folder
from tdsc.store.reader import Store
from tdsc.store.settings import Settings
from tdsc.store.tables import POSTS

_RESERVED_COLUMN_NAMES = {*POSTS.names, "date", ""} - {"platform", "language"}
"""The names that `--keep-column` refuses."""


class Setup(NamedTuple):
    """Everything that decides a run's results, other than its posts.

    Attributes:
        models: The folders that a store keeps a copy of, by their names in `models/`.
        languages: The languages of the settings that the model reads. Empty stands for all.
        model_languages: All the languages that the model reads, if it says.
    """

    settings: Settings
    models: dict[str, StoragePath]
    watchlist: Watchlist | None
    languages: tuple[str, ...]
    model_languages: list[str]


def resolve_setup(config: ScoreConfig, store: StoragePath) -> Setup:
    """Work out and check a run's settings, models and watchlist. The store fills in unset keys.

    A shipped model, or one on the Hub, stays the version that the store began with, so that neither
    an upgrade of tdsc nor a new upload shifts a figure.
    """
    recorded = fixed_settings(store)
    if recorded:
        config = _filled_in_from_store(config, store, recorded)
    config = config.model_copy(update={"model": _pinned_model(config.model, recorded)})
    models = {"bundle": _locate_model(config.model, store, recorded)}
    watchlist = _watchlist_of(config)
    model_name, model_fingerprint, model_languages, model_recogniser = _check_bundle(
        models["bundle"], config.model
    )
    recogniser = config.recogniser or model_recogniser
    config = config.model_copy(update={"recogniser": recogniser})
    if recogniser in SHIPPED_RECOGNISERS:
        models["recogniser"] = _locate_recogniser(recogniser, store, recorded)
    if recorded and recorded.model_name and recorded.model_fingerprint == model_fingerprint:
        model_name = recorded.model_name
    settings = Settings(
        **_fixed_settings(config, recorded, model_languages),
        watchlist_fingerprint=fingerprint(watchlist.as_stored()) if watchlist else None,
        model=config.model if is_published(config.model) else "own",
        model_name=model_name,
        model_fingerprint=model_fingerprint,
        recogniser_fingerprint=_recogniser_fingerprint(recogniser, models.get("recogniser")),
    )
    languages = _languages_to_score(settings.languages, model_languages)
    return Setup(settings, models, watchlist, languages, model_languages)


def config_of_store(store: StoragePath, settings: Settings) -> dict[str, Any]:
    """Return the keys of `ScoreConfig` that reproduce a store's settings, model and watchlist."""
    return settings.fixed() | {
        "model": str(stored_model_folder(store, "bundle"))
        if settings.model == "own"
        else settings.model,
        "targets": str(store / WATCHLIST) if settings.watchlist_fingerprint else None,
    }


def config_to_rescore(
    store: StoragePath, settings: Settings, changes: dict[str, Any]
) -> ScoreConfig:
    """Return the config of a store, with the keys that `tdsc rescore` was given changed.

    A new model brings its own recogniser, unless the store's is one that the user installed.
    """
    kept = config_of_store(store, settings)
    if "model" in changes and settings.recogniser in SHIPPED_RECOGNISERS:
        del kept["recogniser"]
    return ScoreConfig(**kept | changes)


def is_published(model: str | None) -> bool:
    """Return whether the model is one that ships with tdsc, or one on the Hugging Face Hub.

    Such a name can come to stand for another bundle, by an upgrade or an upload.
    """
    return model in SHIPPED_MODELS or is_on_hub(model)


def read_watchlist(path: StoragePath) -> Watchlist:
    """Read a watchlist file. Refuse one that is missing, invalid or gives two targets one name."""
    if not path.is_file():
        raise InputError(f"{path}: no such file. Give --targets the path of a watchlist.")
    watchlist = Watchlist.parse(path.read(), str(path))
    WatchlistMatcher(watchlist, str(path))  # Building it refuses a name that two targets share.
    return watchlist


def _filled_in_from_store(
    config: ScoreConfig, store: StoragePath, recorded: Settings
) -> ScoreConfig:
    """Return the config with the store's value for each key that the user did not set."""
    given = config.model_dump(exclude_unset=True)
    if recorded.watchlist_fingerprint and "targets" not in given:
        # This fails if the store's copy was edited, which is damage and not a new setting.
        Store.open(store).read(WATCHLIST)
    return ScoreConfig(**config_of_store(store, recorded) | given)


def _watchlist_of(config: ScoreConfig) -> Watchlist | None:
    """Read the config's watchlist, if it has one. Refuse --only-watchlist without any target."""
    watchlist = read_watchlist(storage_path(config.targets)) if config.targets else None
    if config.only_watchlist and not (watchlist and watchlist.targets):
        raise InputError(
            "--only-watchlist would score nothing, as no target is listed. "
            "Give --targets a watchlist, which `tdsc watchlist` can draft."
        )
    return watchlist


def _fixed_settings(
    config: ScoreConfig, recorded: Settings | None, model_languages: list[str]
) -> dict[str, Any]:
    """Return the settings that a store's first posts fix for good, checked and in one spelling.

    Where the config leaves `languages` or `keep_deleted` open, the store's `recorded` settings
    decide. A new store takes the model's languages, or else English, and keeps no deleted posts.
    """
    languages = config.languages
    if languages is None:
        languages = recorded.languages if recorded else (model_languages or ["en"])
    keep_deleted = config.keep_deleted
    if keep_deleted is None:
        keep_deleted = bool(recorded and recorded.keep_deleted)
    return config.fixed() | {
        "timezone": standard_zone_name(config.timezone, "--timezone"),
        "keep_columns": _kept_columns(config.keep_columns),
        "keep_deleted": keep_deleted,
        "languages": sorted(set(languages)),
    }


def _pinned_model(model: str, recorded: Settings | None) -> str:
    """Return the model's name, with a commit added if it is on the Hugging Face Hub.

    A name without a revision stands for the commit that the store began with, if its `recorded`
    settings have one.
    """
    if recorded and is_on_hub(model) and recorded.model.partition("@")[0] == model:
        return recorded.model
    return pin_to_commit(model)


def _languages_to_score(asked: list[str], model_languages: list[str]) -> tuple[str, ...]:
    """Return the languages that are asked for and that the model reads. Refuse if there is none.

    In both arguments and in the result, empty stands for all languages.
    """
    if not (asked and model_languages):
        return tuple(asked or model_languages)
    shared = tuple(language for language in asked if language in model_languages)
    if not shared:
        raise InputError(
            f"--language asks for {language_names(asked)}, but this model reads only "
            f"{language_names(model_languages)}. {how_to_read(asked, '--model multilingual')}"
        )
    return shared


def _locate_model(model: str, store: StoragePath, recorded: Settings | None) -> StoragePath:
    """Return the folder of the sentiment model.

    The store's own copy comes first for a shipped or Hub model that the store already uses.
    """
    copy = stored_model_folder(store, "bundle")
    is_stores_model = recorded and is_published(model) and model == recorded.model
    return copy if is_stores_model and copy.names() else locate_bundle(model)


def _locate_recogniser(name: str, store: StoragePath, recorded: Settings | None) -> StoragePath:
    """Return the folder of one of tdsc's own recognisers: the store's copy, if it has that one."""
    copy = stored_model_folder(store, "recogniser")
    is_stores_recogniser = recorded and name == recorded.recogniser
    return (
        copy if is_stores_recogniser and copy.names() else storage_path(SHIPPED_RECOGNISERS[name])
    )


def _check_bundle(bundle: StoragePath, given_name: str) -> tuple[str, str, list[str], str]:
    """Check that a bundle is whole and can run.

    Return its name, its fingerprint, its languages, and the recogniser that it was trained with.
    """
    with bundle.on_disk() as folder:
        digest = verify_bundle(folder, str(bundle))
        parser = Parser.of_bundle(folder)
        if parser:
            parser.require_installed()
        config = read_config(folder)
        if isinstance(config.model, AdaptedEncoderConfig):
            encoder_weights(config.model)  # Fetch them now, before a store is created.
        recogniser = config.data.recogniser or "default"
        return bundle_name(folder, given_name), digest, bundle_languages(folder), recogniser


def _recogniser_fingerprint(name: str, files: StoragePath | None) -> str:
    """Return a hash that identifies a named-entity recogniser, so that a change is noticed.

    It is the hash of its `files` or, if there are none, that of the installed one called `name`.
    """
    if files is None:
        return installed_recogniser(name).fingerprint()
    with files.on_disk() as folder:
        fetch_recogniser_encoder(folder)  # now, before a store is created
        return fingerprint(file_hashes(folder))


def _kept_columns(names: Sequence[str]) -> list[str]:
    """Return the names of the columns to keep, sorted and each once. Refuse a reserved name.

    They are sorted so that the order of the flags does not count as another setting.
    """
    kept: list[str] = []
    for name in sorted(name.strip() for name in names):
        if name.casefold() == "text":
            raise InputError("--keep-column text: use --keep-text to store the text.")
        if name.casefold() in _RESERVED_COLUMN_NAMES or name.startswith("__"):
            raise InputError(
                f"--keep-column {name}: the store has such a column already. "
                "Rename the column in the input."
            )
        if not find_columns(kept, [name]):
            kept.append(name)
    return kept
