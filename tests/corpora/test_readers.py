from collections import Counter

import pytest

from tdsc.corpora import locate, read_examples, read_passages
from tdsc.corpora.entities import TaggedText, read_entities
from tdsc.errors import InputError
from tdsc.records import Entity, Example, Passage

TEXT = "May won , go May"
BOTH = Example(TEXT, ((0, 3), (13, 16)), 2)
FIRST = Example(TEXT, ((0, 3),), 2)


def write(folder, name, content):
    (folder / name).write_text(content)
    return folder / name


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("dong.raw", "$T$ won , go $T$\r\nMay\r\n1\r\n\r\n", BOTH),
        ("own.csv", f"My labels\nText;Target;Label\n\n{TEXT};may;Positive\n", BOTH),
        ("own.jsonl", f'{{"text": "{TEXT}", "target": "May", "label": 1}}', BOTH),
        ("mitchell.txt", "x####May=T-POS won=O ,=O go=O May=O", FIRST),
        (
            "election.jsonl",
            f'{{"text": "{TEXT}", "targets": [{{"start": 0, "end": 3, "label": "positive"}}]}}',
            FIRST,
        ),
        (
            "news.jsonl",
            f'{{"sentence_normalized": "{TEXT}", "targets": [{{"from":0,"to":3,"polarity":6.0}}]}}',
            FIRST,
        ),
    ],
)
def test_each_format_of_examples(tmp_path, name, content, expected):
    assert read_examples(write(tmp_path, name, content)) == [expected]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.raw", "$T$ won\nMay\n1\n$T$ lost\nMay\n", "line 4: expected three lines"),
        (
            "a.csv",
            "text,target,label\nMay won,May,1\nMay won,Bell,1\n",
            "line 3: the target 'Bell'",
        ),
        ("a.csv", "text,target,label\nMay won,May,2\n", "line 2: the label '2'"),
        ("a.csv", "text,target,label\nMay won,May,\n", "line 2: the label is empty"),
        ("a.csv", "text,target\nMay won,May\n", "line 2: no label"),
        ("a.csv", "text,target,label\n", "no labelled rows"),
        ("a.jsonl", '{"text": "a", "targets": [{"start": 0, "end": 5}]}', "line 1: the offsets"),
        ("a.xlsx", "", "unknown format"),
    ],
)
def test_a_bad_row_names_its_file_and_line(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_examples(write(tmp_path, name, content))


def test_each_format_of_passages(tmp_path):
    write(tmp_path, "a_labels.txt", "0\n")
    files = {
        "a.csv": "Sentiment,TweetText\nnegative,awful\nirrelevant,hola\n",
        "negative.txt": "awful\n",
        "a_text.txt": "awful\n",
    }
    for name, content in files.items():
        assert read_passages(write(tmp_path, name, content)) == [Passage("awful", 0)]
    with pytest.raises(InputError, match="no labels"):
        read_passages(write(tmp_path, "b.txt", "awful\n"))


def test_tagged_words_become_a_tweet_as_typed_whose_handles_are_no_entities(tmp_path):
    (tmp_path / "entities" / "btc").mkdir(parents=True)
    words = "@ B-PER\ngull I-PER\nNora B-PER\nMay I-PER\n's O\nin O\n# B-LOC\nAshford I-LOC\n! O\n"
    write(tmp_path, "entities/btc/dev.conll", words)
    assert read_entities(tmp_path, "btc", "dev") == [
        TaggedText(
            "@gull Nora May's in #Ashford!", [Entity(6, 14, "person"), Entity(21, 28, "place")]
        )
    ]


def test_an_unset_data_folder_is_named(monkeypatch):
    monkeypatch.delenv("TDSC_DATA", raising=False)
    with pytest.raises(InputError, match="TDSC_DATA is not set"):
        locate("$TDSC_DATA/targeted/dong/test.raw")


@pytest.mark.parametrize(
    ("file", "published"),
    [("train.raw", [1560, 3127, 1561]), ("test.raw", [173, 346, 173])],
)
def test_dong_has_its_published_counts(data, file, published):
    counts = Counter(row.label for row in read_examples(data / "targeted" / "dong" / file))
    assert [counts[label] for label in range(3)] == published


def test_other_corpora_have_their_known_sizes(data):
    election = [f"targeted/election1/{split}.jsonl" for split in ("train", "dev", "test")]
    assert [len(read_examples(data / file)) for file in election] == [6811, 2547, 2541]
    assert len(read_passages(data / "passages/sanders/full-corpus.csv")) == 5113 - 1689
    assert len(read_passages(data / "passages/tweeteval/test_text.txt")) == 12284
