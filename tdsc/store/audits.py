"""A store's audits: draws.json says how each draw was made, and audits.parquet has its posts."""

from datetime import datetime
from typing import NamedTuple, Self

import pyarrow as pa
from pydantic import BaseModel, TypeAdapter

from tdsc.store.commit import Commit
from tdsc.store.layout import AUDITS, DRAWS, Store, as_parquet
from tdsc.store.tables import AUDIT_LABELS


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
