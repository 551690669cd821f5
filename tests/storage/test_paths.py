"""Disk and S3 keep the same promises."""

import errno
import random
from pathlib import Path, PureWindowsPath

import pytest

from tdsc.errors import InputError
from tdsc.storage import DiskPath, storage_path

NAMES = ["a.csv", "a.csv.gz", "may/1/b é+.json", "may/c.csv", "may-2/d.csv", "_tmp/e.csv", ".f.csv"]


@pytest.fixture(params=["tmp_path", "s3"])
def folder(request):
    folder = storage_path(request.getfixturevalue(request.param))
    for name in NAMES:
        (folder / name).write(name.encode())
    return folder


def contents(files):
    return sorted({file.path.read().decode() for file in files})


def test_folders_are_listed_without_hidden_files(folder):
    assert contents(folder.files()) == sorted(NAMES[:5])
    assert contents((folder / "a.csv").files()) == ["a.csv"]
    assert (folder / "may").names() == ["1", "c.csv"]
    assert [(folder / name).is_file() for name in ("a.csv", "a.cs", "may")] == [True, False, False]
    for pattern, expected in {
        "*.csv": ["a.csv"],
        "ma?": NAMES[2:4],
        "may*/*.csv": ["may-2/d.csv", "may/c.csv"],
        "**/[bc]*": NAMES[2:4],
        "may": NAMES[2:4],
        "_*": ["_tmp/e.csv"],
        ".*": [".f.csv"],
    }.items():
        assert contents((folder / pattern).matches()) == expected


def test_files_are_replaced_and_folders_removed(folder):
    [before] = (folder / "a.csv").files()
    (folder / "may/1/b é+.json").publish(folder / "a.csv")
    [after] = (folder / "a.csv").files()
    assert (after.path.read().decode(), after.stamp == before.stamp) == (NAMES[2], False)
    for name in ("may", "a.csv", "absent"):
        (folder / name).remove()
    assert contents(folder.files()) == ["a.csv.gz", "may-2/d.csv"]
    with pytest.raises(FileNotFoundError):
        (folder / "a.csv").read()


def test_a_large_file_is_read_from_anywhere(folder):
    content = random.Random(0).randbytes(9 * 2**20)
    (folder / "large").write(content)
    assert (folder / "large").read_range(70_000, 5) == content[70_000:70_005]
    with (folder / "large").open() as file:
        file.seek(-8, 2)
        assert (file.read(), file.tell()) == (content[-8:], len(content))
        file.seek(0)
        assert b"".join(iter(lambda: file.read(70_000), b"")) == content


def test_a_second_writer_is_refused_until_the_first_is_done(folder):
    with folder.locked(), pytest.raises(InputError, match="another run"), folder.locked():
        pass
    with folder.locked() as check:
        check()


def test_a_path_of_windows_has_the_slashes_that_a_stores_names_have():
    file = DiskPath(PureWindowsPath(r"C:\Users\me\store")) / "models/bundle"
    assert (str(file), file.name) == ("C:/Users/me/store/models/bundle", "bundle")


def test_a_file_is_fetched_where_links_are_not_allowed(tmp_path, monkeypatch):
    def refuse_link(*_):
        raise OSError(errno.EINVAL, "A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse_link)
    (tmp_path / "a").write_text("content")
    storage_path(tmp_path / "a").fetch(tmp_path / "b")
    assert (tmp_path / "b").read_text() == "content"
