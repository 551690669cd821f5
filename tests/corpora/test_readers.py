from collections import Counter

import pytest

from tdsc.corpora.entities import TaggedText, read_entities
from tdsc.corpora.formats import read_examples, read_passages
from tdsc.corpora.paths import locate
from tdsc.errors import InputError
from tdsc.records import Entity, Example, Passage

TEXT = "May won , go May"
BOTH = Example(TEXT, ((0, 3), (13, 16)), 2)
FIRST = Example(TEXT, ((0, 3),), 2)


def xml(*terms):
    rows = (f'<aspectTerm term="May" polarity="{label}" from="{at}"/>\n' for label, at in terms)
    return f"<sentences><sentence>\n<text>{TEXT}</text>\n{''.join(rows)}</sentence></sentences>"


def write(folder, name, content):
    (folder / name).write_text(content)
    return folder / name


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("dong.raw", "$T$ won , go $T$\r\nMay\r\n1\r\n\r\n", BOTH),
        ("own.csv", f"My labels\nText;Target;Label\n\n{TEXT};may;Positive\n", BOTH),
        ("own.jsonl", f'{{"text": "{TEXT}", "target": "May", "label": 1}}', BOTH),
        ("semeval.xml", xml(("positive", 0), ("conflict", 13)), FIRST),
        ("slipped.xml", xml(("positive", 2)), FIRST),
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
        ("a.csv", "text,target,label\nMay won,Bell,1\n", "no row's text names its target"),
        ("a.csv", "text,target,label\nMay won,May,2\n", "line 2: the label '2'"),
        ("a.csv", "text,target,label\nMay won,May,\n", "no labelled rows"),
        ("a.csv", "text,target,label\n" + "May won,May,good\n" * 3, "line 2: .*lines 3, 4"),
        ("a.csv", "text,target,label\n" + "May won,May,good\n" * 2, r"also .* on line 3\.$"),
        ("a.csv", "text,target,label\n" + "May won,May,good\n" * 30, "lines 3, .*, 22…$"),
        ("a.csv", "text,target\nMay won,May\n", "line 2: no label"),
        ("a.csv", "text,target,label\n", "no labelled rows"),
        ("a.jsonl", '{"text": "a", "targets": [{"start": 0, "end": 5}]}', "line 1: the offsets"),
        ("a.xml", xml(("neutral", 0), ("good", 13)), "line 4: the label 'good'"),
        ("a.xml", xml(("neutral", 6)), "line 3: the term 'May' is not at offset 6"),
        ("a.xml", "<sentences>\n<sentence>\n</sentences>", "line 3: not XML"),
        ("a.pdf", "", "unknown format"),
    ],
)
def test_a_bad_row_names_its_file_and_line(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_examples(write(tmp_path, name, content))


def test_each_format_of_passages(tmp_path):
    write(tmp_path, "a_labels.txt", "0\n")
    files = {
        "a.csv": "Sentiment,TweetText\nnegative,awful\nirrelevant,hola\n",
        "go.csv": "target,ids,date,flag,user,text\n0,1,,NO_QUERY,gull,awful\n",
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


# Negative, neutral and positive, as grep counts the labels in each file.
COUNTS = {
    "targeted/dong/test.raw": [173, 346, 173],
    "targeted/dong/train.raw": [1560, 3127, 1561],
    "targeted/election1/dev.jsonl": [1225, 970, 352],
    "targeted/election1/test.jsonl": [1206, 957, 378],
    "targeted/election1/train.jsonl": [3152, 2645, 1014],
    "targeted/mams/test.xml": [329, 607, 400],
    "targeted/mams/train.xml": [2764, 5042, 3380],
    "targeted/mams/val.xml": [325, 604, 403],
    "targeted/mitchell/test.txt": [31, 236, 75],
    "targeted/mitchell/train.txt": [243, 2030, 628],
    "targeted/newsmtsc/devtest_mt.jsonl": [482, 748, 246],
    "targeted/newsmtsc/devtest_rw.jsonl": [429, 455, 262],
    "targeted/newsmtsc/train.jsonl": [3316, 3028, 2395],
    "targeted/semeval14/Laptop_Train_v2.xml": [866, 460, 987],
    "targeted/semeval14/Laptops_Test_Gold.xml": [128, 169, 341],
    "targeted/semeval14/Restaurants_Test_Gold.xml": [196, 196, 728],
    "targeted/semeval14/Restaurants_Train.xml": [807, 637, 2164],
    "passages/sanders/full-corpus.csv": [572, 2333, 519],
    "passages/tweeteval/test_text.txt": [3972, 5937, 2375],
    "passages/sentiment140/sample-20k.csv": [9942, 0, 10058],
    "passages/sentiment140/negative.txt": [50000, 0, 0],
    "passages/sentiment140/positive.txt": [0, 0, 50000],
}


@pytest.mark.parametrize("file", COUNTS)
def test_each_public_file_has_its_counts(data, file):
    read = read_passages if file.startswith("passages") else read_examples
    counts = Counter(row.label for row in read(data / file))
    assert [counts[label] for label in range(3)] == COUNTS[file]
