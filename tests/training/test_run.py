import pytest

from tdsc.bundle.manifest import verify_bundle
from tdsc.errors import InputError
from tdsc.training.checkpoint import Checkpoint
from tdsc.training.member import MemberTraining
from tests.in_process import train, train_members


def interrupt(config, output):
    """Train the config's first member alone, and then stop the run as Ctrl-C would."""

    def train_one_member(training_data, folder):
        MemberTraining(training_data, 0, folder).run()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(config, output, train_one_member)
    assert not output.exists()


def epochs_found(config, output):
    """Train the config, and return how many epochs each of two members had saved before."""
    found = []

    def look_and_train(training_data, folder):
        found.extend(len(Checkpoint(folder, member).history()) for member in (0, 1))
        train_members(training_data, folder)

    train(config, output, look_and_train)
    return found


def test_an_interrupted_run_resumes_to_the_same_bundle(tiny_config, tiny_bundle, tmp_path):
    interrupt(tiny_config, tmp_path / "bundle")
    assert epochs_found(tiny_config, tmp_path / "bundle") == [4, 0]
    assert verify_bundle(tmp_path / "bundle") == verify_bundle(tiny_bundle)
    assert [path.name for path in tmp_path.iterdir()] == ["bundle"]


def test_another_config_starts_afresh(tiny_config, tmp_path):
    interrupt(tiny_config, tmp_path / "bundle")
    training = tiny_config.training.model_copy(update={"seed": 7})
    changed = tiny_config.model_copy(update={"training": training})
    assert epochs_found(changed, tmp_path / "bundle") == [0, 0]


def test_a_bundle_is_never_overwritten(tiny_config, tiny_bundle):
    with pytest.raises(InputError, match="exists already"):
        train(tiny_config, tiny_bundle)
