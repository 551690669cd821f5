import builtins
import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from tdsc.models import integer_matrix, onnx_product
from tdsc.models.integer_matrix import IntegerMatrix


@pytest.fixture(params=["ONNX Runtime", "floats"])
def _either_way(request, monkeypatch):
    monkeypatch.setattr(integer_matrix, "HAS_ONNX_RUNTIME", request.param != "floats")


def random_case(seed, rows, inputs, outputs, largest_weight=63):
    """Return rows, weights, and their product as numpy works it out in 64-bit integers."""
    rng = np.random.default_rng(seed)
    values = rng.uniform(-127, 127, (rows, inputs)).astype(np.float32)
    codes = rng.integers(-largest_weight, largest_weight + 1, (outputs, inputs), dtype=np.int8)
    # The first row and the first output have the largest sums that can be, odd ones among them.
    values[:1] = rng.integers(126, 128, inputs)
    codes[0] = largest_weight
    expected = values.round().astype(np.int64) @ codes.astype(np.int64).T
    return torch.from_numpy(values), torch.from_numpy(codes), torch.from_numpy(expected).float()


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("largest_weight", [63, 127])
@pytest.mark.parametrize("shape", [(1, 1, 1), (0, 8, 4), (5, 67, 130), (19, 4099, 3)])
def test_products_are_exact_even_where_sums_pass_two_to_the_24th(shape, largest_weight):
    rows, codes, expected = random_case(0, *shape, largest_weight)
    matrix = IntegerMatrix(codes)
    assert torch.equal(matrix.multiply(rows), expected)
    assert torch.equal(matrix.codes(), codes)


@pytest.mark.usefixtures("_either_way")
def test_halves_round_to_the_even_number_as_in_released_models():
    matrix = IntegerMatrix(torch.ones(1, 1, dtype=torch.int8))
    halves = torch.tensor([[-126.5], [-1.5], [-0.5], [0.5], [1.5], [2.5], [126.5]])
    assert matrix.multiply(halves)[:, 0].tolist() == [-126, -2, 0, 0, 2, 2, 126]


@pytest.mark.usefixtures("_either_way")
def test_mixed_precision_changes_no_product_and_tf32_stays_off_for_other_layers():
    rows, codes, expected = random_case(1, 4, 64, 8)
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.equal(IntegerMatrix(codes).multiply(rows), expected)
    assert not torch.backends.cuda.matmul.allow_tf32


@pytest.mark.parametrize(("largest_weight", "unsigned"), [(63, False), (64, True), (127, True)])
def test_weights_that_avx2_could_clip_go_to_the_unsigned_kernel(
    monkeypatch, largest_weight, unsigned
):
    """A processor with VNNI clips nothing, so there the products alone would not show this."""
    asked, write = [], onnx_product.product_model
    monkeypatch.setattr(
        onnx_product,
        "product_model",
        lambda shape, unsigned: asked.append(unsigned) or write(shape, unsigned),
    )
    rows, codes, _ = random_case(2, 2, 16, 4, largest_weight)
    IntegerMatrix(codes).multiply(rows)
    assert asked == [unsigned]


def test_threads_may_meet_at_the_first_product():
    rows, codes, expected = random_case(3, 64, 96, 48)
    with ThreadPoolExecutor(8) as pool:
        products = list(pool.map(IntegerMatrix(codes).multiply, rows.split(4)))
    assert torch.equal(torch.cat(products), expected)


def test_onnx_runtime_has_the_only_copy_of_the_weights():
    rows, codes, _ = random_case(4, 2, 16, 4)
    matrix, given = IntegerMatrix(codes), weakref.ref(codes)
    del codes
    matrix.multiply(rows)
    assert given() is None


def test_telemetry_is_off_before_onnx_runtime_is_imported(monkeypatch):
    settings, plain_import = [], builtins.__import__

    def noting_import(name, *arguments, **options):
        if name == "onnxruntime":
            settings.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
            assert settings[-1] == "1"  # before the import, so that a failure sends nothing
        return plain_import(name, *arguments, **options)

    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.setattr(builtins, "__import__", noting_import)
    rows, codes, _ = random_case(5, 2, 16, 4)
    IntegerMatrix(codes).multiply(rows)
    assert settings
