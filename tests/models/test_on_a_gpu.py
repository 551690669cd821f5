"""Each model on CUDA. They skip without a GPU; `make gpu-check` runs them where there is one."""

import numpy as np
import pytest
import torch

from tdsc.corpora.formats import read_examples
from tdsc.models.registry import MODELS
from tdsc.training.member import MemberTraining
from tests.in_process import SAMPLE, train
from tests.miniatures import ROUNDED_ENCODERS

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

EXAMPLES = read_examples(SAMPLE / "targets.csv")
TEXTS, SPANS = [row.text for row in EXAMPLES], [row.spans for row in EXAMPLES]


def move_between_devices(training_data, folder):
    """Train an epoch on the GPU, one on the CPU and the rest on the GPU, each from a checkpoint."""
    for device in ["cuda", "cpu"][: len(training_data.stages) - 1]:
        MemberTraining(training_data, 0, folder, device).run_epoch()
    MemberTraining(training_data, 0, folder, "cuda").run()


@pytest.mark.parametrize("name", [*MODELS, "rgat-bert"])
def test_it_learns_on_a_gpu_and_scores_there_as_on_the_cpu(config_for, name, tmp_path):
    overrides = [f"training.epochs={40 if name in ROUNDED_ENCODERS else 12}"]
    overrides += [] if MODELS[name.removesuffix("-bert")].svm else ["data.dev_share=0"]
    config = config_for(name, "training.learning_rate=0.01", *overrides)
    ensemble = train(config, tmp_path / "bundle", move_between_devices).ensemble
    on_cpu = ensemble.probabilities(TEXTS, SPANS)
    labels = [row.label for row in EXAMPLES for _ in row.spans]
    assert (on_cpu.argmax(axis=1) == labels).mean() > 0.55

    on_gpu = ensemble.to("cuda").probabilities(TEXTS, SPANS)
    np.testing.assert_allclose(on_gpu, on_cpu, atol=0.1 if name in ROUNDED_ENCODERS else 1e-4)
    alone = [
        ensemble.probabilities([text], [spans]) for text, spans in zip(TEXTS, SPANS, strict=True)
    ]
    np.testing.assert_allclose(on_gpu, np.concatenate(alone), atol=1e-4)
