import numpy as np
import pytest

from tdsc.bundle.save_and_load import load_bundle
from tdsc.evaluation.eval_set import EvalSet
from tdsc.evaluation.measures import calibration_error
from tdsc.training.calibration import best_temperature, tempered
from tests.in_process import train


def test_the_error_is_the_weighted_gap_between_confidence_and_accuracy():
    probabilities = np.array([[0.9, 0.1, 0]] * 2 + [[0.25, 0.25, 0.5]] * 2)
    assert calibration_error([0, 1, 2, 0], probabilities) == pytest.approx((0.4 + 0) / 2)


@pytest.mark.parametrize("temperature", [0.7, 1, 2])
def test_the_temperature_that_distorted_true_probabilities_is_found(temperature):
    rng = np.random.default_rng(0)
    true = rng.dirichlet([1, 1, 1], 4000)
    eval_set = EvalSet([], np.arange(len(true)), rng.multinomial(1, true).argmax(axis=1).tolist())
    by_member = tempered(true[None], 1 / temperature)
    assert best_temperature([(eval_set, by_member)]) == pytest.approx(temperature, rel=0.06)


def test_a_few_dev_examples_that_are_all_right_make_no_answer_surer():
    by_member = np.array([[[0.6, 0.2, 0.2]] * 13])
    assert best_temperature([(EvalSet([], np.arange(13), [0] * 13), by_member)]) == 1


def test_a_bundle_keeps_its_temperature(config_for, tmp_path, monkeypatch):
    monkeypatch.setattr("tdsc.training.calibration.ERRORS_NEEDED_TO_SHARPEN", 0)
    plain = train(config_for("blind-lstm"), tmp_path / "plain").ensemble
    temperature = train(
        config_for("blind-lstm", "training.calibrate=true"), tmp_path / "b"
    ).ensemble.temperature
    assert temperature != 1
    post = ["Bell lied"], [[(0, 4)]]
    np.testing.assert_allclose(
        load_bundle(tmp_path / "b").ensemble.probabilities(*post),
        tempered(plain.probabilities(*post), temperature),
        atol=1e-5,
    )
