"""A store's audits: draws.json says how each draw was made, and audits.parquet has its posts."""

from datetime import datetime
from typing import NamedTuple, Self

import pyarrow as pa
from pydantic import BaseModel, TypeAdapter

from tdsc.store.commit import Commit
from tdsc.store.database import open_database
from tdsc.store.days import attach_days, group_stored_days
from tdsc.store.layout import AUDITS, DRAWS, Store, as_parquet
from tdsc.store.purges import is_among
from tdsc.store.tables import AUDIT_LABELS
from tdsc.store.writer import open_store


class Draw(BaseModel):
    """By target: its `posts` on each day, and how many of them were `candidates`, with no label."""

    start: datetime
    end: datetime
    posts: dict[str, dict[str, int]]
    candidates: dict[str, int]


_DRAWS = TypeAdapter(dict[str, Draw])


class Audits(NamedTuple):
    """`draws` are by name. A drawn post's `label` is null until someone gives it one."""

    draws: dict[str, Draw]
    drawn: pa.Table

    @classmethod
    def read(cls, store: Store) -> Self:
        if DRAWS not in store.manifest.files:
            return cls({}, AUDIT_LABELS.empty_table())
        return cls(_DRAWS.validate_json(store.read(DRAWS)), store.read_table(AUDITS))

    @property
    def labelled(self) -> pa.Table:
        return self.drawn.filter(self.drawn["label"].is_valid())

    def save(self, commit: Commit) -> None:
        commit.write(DRAWS, _DRAWS.dump_json(self.draws))
        commit.write(AUDITS, as_parquet(self.drawn))
        commit.finish()


def carry_audits_over(old: Store, new: Store) -> None:
    """Labels hold for any model. Those of posts that the new store lacks stay behind."""
    (draws, drawn), own = Audits.read(old), Audits.read(new)
    if not (names := draws.keys() - own.draws.keys()):
        return
    drawn = drawn.filter(is_among(drawn["draw"], pa.array(names)))
    with open_store(new.folder) as (store, commit):
        own = Audits.read(store)
        parts = [own.drawn]
        for days in group_stored_days(store, store.days()):
            with open_database() as database:
                attach_days(database, store, "records", days, name="records")
                database.create("drawn", drawn)
                kept = database.table(
                    "from drawn semi join records using (record_hash, created_at)"
                )
                parts.append(kept.cast(AUDIT_LABELS))
        Audits(draws | own.draws, pa.concat_tables(parts)).save(commit)
