"""Runs the two jobs' own functions in this process. tests/distributed runs them on Ray."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tdsc.posts.chunks import read_chunks
from tdsc.posts.tally import Tally
from tdsc.scoring.plan import plan_scoring
from tdsc.scoring.run import score_posts
from tdsc.scoring.scorer import Scorer
from tdsc.store.merge import merge_day
from tdsc.store.staging import staged_days
from tdsc.store.tables import TABLES
from tdsc.training.course import data_in_use, prepare_course
from tdsc.training.member import MemberTraining
from tdsc.training.splits import load_splits

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "tdsc" / "sample"


def course_of(config):
    return prepare_course(config, load_splits(data_in_use(config)))


def train_members(course, folder):
    for member in range(course.config.training.members):
        MemberTraining(course, member, folder).run()


def fill_days(plan, store):
    scorer, total = Scorer(store, plan.models["bundle"], plan.recogniser), Tally()
    for source in plan.sources:
        for posts, tally in read_chunks(source):
            scorer.score(posts)
            total.add(tally)
    return total, {day: merge_day(store, day) for day in staged_days(store)}


def score(inputs, store, **options):
    return score_posts(plan_scoring(list(map(str, inputs)), str(store), **options), fill_days)


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_table(store, table):
    return pq.read_table(store / table).to_pylist()


def assert_same_tables(store, other):
    """The same rows, with floats within 1e-4. Author keys are each store's own."""
    for table in TABLES:
        rows, others = read_table(store, table), read_table(other, table)
        assert len(rows) == len(others), table
        for pair in zip(rows, others, strict=True):
            for row in pair:
                row.pop("author_key", None)
            for name, value in pair[0].items():
                close = pytest.approx(value, abs=1e-4) if isinstance(value, float) else value
                assert pair[1][name] == close, (table, name)
