import pytest

from tdsc.errors import InputError
from tdsc.posts.inputs import expand_inputs


@pytest.fixture
def folder(tmp_path):
    names = ["a.csv", "may/b [1].jsonl.gz", "notes.txt", ".a.csv", "_tmp/c.csv", "store/d.parquet"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def test_each_file_is_read_once_and_the_store_is_not_input(folder):
    names = [folder, folder / "*.csv", folder / "may" / "b [1].jsonl.gz"]
    files, passed_over = expand_inputs(list(map(str, names)), folder / "store")
    assert files == [folder / "a.csv", folder / "may" / "b [1].jsonl.gz"]
    assert passed_over == [folder / "notes.txt"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("z.csv", "no such file"), ("*.tsv", "no such file"), ("notes.txt", "no file of posts")],
)
def test_a_path_with_no_posts_is_named(folder, name, cause):
    with pytest.raises(InputError, match=cause) as error:
        expand_inputs([str(folder / "a.csv"), str(folder / name)], folder / "store")
    assert name in str(error.value)
