"""store.json: the format version, and the settings that every run on a store must share."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tdsc.errors import InputError
from tdsc.files import write_whole
from tdsc.store.tables import FORMAT_VERSION

SETTINGS = "store.json"


class Settings(BaseModel):
    """`model` is "default" or "own". A fingerprint is that of the files, where tdsc has them."""

    format_version: int = FORMAT_VERSION
    model: str
    model_fingerprint: str
    recogniser: str
    recogniser_fingerprint: str | None
    timezone: str
    keep_columns: list[str]
    keep_text: bool


def read_settings(folder: Path) -> Settings | None:
    """None where there is no store yet. A folder that holds something else is refused."""
    if not (folder / SETTINGS).exists():
        if folder.is_file() or any(path.name != "lock" for path in folder.glob("[!.]*")):
            raise InputError(
                f"{folder}: this exists and is not a store, as it has no {SETTINGS}. "
                "Give --output a new or empty folder."
            )
        return None
    try:
        values = json.loads((folder / SETTINGS).read_bytes())
        if values["format_version"] <= FORMAT_VERSION:
            return Settings.model_validate(values)
    except (ValueError, KeyError, TypeError, ValidationError):
        raise InputError(f"{folder}: {SETTINGS} is damaged. Restore it from a copy.") from None
    raise InputError(
        f"{folder}: store format {values['format_version']} is newer than this tdsc, "
        f"which reads up to {FORMAT_VERSION}. Upgrade tdsc."
    )


def record_settings(folder: Path, given: Settings) -> None:
    """The first run fixes the settings. A later run with others would mix two kinds of rows."""
    if (recorded := read_settings(folder)) is None:
        write_whole(folder / SETTINGS, f"{given.model_dump_json(indent=2)}\n".encode())
        return
    kept = " ".join(f"--keep-column {name}" for name in recorded.keep_columns)
    remedies = {
        "model_fingerprint": f"--model {folder / 'models' / 'bundle'}",
        "recogniser": f"`recogniser: {recorded.recogniser}` in --config",
        "recogniser_fingerprint": f"its first recogniser restored in {folder / 'models'}",
        "timezone": f"--timezone {recorded.timezone}",
        "keep_columns": kept or "no --keep-column",
        "keep_text": "--keep-text" if recorded.keep_text else "no --keep-text",
    }
    for key, remedy in remedies.items():
        if getattr(given, key) != getattr(recorded, key):
            raise InputError(
                f"{folder}: this store was filled with another "
                f"{key.removesuffix('_fingerprint')} setting. "
                f"Run with {remedy}, or choose a new --output."
            )
