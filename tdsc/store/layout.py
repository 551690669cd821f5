"""Where a store keeps what. Workers get a `Store`, and write only in its run's own folder."""

import re
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.errors import InputError
from tdsc.places import Place
from tdsc.store.commit import WORK, draft_of
from tdsc.store.correction import Correction
from tdsc.store.settings import Settings
from tdsc.store.tables import MENTIONS, POSTS, TARGET_SENTIMENT

EMPTY_DAY = "1970-01-01"
"""A store with no posts has this one day with no rows, so that readers find its columns."""

KEY = "author.key"
WATCHLIST = "watchlist.yaml"

_DAY = re.compile(r"/date=([\d-]+)/part-0\.parquet$")


@dataclass(frozen=True)
class Store:
    folder: Place
    settings: Settings
    run: str

    @property
    def staged(self) -> Place:
        return self.folder / f"{WORK}/{self.run}/staged"

    @property
    def schemas(self) -> dict[str, pa.Schema]:
        kept = [*self.settings.keep_columns, *["text"] * self.settings.keep_text]
        posts = pa.schema([*POSTS, *(pa.field(name, pa.string()) for name in kept)])
        return {"posts": posts, "mentions": MENTIONS, "target_sentiment": TARGET_SENTIMENT}

    @cached_property
    def correction(self) -> Correction | None:
        return Correction.of_bundle(model_copy(self.folder, "bundle"))

    def days(self) -> list[str]:
        """The days that have posts."""
        found = (_DAY.search(str(file.place)) for file in (self.folder / "posts").files())
        return [match[1] for match in found if match and match[1] != EMPTY_DAY]

    def read_day(self, table: str, day: str, columns: list[str] | None = None) -> pa.Table:
        return read_parquet(self.folder / day_file(table, day), columns)

    def draft(self, name: str) -> Place:
        return draft_of(self.folder, self.run, name)


def model_copy(folder: Place, name: str) -> Place:
    """`name` is bundle or recogniser."""
    return folder / f"models/{name}"


def day_folder(table: str, day: str) -> str:
    return f"{table}/date={day}"


def day_file(table: str, day: str) -> str:
    return f"{day_folder(table, day)}/part-0.parquet"


def as_parquet(table: pa.Table) -> bytes:
    content = pa.BufferOutputStream()
    pq.write_table(table, content, compression="zstd")
    return content.getvalue().to_pybytes()


def read_parquet(place: Place, columns: list[str] | None = None) -> pa.Table:
    try:
        return pq.ParquetFile(pa.BufferReader(place.read())).read(columns)
    except (OSError, pa.ArrowException) as error:
        if getattr(error, "errno", None) and not isinstance(error, FileNotFoundError):
            raise
        raise InputError(
            f"{place}: missing or damaged. Restore it, or build a new store with `tdsc rescore`."
        ) from None
