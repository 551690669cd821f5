"""From the paths that a user names to a list of files."""

import pytest

from tdsc.errors import InputError
from tdsc.readers.input_files import expand_inputs
from tdsc.storage import storage_path


@pytest.fixture
def folder(tmp_path):
    names = ["a.csv", "may/b [1].jsonl.gz", "notes.txt", ".a.csv", "_tmp/c.csv", "store/d.parquet"]
    names += ["may/tweets.js", "may/deleted-tweets.js", "may/note-tweet.js", "papers/a.pdf"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def expand(folder, *names):
    """Return the names of the files to read, and of those that are passed over."""
    files, passed_over = expand_inputs(
        [str(folder / name) for name in names], storage_path(folder / "store")
    )
    return [file.path.name for file in files], [place.name for place in passed_over]


def test_each_file_is_read_once_and_the_store_is_not_input(folder):
    assert expand(folder, "", "*.csv", "may/../may/b [1].jsonl.gz") == (
        ["a.csv", "b [1].jsonl.gz", "deleted-tweets.js", "tweets.js"],
        ["note-tweet.js", "notes.txt", "a.pdf"],
    )


@pytest.mark.parametrize("name", ["notes.txt", "*.txt"])
def test_a_file_that_is_asked_for_needs_no_known_suffix(folder, name):
    assert expand(folder, name) == (["notes.txt"], [])
    assert "notes.txt" not in expand(folder, "", name)[1]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("z.csv", "no such file"), ("*.tsv", "no such file"), ("papers", "no file of posts")],
)
def test_a_path_with_no_posts_is_named(folder, name, cause):
    with pytest.raises(InputError, match=cause) as error:
        expand(folder, "a.csv", name)
    assert name in str(error.value)
