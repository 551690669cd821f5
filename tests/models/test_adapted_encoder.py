import shutil

import numpy as np
import pytest
import safetensors.torch
import torch
import transformers

import tdsc
from tdsc.bundle.save_and_load import load_bundle
from tdsc.errors import InputError
from tdsc.files import sha256
from tdsc.models.registry import build_member
from tdsc.training.encoder_weights import sample_batches
from tdsc.training.member import MemberTraining
from tests import miniatures
from tests.in_process import SAMPLE, score, train, training_data_of

POST = ["Bell lied to us again"], [[(0, 4)]]


@pytest.fixture
def encoder(tmp_path):
    (tmp_path / "encoder").mkdir()
    return miniatures.save_roberta(tmp_path / "encoder")


@pytest.fixture
def config(config_for, encoder):
    return config_for("adapted-encoder", f"model.encoder={encoder}", "model.frozen_layers=1")


@torch.no_grad()
def test_merged_it_scores_as_peft_does_and_untrained_as_the_published_encoder(config, encoder):
    data = training_data_of(config)
    batch = next(sample_batches(data.featuriser, data.targets))
    member = build_member(config.model, data.featuriser).eval()
    member.add_adapters()
    ids, _, is_piece = batch.pieces.unbind(dim=-1)
    published = transformers.AutoModel.from_pretrained(encoder)(ids, attention_mask=is_piece)
    expected = published.last_hidden_state[is_piece.bool()]
    torch.testing.assert_close(member.transformer(batch), expected, atol=1e-4, rtol=0)

    untrained = member(batch)
    for tensor in member.weights_to_save().values():
        tensor.add_(torch.randn_like(tensor) * 0.1)
    merged = build_member(config.model, data.featuriser)
    merged.load_for_scoring(member.weights_to_save())
    assert (member(batch) - untrained).abs().max() > 0.1
    torch.testing.assert_close(merged(batch), member(batch), atol=0.01, rtol=0)


def test_a_bundle_holds_no_encoder_and_trains_on_from_its_adapters(config, encoder, tmp_path):
    first = train(config, tmp_path / "first")
    assert first.config.model.sha256 == sha256(encoder / "model.safetensors")
    names = safetensors.torch.load_file(tmp_path / "first/members/0.safetensors")
    for name in names:
        assert "lora_" in name or name.startswith("head.") or name.endswith("input_sizes")
    assert {name.split(".")[2] for name in names if "lora_" in name} == {"1"}

    def fine_tuned(name, rate):
        rates = {"learning_rate": rate, "encoder_learning_rate": rate}
        training = config.training.model_copy(
            update={"start_from": str(tmp_path / "first"), **rates}
        )
        sections = {"training": training, "model": first.config.model}
        train(config.model_copy(update=sections), tmp_path / name)
        return load_bundle(tmp_path / name).ensemble.probabilities(*POST)

    before = first.ensemble.probabilities(*POST)
    np.testing.assert_allclose(fine_tuned("still", 1e-9), before, atol=0.01)
    assert np.abs(fine_tuned("moved", 0.02) - before).max() > 0.02


def test_a_resumed_run_gives_the_weights_of_an_unbroken_one(config, tmp_path):
    def in_two_goes(data, folder):
        MemberTraining(data, 0, folder).run_epoch()
        MemberTraining(data, 0, folder).run()

    assert (
        train(config, tmp_path / "a", in_two_goes).fingerprint
        == train(config, tmp_path / "b").fingerprint
    )


def test_only_the_very_encoder_serves_wherever_it_lies(config, encoder, tmp_path, monkeypatch):
    bundle = tmp_path / "bundle"
    expected = train(config, bundle).ensemble.probabilities(*POST)
    moved = shutil.move(encoder, tmp_path / "moved")
    with pytest.raises(InputError, match=r"no such file\. Set TDSC_ENCODER"):
        score([SAMPLE / "posts.jsonl"], tmp_path / "store", model=str(bundle))
    assert not (tmp_path / "store").exists()

    monkeypatch.setenv("TDSC_ENCODER", str(moved))
    np.testing.assert_array_equal(load_bundle(bundle).ensemble.probabilities(*POST), expected)
    miniatures.save_bert(moved)
    with pytest.raises(InputError, match=r"this is not the model\.safetensors of"):
        tdsc.load(bundle)


def test_some_layer_must_be_left_to_train(config_for, tmp_path):
    with pytest.raises(InputError, match="leaves no layer"):
        train(config_for("adapted-encoder", "model.frozen_layers=1"), tmp_path / "bundle")
