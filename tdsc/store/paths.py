"""The names of a store's files and folders, relative to the store."""

from collections.abc import Iterable

from tdsc.storage import StoragePath
from tdsc.store.tables import TABLES

EMPTY_DAY = "1970-01-01"
"""A store with no posts has this one day with no rows, so that readers find its columns."""

SETTINGS = "store.json"
MANIFEST = "manifest.json"
LEDGER = "ledger.json"
RUNS = "runs.jsonl"
AUTHOR_KEY = "author.key"
WATCHLIST = "watchlist.yaml"
PURGED = "purged.parquet"
AUDITS = "audits.parquet"
DRAWS = "draws.json"
SET_ASIDE = "set_aside"

WORK = "_work"
"""The folder in which each run has a folder for the files that it has not committed yet."""

STAGED_FOLDER = "staged"
COMMIT_RECORD = f"{WORK}/commit.json"


def stored_model_folder(folder: StoragePath, name: str) -> StoragePath:
    """Return the folder in which a store keeps its copy of a model.

    `name` is "bundle" for the sentiment model, or "recogniser" for the one that finds names.
    """
    return folder / f"models/{name}"


def day_folder(table: str, day: str) -> str:
    """Return the name of the folder that holds one day of one of `TABLES`."""
    return f"{table}/date={day}"


def day_file(table: str, day: str) -> str:
    """Return the name of the file that holds one day of a table.

    `table` is one of `TABLES`, or "records" or "index", which only tdsc reads.
    """
    if table in TABLES:
        return f"{day_folder(table, day)}/part-0.parquet"
    return f"{table}/{day}.parquet"


def top_folder(name: str) -> str:
    """Return the first part of a file's name, which for a day's file is its table."""
    return name.partition("/")[0]


def day_of_file(name: str, days: Iterable[str]) -> str | None:
    """Return which of `days` a store's file holds the rows of, or None if it is none of them."""
    table = top_folder(name)
    return next((day for day in days if name == day_file(table, day)), None)
