from concurrent.futures import ThreadPoolExecutor
from threading import get_ident

import numpy as np
import pytest
import torch

from tdsc.bundle.save_and_load import load_bundle
from tests.in_process import ROOT

TEXTS = [f"Bell lied to us {'again and ' * count}again" for count in range(12)]  # invented
SPANS = [[(0, 4)]] * len(TEXTS)


@pytest.fixture
def _torch_keeps_its_threads():
    before = torch.get_num_threads()
    yield
    torch.set_num_threads(before)


@pytest.mark.usefixtures("_torch_keeps_its_threads")
def test_the_threads_of_torch_take_whole_batches_of_an_int8_model(monkeypatch):
    monkeypatch.setattr("tdsc.bundle.batching.ENCODER_TOKENS_IN_A_CPU_BATCH", 32)
    ensemble = load_bundle(ROOT / "tests/released/bundle-3-encoder").ensemble
    torch.set_num_threads(1)
    expected = ensemble.probabilities(TEXTS, SPANS)

    calls = []
    ensemble.members[0].register_forward_hook(
        lambda *_: calls.append((get_ident(), torch.get_num_threads()))
    )
    torch.set_num_threads(3)
    np.testing.assert_array_equal(ensemble.probabilities(TEXTS, SPANS), expected)
    assert len(calls) > 3
    assert all(thread != get_ident() and inner == 1 for thread, inner in calls)
    with ThreadPoolExecutor(1) as later:
        assert torch.get_num_threads() == later.submit(torch.get_num_threads).result() == 3
