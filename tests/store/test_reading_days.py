"""Days reach a query whole, however they are copied, and an older store is converted once."""

import pickle
import shutil

import pytest

from tdsc.database import open_database
from tdsc.storage import storage_path
from tdsc.store.days_in_duckdb import MOST_DAYS_IN_FOLDERS, attach_days
from tdsc.store.migration import view
from tdsc.store.reader import Damaged, Store
from tests.in_process import ROOT
from tests.store.records import leaning, scored


def test_each_record_has_its_own_day_and_position_among_few_days_and_among_many(add, store):
    days = range(1, MOST_DAYS_IN_FOLDERS + 3)
    add(store, [scored(f"{day}-{n}", leaning(1), day=day) for day in days for n in range(2)])
    opened = Store.open(storage_path(store))
    for chosen in days[1:3], days[1:]:
        with open_database() as database:
            asked = [f"2026-05-{day:02}" for day in reversed(chosen)]
            attach_days(database, opened, "records", [*asked, "2026-06-01"], name="records")
            assert database.rows("select day, position, post_id from records order by all") == [
                (f"2026-05-{day:02}", n, f"{day}-{n}") for day in chosen for n in range(2)
            ]


@pytest.fixture
def older(tmp_path):
    return shutil.copytree(ROOT / "tests/released/store-4", tmp_path / "older")


@pytest.mark.parametrize("has_room", [True, False])
def test_a_view_converts_a_file_once_if_it_has_room_to_keep_it(older, monkeypatch, has_room):
    if not has_room:
        monkeypatch.setattr(view, "CONVERTED_BYTES_KEPT", 100)
    store = view.in_todays_format(Store.open(storage_path(older)))
    day = store.days()[0]
    records = store.read_day("records", day)
    assert records["is_trusted"].null_count == 0
    (older / "records" / f"{day}.parquet").unlink()
    if has_room:
        assert store.read_day("records", day) == records
        store = pickle.loads(pickle.dumps(store))  # as a task gets it, with no files
    with pytest.raises(Damaged):
        store.read_day("records", day)


def test_a_view_works_out_many_days_at_once_as_it_does_each_alone(older):
    store = view.in_todays_format(Store.open(storage_path(older)))
    columns = ["target", "posts", "positive", "negative"]
    alone = [store.read_day("target_sentiment", day, columns) for day in store.days()]
    assert len(alone) > 1
    assert list(store.read_sentiment(store.days(), columns)) == alone
