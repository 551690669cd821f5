import json

import numpy as np
import pytest

from tdsc.bundle.save_and_load import load_bundle
from tdsc.errors import InputError
from tdsc.features.tokens import text_key
from tdsc.storage import storage_path
from tdsc.training.distillation import label_here, label_with_teacher
from tdsc.training.splits import load_splits
from tests.in_process import SAMPLE, train, write_jsonl

TEXTS = [json.loads(line)["text"] for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]


@pytest.fixture
def student(config_for, trained, tmp_path):
    def student(texts, most=100, *overrides):
        posts = write_jsonl(tmp_path / "posts.jsonl", [{"text": text} for text in texts])
        teacher = {"bundle": str(trained("blind-encoder")[1]), "posts": {str(posts): most}}
        teacher["labels"] = str(tmp_path / "labels")
        return config_for("blind-lstm", f"teacher={json.dumps(teacher)}", *overrides)

    return student


def distilled(config, label_shards=label_here):
    return label_with_teacher(
        config.teacher, load_splits(config.data), storage_path("unused"), label_shards
    )


def test_posts_get_the_teachers_probabilities_and_are_labelled_only_once(student):
    config = student(TEXTS, 10)
    posts, _ = distilled(config)
    texts, spans, shares, _ = zip(*posts, strict=True)
    assert len(set(texts)) == 10
    expected = load_bundle(config.teacher.bundle).ensemble.probabilities(texts, spans)
    np.testing.assert_allclose(np.concatenate(shares), expected, atol=1e-5)
    assert [post.text for post in distilled(config, label_shards=None)[0]] == list(texts)


def test_the_topics_of_the_training_files_are_marked_in_any_case(student, tmp_path):
    rows = [f"{n} cheers for the ferry tax,ferry tax,1,topic" for n in ("Two", "Three")]
    (tmp_path / "own.csv").write_text("\n".join(["text,target,label,type", *rows]))
    text = "Dana Whitfield backs the Ferry Tax, and not the ferry taxi"
    [post], _ = distilled(student([text], 1, f"data.train={tmp_path}/own.csv", "data.dev_share=0"))
    marked = [(text[span.start : span.end], span.kind) for span in post.spans]
    assert marked[0] == ("Dana Whitfield", "actor")
    assert [name for name, kind in marked if kind == "topic"] == ["Ferry Tax"]


def test_no_test_text_is_taught_however_it_is_respelled(student, tmp_path):
    held = "Dana Whitfield was superb on the radio"
    (tmp_path / "test.csv").write_text(f"text,target,label\n{held},Dana Whitfield,positive\n")
    copies = [held, f"RT @gull: {held}! https://example.org/1"]
    posts, [record] = distilled(student([*copies, *TEXTS], 100, f"data.test={tmp_path}/test.csv"))
    assert posts
    assert text_key(held) not in {text_key(post.text) for post in posts}
    assert record["dropped_as_held_out"] >= 2


def test_a_student_learns_from_them_and_its_card_calls_them_model_labelled(student, tmp_path):
    config = student(TEXTS)
    with_teacher = train(config, tmp_path / "with").ensemble
    without = train(config.model_copy(update={"teacher": None}), tmp_path / "without").ensemble
    post = ["Bell lied"], [[(0, 4)]]
    assert not np.allclose(with_teacher.probabilities(*post), without.probabilities(*post))
    card = (tmp_path / "with" / "README.md").read_text()
    assert "| model-labelled |" in card
    assert config.teacher.bundle in card


def test_posts_that_name_nobody_are_refused(student):
    with pytest.raises(InputError, match=r"no English post that names a target\. Check teacher"):
        distilled(student(["so tired today"]))


def test_posts_with_no_text_column_are_refused_for_that(student, tmp_path):
    config = student([])
    write_jsonl(tmp_path / "posts.jsonl", [{"body": text} for text in TEXTS])
    with pytest.raises(
        InputError, match=r"no text was found\. Put it in a column named one of: full_text"
    ):
        distilled(config)
