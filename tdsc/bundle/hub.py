"""Bundles on the Hugging Face Hub, named hf:ORG/NAME or hf:ORG/NAME@REVISION.

Only the files that the bundle's manifest lists are fetched, all of one commit.
"""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tdsc.bundle.layout import CARD, LEARNED, MANIFEST
from tdsc.errors import InputError
from tdsc.features.dependency_trees import Parser
from tdsc.records import HUB_PREFIX

_ADDRESS = re.compile(rf"{HUB_PREFIX}([\w.-]+/[\w.-]+)(?:@([\w./-]+))?", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}")
_DATA_FILE = re.compile(r"(?:members/)?\w[\w-]*\.(?:json|yaml|safetensors)", re.ASCII)
_OPTIONAL_FILES = (CARD, LEARNED)


def is_on_hub(name: object) -> bool:
    """Return whether a model's name is an address on the Hub, which starts with hf:."""
    return isinstance(name, str) and name.startswith(HUB_PREFIX)


def pin_to_commit(name: str) -> str:
    """Resolve a Hugging Face model's address to its current commit, as hf:ORG/NAME@COMMIT.

    A name that is not on the Hub, or that has a commit already, is returned as it is.
    """
    if not is_on_hub(name):
        return name
    repository, revision = _parse_address(name)
    if _COMMIT.fullmatch(revision or ""):
        return name
    from huggingface_hub import HfApi

    with _plain_errors(name):
        commit = HfApi().resolve_revision(repository, revision=revision).resolved
    address = f"{HUB_PREFIX}{repository}@{commit}"
    logging.getLogger(__name__).warning(
        "Using the current version of %s, which is %s", name, address
    )
    return address


def download(name: str) -> Path:
    """Download a bundle, and return its folder in the Hub's cache.

    A commit that is in the cache loads with no network.
    """
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    repository, commit = _parse_address(pin_to_commit(name))

    def fetch(file: str) -> Path:
        """Return the cached path of one of the bundle's files, downloading it if needed."""
        return Path(hf_hub_download(repository, file, revision=commit))

    with _plain_errors(name):
        folder = fetch(MANIFEST).parent
        for file in _listed_files(folder / MANIFEST, name):
            if file not in _OPTIONAL_FILES:
                fetch(file)
        for file in _OPTIONAL_FILES:
            with suppress(EntryNotFoundError):
                fetch(file)
    _require_a_packaged_parser(folder, name)
    return folder


def _parse_address(name: str) -> tuple[str, str | None]:
    """Return the repository of hf:ORG/NAME@REVISION, and its revision if it has one."""
    address = _ADDRESS.fullmatch(name)
    if not address:
        raise InputError(
            f"{name}: not an address on the Hugging Face Hub. "
            "Write hf:ORG/NAME or hf:ORG/NAME@REVISION."
        )
    return address[1], address[2]


def _listed_files(manifest: Path, name: str) -> list[str]:
    """Return the files that a downloaded bundle.json lists, or none if it cannot be read.

    Fail if one is not a JSON, YAML or safetensors file in a place where a bundle keeps those.
    """
    try:
        files = list(json.loads(manifest.read_bytes())["sha256"].keys())
    except (ValueError, KeyError, TypeError, AttributeError):
        return []  # verifying the bundle says what is wrong with it
    strays = [file for file in files if not _DATA_FILE.fullmatch(file)]
    if strays:
        raise InputError(
            f"{name}: it lists {strays[0]}, which is not part of a bundle. "
            "Upload the folder as `tdsc train` wrote it."
        )
    return files


def _require_a_packaged_parser(folder: Path, name: str) -> None:
    """Refuse a downloaded bundle whose parser is not an installed spaCy pipeline.

    spaCy would otherwise import any package of that name, or build a pipeline from any folder.
    """
    parser = Parser.of_bundle(folder)
    if not parser:
        return
    from spacy.util import get_installed_models

    if parser.pipeline not in get_installed_models():
        raise InputError(
            f"{name}: this model needs {parser.pipeline}, "
            "which is not an installed spaCy pipeline. "
            "If you trust that name, install it with `python -m spacy download NAME`."
        )


@contextmanager
def _plain_errors(name: str) -> Iterator[None]:
    """Turn the Hub library's errors inside the block into ones that say what to do."""
    from huggingface_hub import errors

    try:
        yield
    except errors.RevisionNotFoundError:
        raise InputError(f"{name}: no such revision. Give a commit, a tag or a branch.") from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise InputError(
            f"{name}: no such model on the Hub, or it is private or gated. "
            "Check the name, or set HF_TOKEN to a token that may read it."
        ) from None
    except errors.RemoteEntryNotFoundError as error:
        commit_and_file = error.response.url.path.partition("/resolve/")[2]
        file = commit_and_file.partition("/")[2]
        raise InputError(
            f"{name}: not a whole bundle, as it has no {file}. "
            "Give a model whose top folder is one that `tdsc train` wrote."
        ) from None
    except (errors.RevisionResolutionError, errors.LocalEntryNotFoundError, errors.HTTPError):
        raise InputError(
            f"{name}: this model cannot be downloaded from the Hugging Face Hub, "
            "and this machine has no copy of it. "
            "Check the network, HF_ENDPOINT and HF_TOKEN, and try again."
        ) from None
