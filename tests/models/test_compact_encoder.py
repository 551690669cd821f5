import numpy as np
import pytest
import safetensors.torch
import torch
import transformers

from tdsc.bundle.save_and_load import load_bundle
from tdsc.errors import InputError
from tdsc.models.registry import build_member
from tdsc.models.transformer import attend_by_length, attend_padded
from tdsc.training.encoder_weights import sample_batches
from tdsc.training.pruning import keep_units
from tests import miniatures
from tests.in_process import train, training_data_of


def started(training_data):
    member = build_member(training_data.config.model, training_data.featuriser).eval()
    member.transformer.start_from(training_data.encoder_weights)
    return member


@pytest.mark.parametrize("save", [miniatures.save_bert, miniatures.save_roberta])
@torch.no_grad()
def test_unpruned_it_has_the_states_of_the_published_encoder(save, config_for, tmp_path):
    training_data = training_data_of(
        config_for("compact-encoder", f"model.encoder={save(tmp_path)}")
    )
    ours, published = (
        started(training_data).transformer,
        transformers.AutoModel.from_pretrained(tmp_path),
    )
    vectors = published.embeddings.word_embeddings.weight
    vectors.copy_(ours.pieces(torch.arange(len(vectors))) + vectors.mean(dim=0))  # in four bits
    batch = next(sample_batches(training_data.featuriser, training_data.targets))
    ids, _, is_piece = batch.pieces.unbind(dim=-1)
    expected = published(input_ids=ids, attention_mask=is_piece).last_hidden_state[is_piece.bool()]
    torch.testing.assert_close(ours(batch), expected, atol=1e-4, rtol=0)
    wanted = torch.tensor([5, 0, 5, 17])
    torch.testing.assert_close(ours(batch, wanted), expected[wanted], atol=1e-4, rtol=0)


def test_pruning_cuts_units_that_others_repeat_and_keeps_the_output():
    torch.manual_seed(0)
    distinct = torch.randn(500, 6)
    values = torch.cat([distinct, distinct[:, :2], torch.ones(500, 1)], dim=1)
    outputs = torch.randn(4, 9)
    kept, refitted = keep_units(outputs, values.T @ values, 6)
    assert sorted(unit % 6 for unit in kept.tolist()) == [0, 1, 2, 3, 4, 5]
    expected, found = values @ outputs.T, values[:, [*kept, -1]] @ refitted.T
    assert (found - expected).norm() < 0.02 * expected.norm()


def test_a_bundle_is_pruned_and_in_int8_and_trains_on(config_for, tmp_path):
    settings = [f"model.encoder={miniatures.save_roberta(tmp_path)}", "model.feed_forward_size=8"]
    config = config_for("compact-encoder", *settings)
    first = train(config, tmp_path / "first")
    weights = safetensors.torch.load_file(tmp_path / "first/members/0.safetensors")
    widths = [weights[f"transformer.layers.{depth}.widen.codes"] for depth in (0, 1)]
    assert [(len(codes), codes.dtype) for codes in widths] == [(8, torch.int8), (32, torch.int8)]

    still = ["training.learning_rate=1e-9", "training.encoder_learning_rate=1e-9"]
    is_fine_tuning = config_for(
        "compact-encoder", *settings, *still, f"training.start_from={tmp_path / 'first'}"
    )
    train(
        is_fine_tuning.model_copy(update={"features": first.config.features}), tmp_path / "second"
    )
    post = ["Bell lied to us again"], [[(0, 4)]]
    second = load_bundle(tmp_path / "second").ensemble
    np.testing.assert_allclose(
        second.probabilities(*post), first.ensemble.probabilities(*post), atol=0.01
    )


def test_another_kind_of_encoder_is_refused(config_for, tmp_path):
    miniatures.save_bert(tmp_path)
    transformers.ElectraConfig(**miniatures.SIZES).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="not a BERT or a RoBERTa"):
        training_data_of(config_for("compact-encoder", f"model.encoder={tmp_path}"))


def test_the_attention_for_a_gpu_is_that_for_a_cpu():
    lengths = torch.tensor([1, 4, 4, 9, 2])
    is_piece = torch.arange(9) < lengths[:, None]
    projected = torch.randn(20, 3, 2, 8, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(
        attend_padded(is_piece, is_piece.nonzero(as_tuple=True), projected),
        attend_by_length(lengths, projected),
    )
