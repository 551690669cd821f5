"""Trees that a spaCy pipeline has made, in an SQLite file that several processes can share."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from tdsc.errors import InputError

SECONDS_TO_WAIT_FOR_ANOTHER_WRITER = 60

_CREATE_TABLE = (
    "create table if not exists parses (pipeline, key, value, "
    "primary key (pipeline, key)) without rowid"
)


def read_or_compute(
    path: Path, pipeline: str, keys: Sequence[Any], compute: Callable[[list[Any]], list[Any]]
) -> list[Any]:
    """Look up each key in an SQLite cache of a spaCy pipeline's results, and return the values.

    If the file lacks some keys, `compute` is called once for all of them, and its values are
    stored. Keys and values are kept as JSON.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=SECONDS_TO_WAIT_FOR_ANOTHER_WRITER)) as database:
            database.execute(_CREATE_TABLE)
            query = "select key, value from parses where pipeline = ?"
            known = dict(database.execute(query, [pipeline]))
            missing = [key for key in keys if json.dumps(key) not in known]
            if missing:
                computed = zip(missing, compute(missing), strict=True)
                new = {json.dumps(key): json.dumps(value) for key, value in computed}
                with database:
                    rows = ((pipeline, key, value) for key, value in new.items())
                    database.executemany("insert or ignore into parses values (?, ?, ?)", rows)
                known |= new
    except (OSError, sqlite3.DatabaseError) as error:
        raise InputError(
            f"{path}: this cannot be used as a cache of parsed texts ({error}). "
            "Set features.parse_cache to another file."
        ) from error
    return [json.loads(known[json.dumps(key)]) for key in keys]
