"""Runs the two jobs' own functions in this process. tests/engines runs them on Ray."""

import json
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pyarrow.parquet as pq
import pytest

from tdsc.config import ScoreConfig
from tdsc.config.scoring import EngineConfig
from tdsc.engines.local import LocalEngine
from tdsc.maintenance.rescore import plan_rescoring, rescore_posts
from tdsc.readers.chunks import read_chunks
from tdsc.readers.columns import ReadOptions
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.source_file import Source
from tdsc.scoring.preflight import plan_scoring
from tdsc.scoring.run import score_posts
from tdsc.storage import storage_path
from tdsc.store.tables import TABLES
from tdsc.training.data import data_in_use, prepare_training_data
from tdsc.training.member import MemberTraining
from tdsc.training.run import train_bundle
from tdsc.training.splits import load_splits

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
SAMPLE = ROOT / "tdsc" / "sample"


def training_data_of(config):
    return prepare_training_data(config, load_splits(data_in_use(config)))


def train_members(training_data, folder):
    for member in range(training_data.config.training.members):
        MemberTraining(training_data, member, folder).run()


def train(config, output, train_members=train_members):
    return train_bundle(config, storage_path(output), train_members)


LOCAL = LocalEngine(EngineConfig(workers=1))


def score(inputs, store, columns=None, date_order=None, using=LOCAL, **settings):
    config = ScoreConfig(**{"model": "fast"} | settings)
    plan = plan_scoring(list(map(str, inputs)), str(store), config, columns, date_order)
    return score_posts(plan, using)


def rescore(store, output, using=LOCAL, **changes):
    rescoring = plan_rescoring(str(store), str(output), changes)
    return rescore_posts(rescoring, using)


def read_posts(path, columns=None, zone="UTC", **options):
    """The posts of a file or folder as a run reads them, and their counts."""
    options = ReadOptions(columns or {}, ZoneInfo(zone), **options)
    posts, total = [], ReadCounts()
    for chunk in read_chunks(Source(file, options) for file in storage_path(path).files()):
        posts += chunk.posts
        total.add(chunk.counts)
    return posts, total


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def copies_of_the_sample(copies):
    rows = [json.loads(line) for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]
    # Trusted ids keep the copies apart, and other authors keep them apart from the sample itself.
    return [
        row | {"id": str(10**12 + number), "author": f"{row['author']}_2"}
        for number, row in enumerate(rows * copies)
    ]


def staged_chunks(store):
    return sorted(store.glob("_work/*/staged/[!.]*.parquet"))


def read_table(store, table):
    with (storage_path(store) / table).on_disk() as folder:
        return pq.read_table(folder).to_pylist()


def texts_in(store):
    return sorted(row["text"] for row in read_table(store, "posts"))


def all_content(store):
    """Everything that a store's files hold, but for its models, as one string."""
    files = sorted(x for x in store.rglob("*") if x.is_file() and "models" not in x.parts)
    return " ".join(
        str(pq.ParquetFile(x).read().to_pylist() if x.suffix == ".parquet" else x.read_bytes())
        for x in files
    )


def tweet_id(moment, sequence=0):
    """An id as Twitter makes it: milliseconds since its epoch, a machine, and a sequence number."""
    milliseconds = int(datetime.fromisoformat(moment).timestamp() * 1000) - 1_288_834_974_657
    return str((milliseconds << 22) + (357 << 12) + sequence)


def assert_same_tables(store, other, but=()):
    """The same rows, with floats within 1e-4. Author keys are each store's own."""
    for table in TABLES:
        rows, others = read_table(store, table), read_table(other, table)
        assert len(rows) == len(others), table
        for pair in zip(rows, others, strict=True):
            for name in {"author_key", *but} & pair[0].keys():
                del pair[0][name]
            for name, value in pair[0].items():
                close = pytest.approx(value, abs=1e-4) if isinstance(value, float) else value
                assert pair[1][name] == close, (table, name)
