import shutil

import pytest

from tdsc.errors import InputError
from tdsc.storage import storage_path
from tdsc.store.history.run_log import read_runs
from tdsc.store.reader import Store
from tests.in_process import score, write_jsonl

USUAL = ["Marcus Bell is a terrible liar", "I love Dana Whitfield, she is wonderful"] * 50


def night(folder, texts, days=(20,)):
    """Score the texts once for each of these days of May, and return the run's warnings."""
    rows = [
        {"id": f"{day}-{n}", "date": f"2026-05-{day:02}", "text": text}
        for day in days
        for n, text in enumerate(texts)
    ]
    return score([write_jsonl(folder / f"{days[0]}.jsonl", rows)], folder / "store").warnings


@pytest.fixture(scope="module")
def backfilled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("health")
    assert night(folder, USUAL, range(1, 8)) == []
    return folder


@pytest.mark.parametrize(
    ("texts", "start"),
    [
        (USUAL[:80], None),
        (USUAL[:20], "the volume is 20 posts a night, against a usual 100"),
        (USUAL * 4, "the volume is 400 posts a night"),
        (USUAL + [""] * 100, "the share of posts dropped is 50%, against a usual 0%"),
        (USUAL + ["nothing to see"] * 100, "the share of posts with no target is 50%"),
        (
            ["Marcus Bell is not the worst", "Dana Whitfield, love her or hate her"] * 50,
            "the model's mean",
        ),
    ],
)
def test_a_night_unlike_the_usual_gets_one_warning(backfilled, tmp_path, texts, start):
    warnings = night(shutil.copytree(backfilled, tmp_path / "copy"), texts)
    if start:
        [warning] = warnings
        assert warning.startswith(start)
    else:
        assert warnings == []
    assert read_runs(Store.open(storage_path(tmp_path / "copy/store")))[-1].warnings == warnings


def test_the_usual_takes_three_nights_and_repeats_are_no_night(tmp_path):
    assert [night(tmp_path, USUAL, [day]) for day in (1, 2, 2)] == [[], [], []]
    assert len(read_runs(Store.open(storage_path(tmp_path / "store")))) == 2
    assert night(tmp_path, USUAL[:2], [3]) == []
    assert night(tmp_path, USUAL * 5, [4])


def test_a_broken_night_excuses_no_other_but_a_week_of_a_new_volume_does(backfilled, tmp_path):
    folder = shutil.copytree(backfilled, tmp_path / "copy")
    assert all(night(folder, [""] * 100, [day]) for day in range(8, 17))
    warned = [bool(night(folder, USUAL[:20], [day])) for day in range(17, 25)]
    assert warned == [True] * 7 + [False]


def test_a_backfill_counts_each_day_and_a_night_across_midnight_counts_once(tmp_path):
    def nights_of(*times):
        rows = [{"date": f"2026-05-{time}:00+09:00", "text": f"Bell at {time}"} for time in times]
        score([write_jsonl(tmp_path / "a.jsonl", rows)], tmp_path / "store", timezone="Asia/Tokyo")
        return read_runs(Store.open(storage_path(tmp_path / "store")))[-1].nights

    assert nights_of("01T00:10", "02T12:00", "03T23:50") == 3
    assert nights_of("06T04:00", "07T03:50") == 1
    assert nights_of("07T04:00", "08T12:00", "09T04:05") == 2  # it ends a little late


def test_a_post_from_the_future_gets_a_warning(tmp_path):
    posts = write_jsonl(tmp_path / "a.jsonl", [{"date": "2099-01-01", "text": USUAL[0]}])
    [warning] = score([posts], tmp_path / "store").warnings
    assert "2099-01-01" in warning


def test_a_damaged_record_is_named(backfilled, tmp_path):
    (shutil.copytree(backfilled, tmp_path / "copy") / "store/runs.jsonl").write_text("{")
    with pytest.raises(InputError, match=r"runs\.jsonl: missing or damaged"):
        night(tmp_path / "copy", USUAL)
