"""Workers on a real Ray that has two GPUs by declaration alone."""

from contextlib import ExitStack

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tdsc.cli.commands.train import train
from tdsc.config.scoring import EngineConfig
from tdsc.errors import InputError
from tests.in_process import ROOT, SAMPLE, score

DEMO = str(ROOT / "configs" / "demo.yaml")


@given(hundredths=st.integers(1, 100), cards=st.integers(1, 16))
def test_shares_add_up_to_as_many_workers_as_the_cards_hold(hundredths, cards):
    from tdsc.engines.on_ray.devices import rounded_gpu_share

    share = rounded_gpu_share(hundredths / 100)
    assert share >= hundredths / 100
    assert int(cards / share + 1e-6) == cards * (100 // hundredths)


@pytest.fixture
def declare_gpus(monkeypatch):
    """Return a function that starts a Ray with two pretend GPUs and that TDSC_DECLARED_GPUS."""
    from tdsc.engines.on_ray.cluster import ray_cluster

    if torch.cuda.is_available():
        pytest.skip("needs a machine without a GPU")
    with ExitStack() as stack:

        def declare_gpus(setting):
            monkeypatch.delenv("RAY_ADDRESS", raising=False)
            monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"GPU": 2}')
            monkeypatch.setenv("TDSC_DECLARED_GPUS", setting)
            monkeypatch.setenv("RAY_AUTH_TOKEN", "0" * 64)  # a process keeps its first token
            stack.enter_context(ray_cluster())

        yield declare_gpus


def score_on_gpus(store, **bounds):
    from tdsc.engines.on_ray.score import RayEngine

    with ExitStack() as stack:
        engine = RayEngine(EngineConfig(**bounds), stack)
        return score([SAMPLE / "posts.jsonl"], store, using=engine)


@pytest.mark.slow
def test_a_worker_with_a_gpu_and_no_cuda_says_so(declare_gpus, tmp_path):
    declare_gpus("")
    with pytest.raises(InputError, match="was given a GPU, but its torch"):
        score_on_gpus(tmp_path / "store", gpu_workers=1)
    with pytest.raises(InputError, match="was given a GPU, but its torch"):
        train(DEMO, str(tmp_path / "b"), ["training.members=1", "resources.gpus_per_member=1"])


@pytest.mark.slow
def test_shares_that_fit_only_in_sum_are_not_waited_for(declare_gpus, tmp_path, capsys):
    declare_gpus("1")
    with pytest.raises(InputError, match=r"never meet a request for 3 workers with 0\.6 GPU"):
        score_on_gpus(tmp_path / "store", gpu_workers=3, min_gpu_workers=3, gpus_per_worker=0.6)
    train(DEMO, str(tmp_path / "b"), ["training.epochs=1", "resources.gpus_per_member=0.6"])
    lines = [line for line in capsys.readouterr().err.splitlines() if "trains in" in line]
    assert (len(lines), len({line.partition("trains in")[2] for line in lines})) == (3, 2)
