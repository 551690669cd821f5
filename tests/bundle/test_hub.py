import json
import shutil

import pytest
from huggingface_hub import constants, hf_api

import tdsc
from tdsc.bundle.manifest import verify_bundle, write_manifest
from tdsc.bundle.save_and_load import load_bundle
from tdsc.cli.running import run
from tdsc.config import TrainConfig, load_config
from tdsc.errors import InputError
from tests import miniatures
from tests.hub_server import hub_server
from tests.in_process import ROOT, SAMPLE, rescore, score, train

POSTS = SAMPLE / "posts.jsonl"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serve a mock Hub. The library has read its environment already, so patch its constants."""
    with hub_server() as hub:
        for name, value in {
            "ENDPOINT": hub.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hf_api.api, "endpoint", hub.url)
        yield hub


@pytest.fixture
def edited(tiny_bundle, tmp_path):
    """Give a function that makes a sound copy of a bundle, with text added to some files."""

    def edited(files, source=tiny_bundle):
        copy = shutil.copytree(source, tmp_path / "edited")
        for name, text in files.items():
            with (copy / name).open("a") as file:
                file.write(text)
        (copy / "bundle.json").unlink()
        write_manifest(copy, ["en"])
        return copy

    return edited


def test_a_revision_is_pinned_and_then_needs_no_hub(hub, tiny_bundle, edited, caplog):
    first = hub.upload("lab/harbor", tiny_bundle, "v1")
    later = edited({"metrics.json": "\n"})
    second = hub.upload("lab/harbor", later)
    assert load_bundle("hf:lab/harbor").fingerprint == verify_bundle(later)
    assert f"version of hf:lab/harbor, which is hf:lab/harbor@{second}" in caplog.text
    assert load_bundle("hf:lab/harbor").name == "harbor"
    assert load_bundle("hf:lab/harbor@v1").fingerprint == verify_bundle(tiny_bundle)
    hub.asked.clear()
    given = ["Bell lied"], [["Bell"]]
    expected = tdsc.load(tiny_bundle).predict(*given)
    assert tdsc.load(f"hf:lab/harbor@{first}").predict(*given) == expected
    assert hub.asked == []


def test_a_store_keeps_the_commit_that_it_began_with(hub, tiny_bundle, edited, tmp_path, capsys):
    first = hub.upload("lab/harbor", tiny_bundle)
    (tmp_path / "night.yaml").write_text("model: hf:lab/harbor")
    night = ["score", POSTS, "--output", tmp_path / "store", "--config", tmp_path / "night.yaml"]
    assert run([*map(str, night), "--report", str(tmp_path / "a.html"), "--json"]).status == 0
    identity = {"model_name": "bundle", "model_fingerprint": verify_bundle(tiny_bundle)}
    assert identity.items() <= json.loads(capsys.readouterr().out).items()
    recorded = json.loads((tmp_path / "store" / "store.json").read_text())
    assert (identity | {"model": f"hf:lab/harbor@{first}"}).items() <= recorded.items()
    assert identity["model_fingerprint"] in (tmp_path / "a.html").read_text()

    second = hub.upload("lab/harbor", edited({"metrics.json": "\n"}))
    shutil.rmtree(tmp_path / "cache")
    hub.asked.clear()
    assert (run(list(map(str, night))).status, hub.asked) == (0, [])
    with pytest.raises(InputError, match=f"another model.*--model hf:lab/harbor@{first}"):
        score([POSTS], tmp_path / "store", model="hf:lab/harbor@main")
    rescore(tmp_path / "store", tmp_path / "new", model="hf:lab/harbor")
    assert json.loads((tmp_path / "new" / "store.json").read_text())["model"].endswith(second)


def test_a_bundle_records_the_commit_that_it_was_fine_tuned_from(hub, tiny_bundle, tmp_path):
    commit = hub.upload("lab/harbor", tiny_bundle)
    overrides = ["training.start_from=hf:lab/harbor", "training.epochs=1"]
    overrides += [f"data.passages={SAMPLE / 'passages.csv'}"]
    train(load_config(TrainConfig, ROOT / "configs" / "fine-tune.yaml", overrides), tmp_path / "b")
    assert load_bundle(tmp_path / "b").config.training.start_from == f"hf:lab/harbor@{commit}"
    assert "\nbase_model: lab/harbor\n" in (tmp_path / "b" / "README.md").read_text()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("hf:harbor", "not an address"),
        ("hf:lab/gone", "no such model on the Hub"),
        ("hf:lab/harbor@v9", "no such revision"),
        ("hf:lab/harbor@" + "0" * 40, "no such revision"),
        ("hf:lab/other", "not a whole bundle, as it has no bundle.json"),
        ("hf:lab/cut", "the bundle is damaged: config.yaml has changed"),
    ],
)
def test_a_wrong_address_is_named(hub, tiny_bundle, tmp_path, name, cause):
    hub.upload("lab/harbor", tiny_bundle)
    hub.upload("lab/other", SAMPLE)
    cut = shutil.copytree(tiny_bundle, tmp_path / "cut")
    hub.upload("lab/cut", cut)
    (cut / "config.yaml").write_text("data:")
    status, message = run(["predict", "Bell lied", "--model", name])[:2]
    assert (status, message[: len(f"{name}: {cause}")]) == (2, f"{name}: {cause}")


def test_a_hub_that_refuses_is_named(hub):
    hub.is_down = True
    with pytest.raises(InputError, match="cannot be downloaded from the Hugging Face Hub"):
        load_bundle("hf:lab/harbor")


def test_only_the_listed_files_are_fetched_and_no_pickle_may_be_listed(hub, tiny_bundle, edited):
    copy = edited({"weights.pkl": "a pickle"})
    hub.upload("lab/harbor", copy)
    with pytest.raises(InputError, match=r"lists weights\.pkl, which is not part of a bundle"):
        load_bundle("hf:lab/harbor")
    shutil.copy(tiny_bundle / "bundle.json", copy)
    hub.upload("lab/harbor", copy)
    assert load_bundle("hf:lab/harbor").fingerprint == verify_bundle(tiny_bundle)
    assert not any("weights.pkl" in path for path in hub.asked)


@pytest.mark.parametrize("line", ["recogniser: hf:lab/names", "extends: ../other.yaml"])
def test_its_config_can_bring_in_nothing_else(hub, edited, line):
    hub.upload("lab/harbor", edited({"config.yaml": line}))
    with pytest.raises(InputError, match=f"unknown key {line.partition(':')[0]}"):
        load_bundle("hf:lab/harbor")
    assert all("lab/harbor" in path for path in hub.asked)


def test_its_parser_can_be_no_folder_and_no_other_package(hub, edited, tiny_parser):
    copy = edited({})
    hub.upload("lab/harbor", copy)
    for pipeline in (str(tiny_parser), "pytest"):
        parser = {"pipeline": pipeline, "version": "0", "tags": [], "relations": []}
        (copy / "parser.json").write_text(json.dumps(parser))
        (copy / "bundle.json").unlink()
        write_manifest(copy, ["en"])
        hub.upload("lab/harbor", copy)
        with pytest.raises(InputError, match="which is not an installed spaCy pipeline"):
            load_bundle("hf:lab/harbor")


def test_its_encoder_is_built_from_its_own_files_whatever_they_name(hub, trained, edited):
    original, folder = trained("blind-encoder")
    copy = edited({}, folder)
    encoder = json.loads((copy / "encoder.json").read_text())
    encoder["architecture"] |= {
        "auto_map": {"AutoModel": "lab/code--modeling.Model"},
        "attn_implementation": "lab/kernel",
        "_attn_implementation_internal": "lab/kernel",
    }
    (copy / "encoder.json").write_text(json.dumps(encoder))
    config = (copy / "config.yaml").read_text()
    (copy / "config.yaml").write_text(config.replace(original.config.model.encoder, "lab/encoder"))
    (copy / "bundle.json").unlink()
    write_manifest(copy, ["en"])
    hub.upload("lab/harbor", copy)
    post = ["Bell lied"], [[(0, 4)]]
    found = load_bundle("hf:lab/harbor").ensemble.probabilities(*post)
    assert found == pytest.approx(original.ensemble.probabilities(*post), abs=1e-5)
    assert all("lab/harbor" in path for path in hub.asked)


def test_an_encoder_is_fetched_once_at_the_commit_that_training_used(
    hub, config_for, tiny_encoder, tmp_path, caplog
):
    commit = hub.upload("lab/encoder", tiny_encoder)
    trained = train(config_for("adapted-encoder", "model.encoder=lab/encoder"), tmp_path / "b")
    assert trained.config.model.revision == commit
    (tmp_path / "later").mkdir()
    hub.upload("lab/encoder", miniatures.save_roberta(tmp_path / "later"))
    shutil.rmtree(tmp_path / "cache")

    hub.is_down = True
    with pytest.raises(InputError, match=f"hf download lab/encoder .* --revision {commit}"):
        score([POSTS], tmp_path / "store", model=str(tmp_path / "b"))
    hub.is_down = False
    score([POSTS], tmp_path / "store", model=str(tmp_path / "b"))
    assert "Downloading the encoder lab/encoder" in caplog.text
    assert commit in (tmp_path / "store/models/bundle/config.yaml").read_text()

    hub.asked.clear()
    assert load_bundle(tmp_path / "store/models/bundle").fingerprint == trained.fingerprint
    assert hub.asked == []


def test_a_bundle_is_shared_without_the_hashes_of_its_texts(hub, tiny_bundle, tmp_path):
    leave_out = shutil.ignore_patterns("learned.safetensors")
    hub.upload("lab/harbor", shutil.copytree(tiny_bundle, tmp_path / "shared", ignore=leave_out))
    shared, original = load_bundle("hf:lab/harbor"), load_bundle(tiny_bundle)
    assert (shared.learned, shared.fingerprint) == (None, original.fingerprint)
    assert len(original.learned)
    assert score([POSTS], tmp_path / "store", model="hf:lab/harbor").posts_scored == 48
