"""A DuckDB connection for one task, which spills to a temporary folder.

DuckDB reads only local files, which the storage layer puts in that folder, because its S3 extension
would be a download at run time. No user's text is ever written into a query.
"""

import errno
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir, mkdtemp

import duckdb
import pyarrow as pa

MEMORY_LIMIT = "1500MB"
MOST_THREADS = 4
ROWS_IN_A_BATCH = 100_000

_idle_instances: deque[duckdb.DuckDBPyConnection] = deque(maxlen=1)
"""An empty DuckDB that the next task may use. Starting one takes as long as a small task does."""

# A forked process would get the instance without its threads.
if hasattr(os, "register_at_fork"):  # Windows cannot fork
    os.register_at_fork(before=_idle_instances.clear)


class Database:
    """An in-memory DuckDB database that takes and returns Arrow tables. See `open_database`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
        self._connection = connection
        self._folder = folder

    def run(self, statements: str) -> None:
        """Execute SQL statements whose results are not needed."""
        self._connection.execute(statements)

    def rows(self, query: str) -> list[tuple]:
        """Return the query's result as a list of tuples."""
        return self._connection.execute(query).fetchall()

    def table(self, query: str) -> pa.Table:
        """Return the query's result as an Arrow table."""
        return self._connection.sql(query).to_arrow_table()

    def batches(self, query: str) -> Iterator[pa.Table]:
        """Yield the query's result in parts. Other statements may run between two parts."""
        with _connect_to_task(self._connection) as cursor:
            for batch in cursor.sql(query).to_arrow_reader(ROWS_IN_A_BATCH):
                yield pa.table(batch)

    def create(self, name: str, rows: pa.Table) -> None:
        """Create or replace the table `name`, with these rows."""
        self._run_on_rows(f"create or replace table {name} as from given", rows)

    def create_list(self, name: str, values: Iterable[str]) -> None:
        """Create or replace a table of one text column, to be used as `... in (from name)`."""
        self.create(name, pa.table({"value": pa.array(list(values), pa.string())}))

    def insert(self, name: str, rows: pa.Table) -> None:
        """Append rows to the table `name`, matching the columns by their names."""
        self._run_on_rows(f"insert into {name} by name from given", rows)

    def export(self, query: str, file: Path, options: str = "format parquet") -> int:
        """Write the query's rows to a file, and return how many there were."""
        [(count,)] = self.rows(f"copy ({query}) to {_sql_literal(file)} ({options})")
        return count

    def define(self, name: str, query: str) -> None:
        """Make the query's rows available to later queries as the view `name`."""
        self.run(f"create or replace view {name} as {query}")

    @contextmanager
    def in_any_order(self) -> Iterator[None]:
        """Let new tables take their rows in any order, which is quicker for many small files."""
        self.run("set preserve_insertion_order = false")
        yield
        self.run("reset preserve_insertion_order")

    def new_folder(self) -> Path:
        """Create an empty folder that is removed when the database closes."""
        return Path(mkdtemp(dir=self._folder))

    def _run_on_rows(self, statement: str, rows: pa.Table) -> None:
        """Execute a statement that reads `rows` from a table named `given`."""
        self._connection.register("given", rows.__arrow_c_stream__())
        self.run(statement)
        self._connection.unregister("given")


@contextmanager
def open_database() -> Iterator[Database]:
    """Open an empty database in UTC, and remove it with its temporary files afterwards."""
    with TemporaryDirectory(prefix="tdsc-") as folder:
        try:
            with (
                _borrowed_instance(Path(folder) / "spilled") as instance,
                _connect_to_task(instance) as connection,
            ):
                yield Database(connection, Path(folder))
        except duckdb.IOException as error:
            cause = f"{error}. To keep temporary files in another folder, set TMPDIR"
            raise OSError(errno.EIO, cause, gettempdir()) from error


@contextmanager
def _borrowed_instance(spill_folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Yield a DuckDB that nothing else is using, with an empty database `task`.

    Afterwards that database is dropped, and the instance is kept for the next task. It is closed
    instead if the task failed, or if it spilled, as DuckDB then cannot move to another folder.
    """
    try:
        instance = _idle_instances.pop()
    except IndexError:
        instance = _start_instance()
    with ExitStack() as unless_kept:
        unless_kept.enter_context(instance)
        instance.execute(f"set temp_directory = {_sql_literal(spill_folder)}")
        instance.execute("attach ':memory:' as task")
        yield instance
        if not spill_folder.exists():
            instance.execute("detach task")
            unless_kept.pop_all()
            _idle_instances.append(instance)


def _start_instance() -> duckdb.DuckDBPyConnection:
    """Start a DuckDB in UTC, with limited memory and threads."""
    settings: dict = {
        "memory_limit": MEMORY_LIMIT,
        "threads": min(os.cpu_count() or 1, MOST_THREADS),
        "autoinstall_known_extensions": False,
        "python_enable_replacements": False,
        "enable_external_file_cache": False,  # or a task's files would stay in memory after it
    }
    instance = duckdb.connect(config=settings)
    instance.execute("set global timezone = 'UTC'")
    return instance


def _connect_to_task(instance: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Open another connection to a DuckDB, in which tables are those of its database `task`."""
    connection = instance.cursor()
    connection.execute("use task; set enable_progress_bar = false")
    return connection


@cache
def read_sql(path: str) -> str:
    """Return the text of an SQL file, given its path inside the package."""
    return (files("tdsc") / path).read_text("utf-8")


def parquet_files(folder: Path) -> str:
    """Return the SQL that reads FOLDER/KEY=VALUE/*.parquet, with KEY as a column of text."""
    pattern = _sql_literal(folder / "*" / "*.parquet")
    return f"read_parquet({pattern}, hive_partitioning = true, hive_types_autocast = false)"


def listed_parquet_files(paths: Iterable[Path]) -> str:
    """Return the SQL that reads these files. A row's `file_index` is its file's place, from 0."""
    return f"read_parquet({sql_list(paths)}, hive_partitioning = false)"


def sql_list(values: Iterable[Path | str]) -> str:
    """Return paths or days as an SQL list of strings."""
    return f"[{', '.join(map(_sql_literal, values))}]"


def _sql_literal(value: Path | str) -> str:
    """Return a path or a day as a quoted SQL string."""
    return "'" + str(value).replace("'", "''") + "'"
