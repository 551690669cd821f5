"""A DuckDB connection for one task, which spills to a temporary folder.

DuckDB's S3 extension would be a download at run time, so it reads only local files, which the
storage layer puts in that folder. No user's text is ever written into a query.
"""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir, mkdtemp

import duckdb
import pyarrow as pa

MEMORY_LIMIT = "1500MB"
MOST_THREADS = 4
ROWS_IN_A_BATCH = 100_000


class Database:
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path, is_small: bool) -> None:
        self._connection, self._folder, self._is_small = connection, folder, is_small

    def run(self, statements: str) -> None:
        self._connection.execute(statements)

    def rows(self, query: str) -> list[tuple]:
        return self._connection.execute(query).fetchall()

    def table(self, query: str) -> pa.Table:
        return self._connection.sql(query).to_arrow_table()

    def batches(self, query: str) -> Iterator[pa.Table]:
        """The result a part at a time. Other statements may run meanwhile."""
        with self._connection.cursor() as cursor:
            for batch in cursor.sql(query).to_arrow_reader(ROWS_IN_A_BATCH):
                yield pa.table(batch)

    def create(self, name: str, rows: pa.Table) -> None:
        self._with_rows(f"create or replace table {name} as from given", rows)

    def create_list(self, name: str, values: Iterable[str]) -> None:
        """A table of one column, for `x in (from name)`."""
        self.create(name, pa.table({"value": pa.array(list(values), pa.string())}))

    def insert(self, name: str, rows: pa.Table) -> None:
        self._with_rows(f"insert into {name} by name from given", rows)

    def export(self, query: str, file: Path, options: str = "format parquet") -> int:
        """Write a query's rows. Gives their number."""
        [(count,)] = self.rows(f"copy ({query}) to {_quoted(file)} ({options})")
        return count

    def define(self, name: str, query: str) -> None:
        """Name a query's rows: a table if they are few, and else a view, which copies nothing."""
        self.run(f"create or replace {'table' if self._is_small else 'view'} {name} as {query}")

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._folder))

    def _with_rows(self, statement: str, rows: pa.Table) -> None:
        self._connection.register("given", rows.__arrow_c_stream__())
        self.run(statement)
        self._connection.unregister("given")


@contextmanager
def open_database(is_small: bool = False) -> Iterator[Database]:
    with TemporaryDirectory(prefix="tdsc-") as folder:
        settings: dict = {
            "memory_limit": MEMORY_LIMIT,
            "threads": min(os.cpu_count() or 1, MOST_THREADS),
            "temp_directory": f"{folder}/spilled",
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
        }
        try:
            with duckdb.connect(config=settings) as connection:
                connection.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
                yield Database(connection, Path(folder), is_small)
        except duckdb.IOException as error:
            cause = f"{error}. TMPDIR can name another folder for temporary files"
            raise OSError(errno.EIO, cause, gettempdir()) from error


def read_sql(path: str) -> str:
    """Return the text of an SQL file, given its path inside the package."""
    return (files("tdsc") / path).read_text()


def parquet_files(folder: Path) -> str:
    """A table expression for FOLDER/KEY=VALUE/*.parquet, with KEY as a column of text."""
    pattern = _quoted(folder / "*" / "*.parquet")
    return f"read_parquet({pattern}, hive_partitioning = true, hive_types_autocast = false)"


def _quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"
