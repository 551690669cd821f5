import gzip
from itertools import compress

import pytest

from tdsc.errors import InputError
from tdsc.features.word_vectors import read_text_vectors
from tests.in_process import training_data_of

GLOVE = "the 1 2\n. . . 3 4\nat\u00a0home 5 6\nThe 7 8\n<user> 9 1e-1\n2 3 -.5 0\n"
WORDS = ["the", ". . .", "at\u00a0home", "<handle>", "2 3"]


def read(tmp_path, content, first=99, wanted=()):
    (tmp_path / "v.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_text_vectors(tmp_path / "v.txt", first, wanted)


@pytest.mark.parametrize(
    "content",
    [GLOVE, "6 2\n" + GLOVE.replace("\n", " \n"), "\ufeff" + GLOVE.replace("\n", "\r\n\r\n")],
)
def test_glove_and_word2vec_text_with_spaces_in_keys(tmp_path, content):
    words, table = read(tmp_path, content)
    assert words == WORDS
    assert table.ravel() == pytest.approx([1, 2, 3, 4, 5, 6, 9, 0.1, -0.5, 0])


def test_the_first_key_may_have_spaces_too(tmp_path):
    assert read(tmp_path, ". . . 3 4\nthe 1 2\n").words == [". . .", "the"]


def test_past_the_frequent_words_only_wanted_ones_are_kept(tmp_path):
    assert read(tmp_path, GLOVE, first=1, wanted={"<handle>"}).words == ["the", "<handle>"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("the 1 2\nof 1\n", "line 2: not a word and 2 numbers"),
        ("the 1 2\nof 1 nan\n", "line 2"),
        ("text,label\n", "line 1"),
        (gzip.compress(GLOVE.encode(), mtime=0), "unpacked text"),
        ("", "no word vectors"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=f"v.txt.*{message}"):
        read(tmp_path, content)


def test_a_config_takes_its_vectors_from_a_file(config_for, tmp_path):
    (tmp_path / "v.txt").write_text("liar 127 -1\n")
    config = config_for("target-dep-plus", f"features.vectors={tmp_path}/v.txt")
    vocabulary = training_data_of(config).featuriser.vocabulary
    assert vocabulary.vectors(vocabulary.words.index("liar")).tolist() == [127, -1]
    assert list(compress(vocabulary.words, vocabulary.in_lexicon)) == ["liar"]


def test_real_glove_lines(data):
    words, table = read_text_vectors(data / "vectors/glove.840B.300d.excerpt.txt", 10**6, ())
    assert table.shape == (len(words), 300) == (1453, 300)
