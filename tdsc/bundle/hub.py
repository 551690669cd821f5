"""Bundles on the Hugging Face Hub, named hf:ORG/NAME or hf:ORG/NAME@REVISION.

Only the files that the bundle's manifest lists are fetched, all of one commit.
"""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from tdsc.errors import InputError
from tdsc.features.syntax import Parser
from tdsc.records import HUB_PREFIX

_ADDRESS = re.compile(rf"{HUB_PREFIX}([\w.-]+/[\w.-]+)(?:@([\w./-]+))?", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}")
_DATA_FILE = re.compile(r"(?:members/)?\w[\w-]*\.(?:json|yaml|safetensors)", re.ASCII)


def is_on_hub(name: object) -> bool:
    return isinstance(name, str) and name.startswith(HUB_PREFIX)


def pinned(name: str) -> str:
    """An address on the Hub with the commit that it stands for now. Any other name is kept."""
    if not is_on_hub(name):
        return name
    repository, revision = _parts(name)
    if _COMMIT.fullmatch(revision or ""):
        return name
    from huggingface_hub import HfApi

    with _plain_errors(name):
        commit = HfApi().resolve_revision(repository, revision=revision).resolved
    address = f"{HUB_PREFIX}{repository}@{commit}"
    logging.getLogger(__name__).warning("%s is now %s", name, address)
    return address


def download(name: str, manifest: str, optional: Sequence[str]) -> Path:
    """The bundle's folder in the Hub's cache, from which a commit loads with no network."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    repository, commit = _parts(pinned(name))

    def fetch(file: str) -> Path:
        return Path(hf_hub_download(repository, file, revision=commit))

    with _plain_errors(name):
        folder = fetch(manifest).parent
        for file in _listed_files(folder / manifest, name):
            if file not in optional:
                fetch(file)
        for file in optional:
            with suppress(EntryNotFoundError):
                fetch(file)
    _require_a_packaged_parser(folder, name)
    return folder


def _parts(name: str) -> tuple[str, str | None]:
    if not (address := _ADDRESS.fullmatch(name)):
        raise InputError(f"{name}: not an address. Write hf:ORG/NAME or hf:ORG/NAME@REVISION.")
    return address[1], address[2]


def _listed_files(manifest: Path, name: str) -> list[str]:
    try:
        files = list(json.loads(manifest.read_bytes())["sha256"].keys())
    except (ValueError, KeyError, TypeError, AttributeError):
        return []  # verifying the bundle says what is wrong with it
    if strays := [file for file in files if not _DATA_FILE.fullmatch(file)]:
        raise InputError(
            f"{name}: it lists {strays[0]}, which is no part of a bundle. "
            "Upload the folder as `tdsc train` wrote it."
        )
    return files


def _require_a_packaged_parser(folder: Path, name: str) -> None:
    """spaCy would import any package of that name, or build a pipeline from any folder."""
    if not (parser := Parser.of_bundle(folder)):
        return
    from spacy.util import get_installed_models

    if parser.pipeline not in get_installed_models():
        raise InputError(
            f"{name}: it needs {parser.pipeline}, which is no installed spaCy pipeline. "
            "If you trust that name, install it with `python -m spacy download NAME`."
        )


@contextmanager
def _plain_errors(name: str) -> Iterator[None]:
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
        file = error.response.url.path.partition("/resolve/")[2].partition("/")[2]
        raise InputError(
            f"{name}: not a whole bundle, as it has no {file}. "
            "Give a model whose top folder is one that `tdsc train` wrote."
        ) from None
    except (errors.RevisionResolutionError, errors.LocalEntryNotFoundError, errors.HTTPError):
        raise InputError(
            f"{name}: the Hub does not give it, and it is not in the cache. "
            "Check the network, HF_ENDPOINT and HF_TOKEN, and try again."
        ) from None
