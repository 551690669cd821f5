import json
from itertools import product

import numpy as np
import pytest
import spacy
import torch
import transformers

from tdsc.corpora.entities import TaggedText, read_entities, read_political_names
from tdsc.corpora.formats import read_examples
from tdsc.corpora.paths import SAMPLE
from tdsc.errors import InputError
from tdsc.evaluation.entities import entity_scores
from tdsc.features.token_table import token_table
from tdsc.features.vocabulary import count_words
from tdsc.features.word_vectors import WordVectors
from tdsc.mentions.recogniser_network import LONGEST_NAME, features_of, span_scores
from tdsc.mentions.recognisers import (
    SHIPPED_RECOGNISERS,
    installed_recogniser,
    load_recogniser,
    shipped_recogniser,
)
from tdsc.records import Entity
from tdsc.training.recogniser.loop import train_recogniser
from tests.contrast.posts import filled, patterns


def test_the_shipped_recogniser_finds_names_and_few_capitalised_words():
    recogniser = load_recogniser("default")
    texts = ["We meet Dana Whitfield in Ashford Bay", "Never again.", ""]
    assert recogniser(texts) == [[Entity(8, 22, "person"), Entity(26, 37, "place")], [], []]
    words = ["Coffee", "Work", "Lunch", "Homework", "Safety", "Questions", "Family", "Exams"]
    assert sum(map(len, recogniser([f"{word} first, then we talk" for word in words]))) <= 1


@pytest.mark.parametrize("name", ["Joe Biden", "Jeremy Corbyn", "Rishi Sunak", "Keir Starmer"])
def test_the_shipped_recogniser_finds_people_whom_its_corpora_hardly_know(name):
    texts = [filled(pattern, {"+": name, "-": "Bell"})[0] for pattern in patterns("dev")]
    found = load_recogniser("default")(texts)
    is_whole = [
        name in [text[start:end] for start, end, _ in entities]
        for text, entities in zip(texts, found, strict=True)
    ]
    assert np.mean(is_whole) >= 0.9


def test_the_shipped_recogniser_scores_as_it_did_before_it_was_saved(data):
    trained = json.loads((SHIPPED_RECOGNISERS["default"] / "dev_f1.json").read_text())
    texts, gold, _ = zip(*read_entities(data, "wnut17", "dev"), strict=True)
    loaded = entity_scores(gold, load_recogniser("default")(texts))["f1"]
    assert loaded == pytest.approx(trained["wnut17"], abs=0.002)


@pytest.mark.parametrize("corpus", ["btc", "tweebank"])
def test_the_shipped_recogniser_reaches_its_mark(data, corpus):
    texts, gold, _ = zip(*read_entities(data, corpus, "test"), strict=True)
    assert entity_scores(gold, load_recogniser("default")(texts))["f1"] >= 0.55


def test_the_shipped_recogniser_finds_the_same_in_any_batch():
    texts = [example.text for example in read_examples(SAMPLE / "targets.csv")]
    texts += ["Dana\nWhitfield", "\n", "Marcus", "Bell", " ".join(texts * 3)]
    recogniser = load_recogniser("default")
    alone = [recogniser([text])[0] for text in texts]
    assert sum(map(len, alone)) > 200
    assert recogniser(texts) == alone
    assert recogniser(texts[::-1]) == alone[::-1]


def test_the_spans_that_can_be_names_are_those_within_a_line():
    for lengths in product(range(5), range(5), range(1, 9)):
        features = features_of(token_table([" word" * length for length in lengths]), {})
        scores, _ = span_scores(torch.zeros(sum(lengths), 19), features)
        lines = np.repeat(range(3), lengths)
        assert scores.isfinite().nonzero().tolist() == [
            [extent, first]
            for extent, first in product(range(LONGEST_NAME), range(len(lines)))
            if first + extent < len(lines) and lines[first] == lines[first + extent]
        ]


def test_a_recogniser_is_trained_saved_and_loaded(tmp_path):
    tweets = [
        TaggedText(f"{before}{name} today", [Entity(len(before), len(before + name), kind)])
        for before in ("", "we met ", "So long, ")
        for name, kind in [("Dana Whitfield", "person"), ("Ashford", "place")]
    ]
    words = sorted(count_words(tweet.text for tweet in tweets))
    vectors = WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    train_recogniser(tweets * 8, vectors, ["Okafor"], epochs=40).save(tmp_path)
    texts, gold, _ = zip(*tweets, strict=True)
    assert shipped_recogniser(tmp_path)(texts) == list(gold)


def test_any_spacy_pipeline_with_entities_serves(tmp_path):
    nlp = spacy.blank("en")
    nlp.to_disk(tmp_path)
    with pytest.raises(InputError, match="finds no entities"):
        load_recogniser(f"spacy:{tmp_path}")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "TOPIC", "pattern": "ferry"}])
    nlp.to_disk(tmp_path)
    assert load_recogniser(f"spacy:{tmp_path}")(["the ferry"]) == [[Entity(4, 9, "TOPIC")]]


def test_a_token_classifier_serves_also_past_its_window_and_an_upgrade_shows(tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "may"]
    vocab = {word: index for index, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocab, model_max_length=32).save_pretrained(tmp_path)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=2,
        num_hidden_layers=0,
        num_attention_heads=1,
        id2label={0: "O", 1: "B-PER"},
    )
    model = transformers.BertForTokenClassification(config)
    with torch.no_grad():  # "may" points one way, every other word the other
        model.bert.embeddings.word_embeddings.weight[:] = torch.tensor([[9, 0]] * 5 + [[0, 9]])
        model.classifier.weight[:] = torch.eye(2)
    model.save_pretrained(tmp_path)
    assert load_recogniser(f"hf:{tmp_path}")(["so " * 100 + "May won", "", " "]) == [
        [Entity(300, 303, "PER")],
        [],
        [],
    ]
    before = [installed_recogniser(f"hf:{tmp_path}").fingerprint() for _ in range(2)]
    with torch.no_grad():
        model.classifier.bias += 0.01
    model.save_pretrained(tmp_path)
    assert before[0] == before[1] != installed_recogniser(f"hf:{tmp_path}").fingerprint()
    (tmp_path / "model.safetensors").unlink()
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="with safetensors weights"):
        installed_recogniser(f"hf:{tmp_path}")


@pytest.mark.parametrize("name", ["bert", "spacy:", "spacy:no_such_pipeline", "hf:{folder}"])
def test_a_recogniser_that_cannot_be_had_is_named(tmp_path, name):
    name = name.format(folder=tmp_path)
    with pytest.raises(InputError) as error:
        load_recogniser(name)
    assert str(error.value).startswith(f"{name}: ")


@pytest.mark.parametrize(("kind", "least"), [("person", 0.97), ("organization", 0.85)])
def test_it_finds_the_names_of_an_election_that_it_has_not_seen(data, kind, least):
    texts, gold, _ = zip(*read_political_names(data, "test"), strict=True)
    hits = [
        any(entity.start < name.end and name.start < entity.end for entity in found)
        for names, found in zip(gold, load_recogniser("default")(texts), strict=True)
        for name in names
        if name.type == kind
    ]
    assert np.mean(hits) >= least
