"""Input that may not be read. Permissions do not bind root, so refusals are put in by hand."""

import errno

import pytest

from tdsc.storage import DiskPath
from tests.in_process import rescore, score, write_jsonl
from tests.readers.exports import COMMENT

DENIED = "it cannot be read (Permission denied)"


def close(monkeypatch, name, *methods):
    """Make these methods of `DiskPath` deny permission for the file or folder of that name."""

    def refusing(method):
        def call(self):
            if self.name == name:
                raise PermissionError(errno.EACCES, "Permission denied", str(self))
            return method(self)

        return call

    for method in methods:
        monkeypatch.setattr(DiskPath, method, refusing(getattr(DiskPath, method)))


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox" / "may").mkdir(parents=True)
    for key, name in enumerate(["a.jsonl", "b.jsonl", "may/c.jsonl"]):
        write_jsonl(tmp_path / "inbox" / name, [COMMENT | {"id": f"k3x9a{key}z"}])
    return tmp_path / "inbox"


def test_a_closed_file_or_folder_is_set_aside_until_it_opens(inbox, store, monkeypatch):
    with monkeypatch.context() as closed:
        close(closed, "a.jsonl", "open")
        close(closed, "may", "open", "names")
        summary = score([inbox], store)
        with pytest.raises(PermissionError):
            score([inbox / "may"], store)
    assert summary.counts.set_aside == {str(inbox / name): DENIED for name in ("a.jsonl", "may")}
    assert (summary.posts_scored, score([inbox], store).posts_scored) == (1, 2)


def test_an_input_that_was_closed_later_stops_no_rescore(inbox, store, tmp_path, monkeypatch):
    score([inbox], store, keep_text=True)
    close(monkeypatch, "a.jsonl", "open", "is_file")
    assert rescore(store, tmp_path / "new").from_store == 1
