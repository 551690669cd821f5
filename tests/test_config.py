from typing import get_args

import pytest

from tdsc.config import ScoreConfig, TrainConfig, load_config
from tdsc.config.section import Section
from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.models.registry import MODELS
from tests.in_process import ROOT

DEMO = ROOT / "configs" / "demo.yaml"


def test_overrides_replace_values_and_leave_the_rest():
    overrides = ["training.epochs=3", "model.include_target=false", "training.learning_rate=1e-4"]
    config = load_config(TrainConfig, DEMO, overrides)
    assert (config.training.epochs, config.training.learning_rate) == (3, 0.0001)
    assert config.model.include_target is False
    assert config.data == load_config(TrainConfig, DEMO).data


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("training.epoch=3", r"unknown key training.epoch \(use one of: .*epochs"),
        ("optimiser=sgd", "demo.yaml with optimiser=sgd: unknown key optimiser"),
        ("training.epochs=0", "training.epochs is 0"),
        ("training.learning_rate=.nan", "training.learning_rate is nan"),
        ("model.name=bert", "model.name is 'bert'"),
        ("model.layers=3", r"unknown key model.layers \(use one of: name, hidden_size, include"),
        ("model={name: rgat, layers: 9}", "model.layers is 9"),
        ("model={name: rgat, heads: 3}", "hidden_size must be a multiple of model.heads"),
        ("model={name: tdparse, encoder: x}", "unknown key model.encoder"),
        ("teacher.model=default", r"unknown key teacher.model \(use one of: bundle"),
        ("model=rgat", "model is 'rgat'"),
        ("training.epochs", "not an override"),
        ("training.epochs.many=3", "epochs is a value, not a section"),
    ],
)
def test_a_wrong_override_is_named(override, message):
    with pytest.raises(InputError, match=message):
        load_config(TrainConfig, DEMO, [override])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"data: [", "not valid YAML"),
        (b"extends: c.yaml", "extends itself"),
        (b"- a list", "not a config"),
        (b"", "the key data is missing"),
        (b"data: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, content, message):
    (tmp_path / "c.yaml").write_bytes(content)
    with pytest.raises(InputError, match=f"c.yaml.*{message}"):
        load_config(TrainConfig, tmp_path / "c.yaml")


def test_an_empty_scoring_config_is_the_default(tmp_path):
    (tmp_path / "c.yaml").touch()
    assert load_config(ScoreConfig, tmp_path / "c.yaml") == ScoreConfig(model="default")


def test_a_config_extends_others_key_by_key_and_later_ones_win(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/a.yaml").write_text(
        "{data: {train: [a, b]}, training: {seed: 1, epochs: 1}}"
    )
    (tmp_path / "parts/b.yaml").write_text("{extends: a.yaml, training: {seed: 2, members: 2}}")
    (tmp_path / "c.yaml").write_text("{extends: [parts/a.yaml, parts/b.yaml], data: {train: c}}")
    config = load_config(TrainConfig, tmp_path / "c.yaml", ["training.members=3"])
    assert config.data.train == ["c"]
    assert (config.training.epochs, config.training.seed, config.training.members) == (1, 2, 3)


def test_a_models_name_may_be_in_any_case():
    assert load_config(TrainConfig, DEMO, ["model.name=GAT-Ratt"]).model.name == "gat-ratt"


def test_a_config_can_name_exactly_the_models_that_exist():
    with pytest.raises(InputError) as refusal:
        load_config(TrainConfig, DEMO, ["model.name=none"])
    assert set(str(refusal.value).partition("one of: ")[2][:-2].split(", ")) == set(MODELS)


def sections_in(annotation):
    """Yield the config classes in a type, and those in their fields, at any depth."""
    inner = get_args(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
        inner = [field.annotation for field in annotation.model_fields.values()]
    for part in inner:
        yield from sections_in(part)


def test_every_key_has_a_description_for_the_reference_pages():
    descriptions = {
        f"{section.__name__}.{key}": field.description or ""
        for section in sections_in(TrainConfig | ScoreConfig | Watchlist)
        for key, field in section.model_fields.items()
    }
    assert {"TeacherConfig.posts", "GraphConfig.heads", "Target.aliases"} <= descriptions.keys()
    assert [key for key, text in descriptions.items() if not text.endswith(".")] == []
