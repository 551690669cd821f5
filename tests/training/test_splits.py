import pytest

from tdsc.config.training import DataConfig
from tdsc.errors import InputError
from tdsc.training.splits import load_splits
from tests.in_process import SAMPLE, write_jsonl


@pytest.fixture
def labelled(tmp_path):
    def write(name, *texts):
        rows = ({"text": text, "target": "May", "label": 0} for text in texts)
        return str(write_jsonl(tmp_path / f"{name}.jsonl", rows))

    return write


def test_no_test_or_dev_text_is_trained_on_in_any_disguise(labelled):
    splits = load_splits(
        DataConfig(
            test=labelled("test", "May won"),
            dev=labelled("dev", "may WON!", "May lost"),
            train=labelled("train", "RT @a: May won https://example.org", "May lost.", "May ran"),
            passages=labelled("passages", "May won 2", "May, lost", "May sang"),
        )
    )
    assert [row.text for rows in splits.dev.values() for row in rows] == ["May lost"]
    assert [row.text for row in splits.train + splits.passages] == ["May ran", "May sang"]
    assert [file["dropped_as_held_out"] for file in splits.fingerprints] == [0, 1, 2, 2]


def test_without_a_dev_file_whole_texts_are_cut_from_training():
    files = {"train": str(SAMPLE / "targets.csv"), "passages": str(SAMPLE / "passages.csv")}
    splits = load_splits(DataConfig(**files, dev_share=0.3))
    [dev] = splits.dev.values()
    assert len(dev) + len(splits.train) == 132
    assert 0.2 < len(dev) / 132 < 0.4
    assert not {row.text for row in dev} & {row.text for row in splits.train}


def test_a_file_that_is_listed_twice_weighs_twice(labelled):
    twice, once = labelled("a", "May won"), labelled("b", "May ran")
    dev = labelled("dev", "May lost")
    splits = load_splits(DataConfig(train=[twice, twice, once], dev=dev, passages=once))
    assert [row.text for row in splits.train] == ["May won", "May won", "May ran"]


def test_training_on_the_test_file_is_refused(labelled):
    file = labelled("all", "May won")
    with pytest.raises(InputError, match=r"Nothing is left for data\.train"):
        load_splits(DataConfig(train=file, test=file, passages=labelled("other", "May sang")))
