"""Spares the tests work that none of them is about. Commands in a subprocess take no shortcut."""

import gc
import os
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest
import yaml

from tdsc import database, files
from tdsc.bundle import manifest
from tdsc.bundle.locate import SHIPPED_BUNDLES
from tdsc.bundle.manifest import verify_bundle
from tdsc.files import file_hashes, fingerprint, sha256
from tdsc.mentions.tagger import Tagger
from tdsc.scoring import mention_scorer
from tdsc.store.manifest import Digest

_SHIPPED = SHIPPED_BUNDLES["fast"].parent

_LOADED = {}
"""Models by the fingerprint of their files."""


def pytest_collection_finish():
    """Spare each later search for garbage the libraries and tests that were imported."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def no_waiting_for_the_disk():
    """Skip `fsync`. Only a power cut would show it, and each new store syncs 20 MB of models."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        yield


@pytest.fixture(scope="session", autouse=True)
def tiny_queries_on_one_thread():
    """Spare DuckDB waking other threads, which takes a fifth of the time of a query on few rows."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "MOST_THREADS", 1)
        yield


@pytest.fixture(scope="session", autouse=True)
def shipped_files_hashed_once():
    """Hash each shipped file once. A store's copy of one is compared with it, which is quicker."""
    digest_of, sha256_once = Digest.of, cache(sha256)
    folders = SHIPPED_BUNDLES["fast"], _SHIPPED / "recogniser"
    originals = [
        path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()
    ]
    known_by_size = {len(content): (content, digest_of(content)) for content in originals}

    def known_or_new_digest(content):
        original, digest = known_by_size.get(len(content), (None, None))
        return digest if content == original else digest_of(content)

    def sha256_of_file(path):
        if path.is_relative_to(_SHIPPED):
            return sha256_once(path)
        if path.stat().st_size in known_by_size:
            return known_or_new_digest(path.read_bytes()).sha256
        return sha256(path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Digest, "of", staticmethod(known_or_new_digest))
        for module in (files, manifest):
            patch.setattr(module, "sha256", sha256_of_file)
        yield


@pytest.fixture(scope="session", autouse=True)
def same_yaml_parsed_once():
    load_yaml = yaml.load
    load_yaml_once = cache(load_yaml)

    def load_yaml_text_once(stream, Loader):
        is_text = isinstance(stream, str | bytes)
        return deepcopy(load_yaml_once(stream, Loader)) if is_text else load_yaml(stream, Loader)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(yaml, "load", load_yaml_text_once)
        yield


@cache
def _shipped_fingerprints():
    return {verify_bundle(SHIPPED_BUNDLES[name]) for name in ("fast", "default")}


@pytest.fixture(autouse=True)
def shipped_models_loaded_once():
    """Share one loaded model among all stores whose copies of a shipped model are equal."""
    load_bundle, load_tagger = mention_scorer.load_bundle, Tagger.load

    def bundle_once(address):
        content = None if address.startswith("s3://") else verify_bundle(Path(address))
        if content not in _shipped_fingerprints():
            return load_bundle(address)
        if content not in _LOADED:
            _LOADED[content] = load_bundle(address)
        return _LOADED[content]

    def tagger_once(folder):
        content = fingerprint(file_hashes(folder))
        if content not in _LOADED:
            _LOADED[content] = load_tagger(folder)
        return _LOADED[content]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mention_scorer, "load_bundle", bundle_once)
        patch.setattr(Tagger, "load", staticmethod(tagger_once))
        yield
