"""A store that has lost or changed a file is refused, and `tdsc check` says what to do."""

import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tdsc.analysis.time_range import TimeRange
from tdsc.analysis.votes import load_votes
from tdsc.errors import InputError
from tdsc.maintenance.check import check_store
from tdsc.maintenance.mend import mend_store
from tdsc.maintenance.purge import purge_posts
from tdsc.report.page import write_report
from tdsc.storage import DiskPath, storage_path
from tdsc.store.reader import Changed, Store
from tdsc.store.tables import as_parquet
from tdsc.store.writer import open_for_writing
from tests.in_process import assert_same_tables, read_table
from tests.store.records import leaning, scored

POSTS, MENTIONS, DAILY = (
    f"{table}/date=2026-05-04/part-0.parquet" for table in ("posts", "mentions", "target_sentiment")
)
RECORDS, INDEX = "records/2026-05-04.parquet", "index/2026-05-04.parquet"
FIRST = [scored(f"{n}x", leaning(0.9), day=4 + n % 2, text=f"post {n}") for n in range(30)]
LATE = [scored("late", leaning(-0.9))]


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def remove(path):
    path.unlink()


@pytest.fixture(scope="module")
def sound(add, tmp_path_factory):
    return add(tmp_path_factory.mktemp("sound"), FIRST, purge=["0x"])


@pytest.fixture(scope="module")
def sound_with_late_post(add, sound, tmp_path_factory):
    return add(shutil.copytree(sound, tmp_path_factory.mktemp("late") / "store"), LATE)


@pytest.fixture
def store(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "store")


def files_of(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


def faults(store):
    return {fault.file: fault.remedy for fault in check_store(storage_path(store)).faults}


@pytest.mark.parametrize("damage", [remove, flip_a_bit])
@pytest.mark.parametrize("name", [POSTS, MENTIONS])
def test_every_command_refuses_a_damaged_day_and_changes_nothing(add, store, name, damage):
    damage(store / name)
    before = files_of(store)
    for command in (
        lambda: add(store, LATE),
        lambda: purge_posts(storage_path(store), ["2x"]),
        lambda: write_report(storage_path(store), storage_path(store.with_name("report.html"))),
    ):
        with pytest.raises(InputError, match=f"{name}: missing or damaged.*tdsc check"):
            command()
    assert files_of(store) == before
    assert mend_store(storage_path(store)) == []
    assert "tdsc rescore" in faults(store)[name]


def test_a_day_that_is_gone_from_all_tables_is_missed(add, store):
    for folder in store.glob("*/date=2026-05-04"):
        shutil.rmtree(folder)
    with pytest.raises(InputError, match="date=2026-05-04"):
        add(store, [scored("later", day=20)])


@pytest.mark.parametrize("also", [[], ["manifest.json"]])
def test_a_purged_post_does_not_come_back_when_the_list_is_lost(add, store, also):
    for name in ["purged.parquet", *also]:
        (store / name).unlink()
    mend_store(storage_path(store))
    with pytest.raises(InputError, match=r"purged\.parquet: missing"):
        add(store, FIRST)
    assert list(faults(store)) == ["purged.parquet"]


@pytest.mark.parametrize("damage", [remove, flip_a_bit])
@pytest.mark.parametrize("name", [DAILY, RECORDS, INDEX])
def test_what_follows_from_other_files_is_mended(add, store, sound_with_late_post, name, damage):
    damage(store / name)
    assert "--mend" in faults(store)[name]
    assert mend_store(storage_path(store)) == [name]
    assert faults(store) == {}
    assert_same_tables(add(store, FIRST + LATE), sound_with_late_post)


def test_a_lost_manifest_is_refused_until_it_is_made_anew(add, store):
    (store / "manifest.json").unlink()
    with pytest.raises(InputError, match=r"manifest\.json: missing"):
        add(store, LATE)
    assert list(faults(store)) == mend_store(storage_path(store)) == ["manifest.json"]
    assert len(read_table(add(store, FIRST + LATE), "posts")) == 30


def test_a_new_manifest_does_not_vouch_for_a_file_that_cannot_be_read(store):
    (store / "manifest.json").unlink()
    (store / INDEX).write_bytes((store / INDEX).read_bytes()[:-20])
    assert mend_store(storage_path(store)) == ["manifest.json", INDEX]
    assert faults(store) == {}


def test_a_stray_file_in_a_table_is_refused_and_one_beside_the_tables_is_not(add, store):
    (store / "notes.txt").touch()
    assert faults(store) == {}
    shutil.copy(store / POSTS, store / POSTS.replace("part-0", "part-0 copy"))
    with pytest.raises(InputError, match=r"part-0 copy\.parquet: not a file that this store wrote"):
        add(store, LATE)
    assert list(faults(store).values()) == ["Move it out of the store"]


def test_a_daily_table_that_was_written_wrong_is_found_by_computing_it_again(store):
    wrong = pq.ParquetFile(store / DAILY).read().to_pylist()
    schema, wrong[0]["net_sentiment"] = pq.read_schema(store / DAILY), 0.99
    with open_for_writing(storage_path(store)) as writer:
        writer.commit.write(DAILY, as_parquet(pa.Table.from_pylist(wrong, schema)))
        writer.commit.finish()
    assert list(faults(store)) == mend_store(storage_path(store)) == [DAILY]
    assert read_table(store, "target_sentiment")[0]["net_sentiment"] == 1


def test_a_report_reads_the_last_commit_even_if_a_crash_left_it_half_in_place(
    add, store, monkeypatch
):
    publish = DiskPath.publish

    def crash_at_posts(draft, target):
        if "posts" in target.path.parts:
            raise KeyboardInterrupt
        publish(draft, target)

    def votes(opened):
        times = TimeRange.between("2026-05-04", "2026-05-04", "UTC")
        with load_votes(opened, times, ["may"]) as loaded:
            return len(loaded.database.rows("from votes"))

    earlier = Store.open(storage_path(store))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(DiskPath, "publish", crash_at_posts)
        add(store, LATE)
    assert votes(Store.open(storage_path(store))) == 15
    with pytest.raises(Changed):
        votes(earlier)
    assert faults(store) == {}
