from functools import partial

import pytest
import torch

from tdsc.bundle.save_and_load import load_bundle
from tdsc.cli.commands.train import print_metrics
from tdsc.config.grid import grid_of
from tdsc.errors import InputError
from tdsc.storage import storage_path
from tdsc.training.distillation import label_here
from tdsc.training.trial_inputs import prepare_trial_inputs
from tests.in_process import SAMPLE, train

RATES = "grid={training.learning_rate: [1e-7, 0.02, 2e-2]}"


def test_the_best_trial_on_dev_is_the_bundle_that_it_would_be_alone(config_for, tmp_path, capsys):
    # Enough training and dev rows for the higher rate to win, whatever word vectors ship.
    tdgru = partial(config_for, "tdgru", "training.epochs=12", "data.dev_share=0.3")
    best = train(tdgru(RATES), tmp_path / "grid")
    alone = [
        train(tdgru(f"training.learning_rate={rate}"), tmp_path / rate) for rate in ("1e-7", "0.02")
    ]
    scores = [bundle.metrics["members"][0]["dev_macro_f1"] for bundle in alone]
    assert scores[0] < scores[1]
    assert load_bundle(tmp_path / "grid").metrics["grid"] == [
        {"settings": {"training.learning_rate": rate}, "dev_macro_f1": score, "chosen": rate > 0.01}
        for rate, score in zip((1e-7, 0.02), scores, strict=True)
    ]
    for name in ("members/0.safetensors", "config.yaml"):
        assert (tmp_path / "grid" / name).read_bytes() == (tmp_path / "0.02" / name).read_bytes()
    assert f"| `0.02` | {scores[1]:.3f} | yes |" in (tmp_path / "grid" / "README.md").read_text()
    print_metrics(best.metrics)
    assert ["0.02", f"{scores[1]:.3f}", "chosen"] in map(
        str.split, capsys.readouterr().out.split("\n")
    )


def test_keys_may_be_dotted_or_nested_and_every_combination_is_a_trial(config_for):
    config = config_for("tdgru", "grid.training.epochs=[1,2]", "grid.model.hidden_size=[4,6]")
    trials = [trial for _, trial in grid_of(config)]
    found = [(trial.training.epochs, trial.model.hidden_size, trial.model.name) for trial in trials]
    assert found == [(1, 4, "tdgru"), (1, 6, "tdgru"), (2, 4, "tdgru"), (2, 6, "tdgru")]


def test_each_trial_of_bert_pt_is_post_trained_at_its_own_rate(config_for, tmp_path):
    def encoder_weights(override):
        config = config_for("bert-pt", "model.post_training_epochs=1", override)
        configs = [trial for _, trial in grid_of(config)]
        trials = prepare_trial_inputs(configs, storage_path(tmp_path), label_here)
        return [trial.training_data.encoder_weights for trial in trials]

    _, second = encoder_weights("grid={training.encoder_learning_rate: [1e-7, 0.01]}")
    [alone] = encoder_weights("training.encoder_learning_rate=0.01")
    torch.testing.assert_close(second, alone)


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        (["grid={training.epoch: [1, 2]}"], "unknown key training.epoch"),
        (["grid={training.epochs: [1, 0]}"], "training.epochs is 0"),
        (["grid={training.epochs: 2}"], "Give a list"),
        ([f"grid={{data.dev: [{SAMPLE}/targets.csv]}}"], "data.dev must be the same"),
        ([f"grid={{training.seed: {list(range(65))}}}"], "65 combinations"),
        ([RATES, "data.dev_share=0"], "dev data"),
    ],
)
def test_a_wrong_grid_is_refused_before_any_training(config_for, tmp_path, overrides, cause):
    with pytest.raises(InputError, match=cause):
        train(config_for("tdgru", *overrides), tmp_path / "b", train_members=None)
