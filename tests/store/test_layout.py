import itertools
from pathlib import Path

import pytest

from tdsc.errors import InputError
from tdsc.store.layout import open_store
from tests.in_process import assert_same_tables, read_table
from tests.store.records import mention, scored

FIRST = [scored(1, mention())]
SECOND = [scored(2, mention()), scored(3, mention(), day=5)]


@pytest.mark.parametrize("earlier", [[], FIRST], ids=["new store", "old store"])
def test_a_crash_at_any_rename_leaves_all_of_a_run_or_none(add, tmp_path, monkeypatch, earlier):
    before, after = add(tmp_path / "before", earlier), add(tmp_path / "after", earlier + SECOND)
    rename, outcomes = Path.replace, set()
    for fatal in itertools.count():
        store = add(tmp_path / str(fatal), earlier) if earlier else tmp_path / str(fatal)
        renames = itertools.count()

        def crash_or_rename(path, target, renames=renames, fatal=fatal):
            if next(renames) == fatal:
                raise KeyboardInterrupt
            return rename(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", crash_or_rename)
            try:
                add(store, SECOND)
                break
            except KeyboardInterrupt:
                pass
        committed = len(read_table(add(store, []), "posts")) > len(earlier)
        outcomes.add(committed)
        assert_same_tables(store, after if committed else before)
        assert_same_tables(add(store, SECOND), after)
    assert outcomes == {False, True}


def test_a_second_writer_is_refused(add, store_settings, tmp_path):
    with open_store(tmp_path, store_settings), pytest.raises(InputError, match="another run"):
        add(tmp_path, FIRST)


def test_a_folder_of_other_things_is_refused(add, tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match="not a store"):
        add(tmp_path, FIRST)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("store.json", "{", "store.json is damaged"),
        ("store.json", '{"format_version": 99}', "format 99 is newer"),
        ("author.key", "", "author.key: missing or damaged"),
        ("mentions/date=2026-05-04/part-0.parquet", "", "part-0.parquet: missing or damaged"),
    ],
)
def test_a_damaged_store_is_named_and_not_written(add, tmp_path, name, content, message):
    (add(tmp_path, FIRST) / name).write_text(content)
    with pytest.raises(InputError, match=message):
        add(tmp_path, SECOND)
    assert len(read_table(tmp_path, "posts")) == 1


def test_an_author_has_one_key_in_a_store_and_another_in_the_next(add, tmp_path):
    one, other = add(add(tmp_path / "one", FIRST), SECOND), add(tmp_path / "other", FIRST)
    keys = [{row["author_key"] for row in read_table(store, "posts")} for store in (one, other)]
    assert len(keys[0]) == 1
    assert keys[0] != keys[1]
    assert (one / "author.key").stat().st_mode & 0o077 == 0
