import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file

from tdsc.features.windows import Window
from tdsc.models.member import Member
from tdsc.storage import storage_path
from tdsc.training.batching import shuffled_batches
from tdsc.training.checkpoint import Checkpoint, Epoch, best_epoch
from tdsc.training.examples import LabelledWindow
from tdsc.training.loss import class_weights
from tdsc.training.member import MemberTraining
from tests.in_process import SAMPLE, train, training_data_of, write_jsonl


@pytest.fixture(scope="module")
def training_data(tiny_config):
    return training_data_of(tiny_config)


def changed_by_an_epoch(training):
    """Run an epoch, and return the names of the member's parts whose weights it changed."""
    before = {name: value.clone() for name, value in training.member.state_dict().items()}
    training.run_epoch()
    after = training.member.state_dict()
    return {name.split(".")[0] for name in before if not before[name].equal(after[name])}


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        (
            "mttdsc",
            "auxiliary_gru auxiliary_head",
            "auxiliary_gru auxiliary_head main_gru main_head",
        ),
        ("naive-mtl", "reader auxiliary_head", "reader auxiliary_head head"),
        ("tdft", "reader auxiliary_head", "reader head"),
        ("tdgru", "reader head", "reader head"),
    ],
)
def test_what_learns_in_the_first_two_epochs(config_for, tmp_path, name, first, second):
    training = MemberTraining(training_data_of(config_for(name)), 0, storage_path(tmp_path))
    assert changed_by_an_epoch(training) == set(first.split())
    assert changed_by_an_epoch(training) == set(second.split())


def test_an_svm_sits_on_the_network_of_the_best_epoch(config_for, tmp_path_factory):
    weights = []
    for name in "tdgru", "tdgru-svm":
        training_data = training_data_of(
            config_for(name, "training.epochs=20", "training.learning_rate=0.02")
        )
        training = MemberTraining(training_data, 0, storage_path(tmp_path_factory.mktemp(name)))
        training.run()
        weights.append(training.checkpoint.best_weights())
    assert [epoch.stage for epoch in training.history] == ["targets"] * 20 + ["svm"]
    assert best_epoch(training.history[:-1]).number < 20
    assert weights[0]["reader.input_weight"].equal(weights[1]["network.reader.input_weight"])


def test_averaged_weights_are_the_mean_over_an_epochs_steps(config_for, tmp_path):
    training_data = training_data_of(config_for("tdgru", "training.average_weights=true"))
    training, steps = MemberTraining(training_data, 0, storage_path(tmp_path)), []
    head = training.member.head
    training.optimizer.register_step_post_hook(lambda *_: steps.append(head.bias.detach().clone()))
    training.run_epoch()
    assert len(steps) > 1
    kept = training.checkpoint.best_weights()["head.bias"]
    torch.testing.assert_close(kept, torch.stack(steps).mean(dim=0))
    assert head.bias.equal(steps[-1])


def test_a_share_of_the_starting_weights_is_blended_into_the_result(config_for, tmp_path):
    afresh = training_data_of(config_for("tdgru", "training.share_of_start=0.25"))
    start = MemberTraining(afresh, 1, storage_path(tmp_path)).member.weights_to_save()
    tuning = MemberTraining(replace(afresh, first_weights=[start]), 0, storage_path(tmp_path))
    tuning.run_epoch()
    before, after = start["head.weight"], tuning.member.head.weight.detach()
    assert not before.equal(after)
    kept = tuning.checkpoint.best_weights()["head.weight"]
    torch.testing.assert_close(kept, 0.25 * before + 0.75 * after)


def test_an_encoder_starts_as_published_and_has_its_own_rate(config_for, tiny_encoder, tmp_path):
    training_data = training_data_of(config_for("bert-spc", "training.encoder_learning_rate=1e-12"))
    training = MemberTraining(training_data, 0, storage_path(tmp_path))
    head = training.member.head.weight.detach().clone()
    training.run_epoch()
    published = load_file(tiny_encoder / "model.safetensors")
    torch.testing.assert_close(training.member.encoder.transformer.state_dict(), published)
    assert (training.member.head.weight - head).abs().max() > 1e-3


def test_balanced_classes_weigh_the_same_in_all():
    examples = [
        LabelledWindow(Window(np.ones(1), []), np.eye(3)[labels]) for labels in ([0, 0, 2], [0])
    ]
    assert class_weights(examples, balanced=True)[[0, 2]] == pytest.approx([2 / 3, 2])


def test_with_no_dev_split_the_last_epoch_is_kept(config_for, tmp_path):
    training = MemberTraining(
        training_data_of(config_for("tdgru", "data.dev_share=0")), 0, storage_path(tmp_path)
    )
    training.run()
    assert sum(len(example.shares) for example in training.training_data.targets) >= 132
    torch.testing.assert_close(training.checkpoint.best_weights(), training.member.state_dict())


@pytest.mark.parametrize(
    ("settings", "epochs_before"),
    [
        (["mttdsc"], 1),
        (["mttdsc"], 3),
        (["tdgru-svm"], 3),
        (["tdgru-svm"], 4),
        (["rgat", "training.optimizer=adamax", "training.average_weights=true"], 2),
        (["bert-spc"], 1),
    ],
)
def test_a_resumed_member_equals_an_unbroken_one(
    config_for, tmp_path_factory, settings, epochs_before
):
    training_data = training_data_of(config_for(*settings))
    whole = MemberTraining(training_data, 1, storage_path(tmp_path_factory.mktemp("whole")))
    whole.run()
    folder = tmp_path_factory.mktemp("broken")
    first = MemberTraining(training_data, 1, storage_path(folder))
    for _ in range(epochs_before):
        first.run_epoch()
    resumed = MemberTraining(training_data, 1, storage_path(folder))
    assert len(resumed.history) == epochs_before
    resumed.run()
    assert resumed.history == whole.history
    torch.testing.assert_close(
        resumed.member.state_dict(), whole.member.state_dict(), rtol=0, atol=0
    )


def test_each_member_has_its_own_seed(training_data, tmp_path):
    one, other = (
        MemberTraining(training_data, member, storage_path(tmp_path)).member for member in (0, 1)
    )
    assert not one.main_head.weight.equal(other.main_head.weight)


def test_the_checkpoint_keeps_the_first_epoch_with_the_best_dev_score(tmp_path):
    network = Member()
    network.bias = torch.nn.Parameter(torch.zeros(1))
    checkpoint, history = Checkpoint(storage_path(tmp_path), 0), []
    for number, dev_score in enumerate([None, 0.5, 0.7, 0.7, 0.6]):
        torch.nn.init.constant_(network.bias, number)
        history.append(Epoch(number, "targets" if number else "passages", 1.0, dev_score))
        checkpoint.save(network, torch.optim.Adam(network.parameters()), history, network)
    assert checkpoint.best_weights()["bias"].item() == 2
    assert checkpoint.history() == history


@given(st.lists(st.integers(1, 9), max_size=80), st.integers(1, 4))
def test_an_epoch_meets_each_example_once(lengths, size):
    examples = [
        LabelledWindow(Window(np.ones(length), []), [i]) for i, length in enumerate(lengths)
    ]
    batches = shuffled_batches(examples, size, np.random.default_rng(0))
    assert sorted(example.shares[0] for batch in batches for example in batch) == [
        *range(len(lengths))
    ]
    assert all(0 < len(batch) <= size for batch in batches)


@pytest.mark.parametrize("average", ["false", "true"])
def test_a_run_that_is_stopped_within_an_epoch_resumes_at_its_step(
    config_for, tmp_path, monkeypatch, average
):
    small = "training.batch_size=16", "training.epochs=2", f"training.average_weights={average}"
    training_data = training_data_of(config_for("mttdsc", *small))
    unbroken = MemberTraining(training_data, 0, storage_path(tmp_path / "unbroken"))
    unbroken.run()
    monkeypatch.setattr("tdsc.training.member.SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr("tdsc.training.member.SECONDS_BETWEEN_REPORTS", 0)
    save = Checkpoint.save_midway

    def save_and_stop(checkpoint, network, optimizer, history, midway):
        save(checkpoint, network, optimizer, history, midway)
        if (len(history), len(midway.losses)) == (2, 3):
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save_midway", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        MemberTraining(training_data, 0, storage_path(tmp_path)).run()
    resumed = MemberTraining(training_data, 0, storage_path(tmp_path))
    assert json.loads(resumed.checkpoint.progress.read())[:2] == [2, 3]
    assert len(resumed.midway.losses) == 3
    resumed.run()
    assert resumed.history == unbroken.history
    torch.testing.assert_close(
        resumed.member.state_dict(), unbroken.member.state_dict(), rtol=0, atol=0
    )


def test_a_file_of_two_labels_teaches_nothing_about_the_third(config_for, tmp_path):
    rows = [
        {"text": f"Bell is {label}", "target": "Bell", "label": label}
        for label in ("negative", "positive")
    ]
    two = write_jsonl(tmp_path / "two.jsonl", rows)
    for files, teaches_neutral in ([two], True), ([two, SAMPLE / "targets.csv"], False):
        listed = f"data.train=[{', '.join(map(str, files))}]"
        training_data = training_data_of(config_for("tdgru", listed, "data.dev_share=0"))
        training = MemberTraining(training_data, 0, storage_path(tmp_path))
        training.loss(training_data.targets[:2], []).backward()
        assert bool(training.member.head.bias.grad[1]) == teaches_neutral


def test_an_offset_takes_up_the_leaning_of_a_files_labellers(config_for, tmp_path):
    """The same neutral posts are in two files, and the larger file calls them all positive."""
    texts = [f"Bell visits the {place} today" for place in ("port", "school", "mill", "farm")]
    for name, label, copies in ("strict", "neutral", 5), ("kind", "positive", 15):
        rows = [{"text": text, "target": "Bell", "label": label} for text in texts * copies]
        write_jsonl(tmp_path / f"{name}.jsonl", rows)
    files = f"data.train=[{SAMPLE}/targets.csv, {tmp_path}/strict.jsonl, {tmp_path}/kind.jsonl]"
    positive = []
    for offset_files in "[]", f"{tmp_path}/kind.jsonl":
        overrides = ["data.dev_share=0", "training.learning_rate=0.02", "training.epochs=15"]
        config = config_for("blind-lstm", files, f"data.offset_files={offset_files}", *overrides)
        ensemble = train(config, tmp_path / str(len(positive))).ensemble
        positive.append(ensemble.probabilities(texts, [[(0, 4)]] * 4)[:, 2].mean())
    without_offset, with_offset = positive
    assert with_offset < without_offset / 2
