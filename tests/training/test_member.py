import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tdsc.features.featuriser import Window
from tdsc.training.checkpoint import Checkpoint, Epoch
from tdsc.training.lessons import Lesson, shuffled_batches
from tdsc.training.member import MemberTraining
from tdsc.training.run import prepare_course
from tdsc.training.splits import load_splits


@pytest.fixture(scope="module")
def course(tiny_config):
    return prepare_course(tiny_config, load_splits(tiny_config.data))


def changed_by_an_epoch(training):
    before = {name: value.clone() for name, value in training.network.state_dict().items()}
    training.run_epoch()
    after = training.network.state_dict()
    return {name.split(".")[0] for name in before if not before[name].equal(after[name])}


def test_passages_alone_come_first_and_then_both_tasks(course, tmp_path):
    training = MemberTraining(course, 0, tmp_path)
    auxiliary = {"auxiliary_gru", "auxiliary_head"}
    assert changed_by_an_epoch(training) == auxiliary
    assert changed_by_an_epoch(training) == auxiliary | {"main_gru", "main_head"}


@pytest.mark.parametrize("epochs_before", [1, 3])
def test_a_resumed_member_equals_an_unbroken_one(course, tmp_path_factory, epochs_before):
    whole = MemberTraining(course, 1, tmp_path_factory.mktemp("whole"))
    whole.run()
    folder = tmp_path_factory.mktemp("broken")
    first = MemberTraining(course, 1, folder)
    for _ in range(epochs_before):
        first.run_epoch()
    resumed = MemberTraining(course, 1, folder)
    assert len(resumed.history) == epochs_before
    resumed.run()
    assert resumed.history == whole.history
    torch.testing.assert_close(
        resumed.network.state_dict(), whole.network.state_dict(), rtol=0, atol=0
    )


def test_each_member_has_its_own_seed(course, tmp_path):
    one, other = (MemberTraining(course, member, tmp_path).network for member in (0, 1))
    assert not one.main_head.weight.equal(other.main_head.weight)


def test_the_checkpoint_keeps_the_first_epoch_with_the_best_dev_score(tmp_path):
    network = torch.nn.Linear(1, 1)
    checkpoint, history = Checkpoint(tmp_path, 0), []
    for number, dev_score in enumerate([None, 0.5, 0.7, 0.7, 0.6]):
        torch.nn.init.constant_(network.bias, number)
        history.append(Epoch(number, 1.0, dev_score))
        checkpoint.save(network, torch.optim.Adam(network.parameters()), history)
    assert checkpoint.best_weights()["bias"].item() == 2
    assert checkpoint.history() == history


@given(st.lists(st.integers(1, 9), max_size=80), st.integers(1, 4))
def test_an_epoch_meets_each_lesson_once(lengths, size):
    lessons = [Lesson(Window(np.ones(length), []), [i]) for i, length in enumerate(lengths)]
    batches = shuffled_batches(lessons, size, np.random.default_rng(0))
    assert sorted(lesson.labels[0] for batch in batches for lesson in batch) == [
        *range(len(lengths))
    ]
    assert all(0 < len(batch) <= size for batch in batches)
