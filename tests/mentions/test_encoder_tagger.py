import json
import os
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers

from tdsc.corpora.entities import TaggedText, read_political_names
from tdsc.encoder_download import TOKENIZER, WEIGHTS, PublishedEncoder
from tdsc.errors import InputError
from tdsc.features.token_table import token_table
from tdsc.files import sha256
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import (
    SHIPPED_RECOGNISERS,
    fetch_recogniser_encoder,
    load_recogniser,
    shipped_recogniser,
)
from tdsc.mentions.token_encoder import TokenEncoder
from tdsc.records import Entity
from tdsc.training.recogniser.augmentation import swap_hashtags
from tdsc.training.recogniser.encoder_learner import encode
from tdsc.training.recogniser.multilingual import train_multilingual_recogniser
from tests import miniatures

POSTS = [
    TaggedText(f"{before}{name} heute", [Entity(len(before), len(before + name), entity_type)])
    for before in ("", "Wir wählen ", "près d'")
    for name, entity_type in [("Émile Roux", "person"), ("Ashford", "place"), ("Rente", "topic")]
]
TEXTS = [post.text for post in POSTS]
NAMES = [[name for name in post.entities if name.type != "topic"] for post in POSTS]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    return miniatures.save_roberta(tmp_path_factory.mktemp("encoder"))


def lowest_layer_of(folder):
    hashes = {name: sha256(folder / name) for name in (WEIGHTS, TOKENIZER)}
    architecture = json.loads((folder / "config.json").read_text()) | {"num_hidden_layers": 1}
    return TokenEncoder(PublishedEncoder(str(folder), None, hashes), architecture)


@pytest.fixture(scope="module")
def saved(published, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recogniser")
    train_multilingual_recogniser(POSTS, lowest_layer_of(published), epochs=60).save(folder)
    return folder


def test_a_tokens_state_is_its_first_and_mean_piece_in_the_published_encoder(published):
    tokenizer = transformers.AutoTokenizer.from_pretrained(published)
    read_as = ["#", "Fora", "Bell", "@user", "never", "http"]
    pieces = [tokenizer.encode(word, add_special_tokens=False) for word in read_as]
    ids = [tokenizer.cls_token_id, *np.concatenate(pieces), tokenizer.sep_token_id]
    model = transformers.AutoModel.from_pretrained(published)
    states = model(torch.tensor([ids]), output_hidden_states=True).hidden_states[1][0, 1:-1]
    expected = [
        torch.cat([of_token[0], of_token.mean(dim=0)])
        for of_token in states.split(list(map(len, pieces)))
    ]
    table = token_table(["#ForaBell @gull NEVER https://t.co/x"])
    [(tokens, found)] = lowest_layer_of(published).states(table)
    assert tokens.tolist() == list(range(6))
    torch.testing.assert_close(found, torch.stack(expected))


def test_posts_that_are_encoded_together_keep_their_own_states(published):
    encoder = lowest_layer_of(published)
    posts = [TaggedText(text, []) for text in ["so " * 700, "", *TEXTS]]
    together = encode(encoder, posts)
    assert [len(encoded.states) for encoded in together[:3]] == [700, 0, 3]
    for post, encoded in zip(posts, together, strict=True):
        torch.testing.assert_close(encoded.states, encode(encoder, [post])[0].states)


def test_a_trained_recogniser_finds_its_names_and_gives_a_topic_only_a_type(saved):
    recogniser = shipped_recogniser(saved)
    assert recogniser(TEXTS) == NAMES
    spans = [[name[:2] for name in post.entities] for post in POSTS]
    assert recogniser.types_at(TEXTS, spans) == ["person", "place", "other"] * 3


def test_it_finds_the_same_in_any_batch_and_past_the_encoders_window(saved):
    recogniser = shipped_recogniser(saved)
    odd = ["", " ", "\n", "\ud83d", "\u200b", "x" * 500, "Émile\nRoux", " ".join(TEXTS * 30)]
    texts = [*TEXTS, *miniatures.TEXTS[:30], *odd]
    alone = [recogniser([text])[0] for text in texts]
    assert alone[-1][-1].start > 0.9 * len(texts[-1])
    assert recogniser(texts) == alone
    assert recogniser(texts[::-1]) == alone[::-1]
    assert recogniser([]) == []


def test_the_encoder_is_picked_from_several_local_copies(saved, published, tmp_path, monkeypatch):
    right = shutil.copytree(published, tmp_path / "right")
    other = shutil.copytree(published, tmp_path / "other")
    (other / WEIGHTS).write_bytes(b"another encoder")
    monkeypatch.setenv("TDSC_ENCODER", str(other))
    with pytest.raises(InputError, match=r"other/model\.safetensors: this is not the"):
        fetch_recogniser_encoder(saved)
    monkeypatch.setenv("TDSC_ENCODER", os.pathsep.join([str(other), str(right / WEIGHTS)]))
    (other / TOKENIZER).write_text("{}")
    assert shipped_recogniser(saved)(TEXTS) == NAMES
    (right / TOKENIZER).unlink()
    with pytest.raises(InputError, match=r"right/tokenizer\.json: no such file"):
        fetch_recogniser_encoder(saved)


def test_a_user_who_has_only_another_encoder_is_told_how_to_add_this_one(published, monkeypatch):
    monkeypatch.setenv("TDSC_ENCODER", str(published))
    fetch_recogniser_encoder(SHIPPED_RECOGNISERS["default"])
    advice = r"hf download FacebookAI/xlm-roberta-base model\.safetensors tokenizer\.json.* several"
    with pytest.raises(InputError, match=advice):
        fetch_recogniser_encoder(SHIPPED_RECOGNISERS["multilingual"])


def test_the_encoder_is_checked_without_torch(saved):
    program = (
        "import pathlib, sys; from tdsc.mentions.recognisers import fetch_recogniser_encoder; "
        "fetch_recogniser_encoder(pathlib.Path(sys.argv[1])); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program, saved], check=False).returncode == 0


def test_a_swapped_hashtag_is_one_word_and_later_names_keep_their_place():
    post = TaggedText("#Bell or Bell", [Entity(1, 5, "person"), Entity(9, 13, "person")])
    rng = random.Random(0)
    swapped = [swap_hashtags(post, {"person": ["Ana d'Or"]}, rng) for _ in range(20)]
    longer = TaggedText("#AnadOr or Bell", [Entity(1, 7, "person"), Entity(11, 15, "person")])
    assert post in swapped
    assert longer in swapped
    assert all(varied in (post, longer) for varied in swapped)


@pytest.mark.slow
@pytest.mark.parametrize("file", ["test", "es/test", "fr/test", "de/test", "it/test", "pt/test"])
def test_the_shipped_one_finds_the_names_of_elections_that_it_has_not_seen(data, file):
    posts = read_political_names(data, file, with_handles=True)
    found = find_mentions([post.text for post in posts], load_recogniser("multilingual"))
    for entity_type, least in ("person", 0.9), ("organization", 0.75):
        hits = [
            any(mention.start < name.end and name.start < mention.end for mention in mentions)
            for post, mentions in zip(posts, found, strict=True)
            for name in post.entities
            if name.type == entity_type
        ]
        assert np.mean(hits) >= least
