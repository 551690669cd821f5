"""store.json: the format version, and the settings that every run on a store must share."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationError

from tdsc.config.scoring import FixedSettings
from tdsc.errors import InputError
from tdsc.storage import StoragePath
from tdsc.store.commit import has_unfinished_commit, read_committed
from tdsc.store.paths import MANIFEST, SETTINGS, WATCHLIST, WORK, stored_model_folder
from tdsc.store.tables import FORMAT_VERSION

_MAY_BE_UNRECORDED = ("model_name", "recogniser_fingerprint", "keep_deleted")
_DECIDING_RESULTS = (
    "model_fingerprint",
    *FixedSettings.model_fields,
    "recogniser_fingerprint",
    "watchlist_fingerprint",
)

_FOUND_IN_AN_EMPTY_FOLDER = {"lock", "lost+found", WORK}
"""A folder that has only these, and hidden files, may still become a store."""


class Settings(FixedSettings):
    """The settings that a store's first posts fixed, and the version of the store's format.

    `model` is a shipped model's name, hf:ORG/NAME@COMMIT or "own". A fingerprint is of the content.
    What an older format did not record is None, until the next run that scores settles it.
    """

    format_version: int = FORMAT_VERSION
    model: str
    model_name: str | None = None
    model_fingerprint: str
    recogniser_fingerprint: str | None
    watchlist_fingerprint: str | None = None
    recogniser: str = "default"
    languages: list[str] = Field(default=[], title="--language")

    @property
    def today(self) -> str:
        """Return today's date in the store's time zone, as YYYY-MM-DD."""
        return f"{datetime.now(ZoneInfo(self.timezone)):%Y-%m-%d}"

    def completed_by(self, given: "Settings") -> "Settings":
        """Return these settings, taking from `given` any that an older format did not record."""
        unknown = [key for key in _MAY_BE_UNRECORDED if getattr(self, key) is None]
        return self.model_copy(update={key: getattr(given, key) for key in unknown})

    def as_json(self) -> bytes:
        """Return the content of store.json."""
        return f"{self.model_dump_json(indent=2)}\n".encode()


def read_settings(folder: StoragePath) -> Settings | None:
    """Return a store's settings, or None where there is no store yet.

    A folder that holds something else is refused.
    """
    return _read_or_refuse(folder, remedy="Give a store, or a new or empty folder for one.")


def require_settings(folder: StoragePath) -> Settings:
    """Return a store's settings, or raise an `InputError` if the folder is not a store."""
    remedy = "Give the --output of a `tdsc score` that has finished."
    settings = _read_or_refuse(folder, remedy)
    if not settings:
        raise InputError(f"{folder}: no such store. {remedy}")
    return settings


def _read_or_refuse(folder: StoragePath, remedy: str) -> Settings | None:
    """Return a store's settings, or None for a folder that is new or empty.

    Settings that are damaged or too new are refused, and so is a folder of other things, with a
    message that ends in `remedy`.
    """
    if not (folder / SETTINGS).is_file():
        _require_empty(folder, remedy)
        return None
    try:
        values = json.loads(read_committed(folder, SETTINGS))
        if values["format_version"] <= FORMAT_VERSION:
            return Settings.model_validate(values)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, ValidationError):
        raise InputError(f"{folder}: {SETTINGS} is damaged. Restore it from a copy.") from None
    raise InputError(
        f"{folder}: store format {values['format_version']} is newer than this tdsc, "
        f"which reads up to {FORMAT_VERSION}. Upgrade tdsc."
    )


def _require_empty(folder: StoragePath, remedy: str) -> None:
    """Refuse a path with no store.json, unless it is empty or its first commit was cut off."""
    visible = {name for name in folder.names() if not name.startswith(".")}
    contents = visible - _FOUND_IN_AN_EMPTY_FOLDER
    if not folder.is_file() and (not contents or has_unfinished_commit(folder)):
        return
    if MANIFEST in contents and "posts" in contents:
        raise InputError(
            f"{folder / SETTINGS}: missing. Restore it from a copy, "
            "or take that of a new store with the same settings."
        )
    raise InputError(f"{folder}: this exists and is not a store, as it has no {SETTINGS}. {remedy}")


def differing_settings(recorded: Settings, given: Settings) -> list[str]:
    """Return the keys in which a run's settings would give other results than the store's."""
    recorded = recorded.completed_by(given)
    return [key for key in _DECIDING_RESULTS if getattr(given, key) != getattr(recorded, key)]


def require_same(folder: StoragePath, recorded: Settings, given: Settings) -> None:
    """Refuse a run whose settings differ from the store's, as it would mix two kinds of rows."""
    differing = differing_settings(recorded, given)
    if differing:
        remedies = _how_to_run_with(recorded.completed_by(given), folder)
        names = dict.fromkeys(key.removesuffix("_fingerprint") for key in differing)
        raise InputError(
            f"{folder}: this store was filled with another {' and '.join(names)} setting. "
            f"Run with {' and '.join(remedies[key] for key in differing)}. To change a setting, "
            f"give it to `tdsc rescore {folder} --output NEW_STORE`."
        )


def _how_to_run_with(recorded: Settings, folder: StoragePath) -> dict[str, str]:
    """Return, for each setting that must not change, advice on how to match the store's value.

    Each is a phrase such as "--model fast", which follows "Run with" in an error message.
    """
    model = stored_model_folder(folder, "bundle") if recorded.model == "own" else recorded.model
    if ":" not in recorded.recogniser:  # it is one of tdsc's own
        recogniser = f"its first recogniser restored in {folder / 'models'}"
    else:
        recogniser = f"the version of {recorded.recogniser} that first filled it"
    has_watchlist = bool(recorded.watchlist_fingerprint)
    watchlist = f"--targets {folder / WATCHLIST}" if has_watchlist else "no --targets"
    return {
        "model_fingerprint": f"--model {model}",
        **{key: recorded.how_to_set(key) for key in FixedSettings.model_fields},
        "recogniser_fingerprint": recogniser,
        "watchlist_fingerprint": watchlist,
    }
