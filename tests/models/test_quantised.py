import pickle
from copy import deepcopy

import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from tdsc.models import integer_matrix
from tdsc.models.quantised import (
    Int4Embedding,
    dequantised_weights,
    input_sizes,
    load_weights,
    quantise,
)


def error(found, expected):
    return ((found - expected).norm() / expected.norm()).item()


def network():
    return nn.Sequential(nn.Linear(64, 96), nn.GELU(), nn.Linear(96, 32)).requires_grad_(False)


def quantised_network(seed=0, outlier=1):
    """Return an int8 network, some inputs, and what the network gave for them in floats."""
    torch.manual_seed(seed)
    made, inputs = network(), torch.randn(40, 64)
    inputs[:, 3] *= outlier
    made[0].weight[:, 3] /= outlier
    expected = made(inputs)
    quantise(made, input_sizes(made, lambda: made(inputs)))
    return made, inputs, expected


def test_four_bits_have_the_error_that_max_found_for_sixteen_even_steps():
    vectors = torch.randn(300, 768, generator=torch.Generator().manual_seed(0)) * 0.1
    found = Int4Embedding.of(vectors)(torch.arange(300))
    assert error(found, vectors) ** 2 == pytest.approx(0.01154, rel=0.05)


@pytest.mark.parametrize("outlier", [1, 60])
def test_int8_stays_close_to_floats_though_one_channel_is_far_larger(outlier):
    made, inputs, expected = quantised_network(outlier=outlier)
    assert 0 < error(made(inputs), expected) < 0.025


def test_two_products_of_a_byte_and_a_weight_fit_the_sixteen_bits_of_avx2():
    made, *_ = quantised_network()
    assert 2**14 < 2 * 255 * int(made[0].codes.abs().max()) < 2**15


@given(st.integers(0, 999), st.integers(1, 39))
def test_no_row_depends_on_its_batch_by_a_bit(seed, rows):
    made, inputs, _ = quantised_network(seed)
    assert torch.equal(made[0](inputs[:rows]), made[0](inputs)[:rows])


def test_integer_and_float_products_agree_to_the_bit(monkeypatch):
    made, inputs, _ = quantised_network()
    outputs = []
    for installed in True, False:
        monkeypatch.setattr(integer_matrix, "HAS_ONNX_RUNTIME", installed)
        outputs.append(made(inputs))
    assert torch.equal(*outputs)


def test_its_weights_load_as_they_are_or_as_floats_to_train_on():
    (made, inputs, expected), as_saved, in_floats = quantised_network(), network(), network()
    load_weights(as_saved, made.state_dict())
    assert torch.equal(as_saved(inputs), made(inputs))
    in_floats.load_state_dict(dequantised_weights(made))
    assert error(in_floats(inputs), expected) < 0.02


def test_a_network_that_has_run_is_saved_copied_and_pickled_whole():
    made, inputs, _ = quantised_network()
    saved = safetensors.torch.save(made.state_dict())
    outputs = made(inputs)
    assert safetensors.torch.save(made.state_dict()) == saved
    for copy in deepcopy(made), pickle.loads(pickle.dumps(made)):
        assert torch.equal(copy(inputs), outputs)
        assert safetensors.torch.save(copy.state_dict()) == saved


def test_a_network_that_has_run_takes_other_weights_but_none_of_another_shape():
    (made, inputs, _), (other, *_) = quantised_network(0), quantised_network(1)
    outputs, copy = made(inputs), deepcopy(made)
    copy(inputs)
    copy.load_state_dict(other.state_dict())
    assert torch.equal(copy(inputs), other(inputs))
    assert torch.equal(made(inputs), outputs)
    with pytest.raises(RuntimeError, match=r"0.codes must have the shape \(96, 64\)"):
        made.load_state_dict(other.state_dict() | {"0.codes": other[2].codes})
