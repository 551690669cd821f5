"""Refuses a cluster whose software differs from this job's, before any node is asked for."""

import hashlib
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata, util
from pathlib import Path

import ray
from packaging.requirements import Requirement
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy as OnNode

from tdsc.errors import InputError
from tdsc.storage import working_copy

LIBRARIES = ("duckdb", "numpy", "pyarrow", "pydantic", "tokenizers", "torch", "transformers")
"""The libraries whose minor version must be the same on all nodes, because they decide results or
their objects pass between nodes. Patch releases may differ."""

CODE_SUFFIXES = (".py", ".sql")


@contextmanager
def same_versions() -> Iterator[None]:
    """Wrap the `ray.init` that joins a cluster, and refuse one whose software is not this job's.

    This checks the uploaded checkout's dependencies, the versions of Ray and Python, and on each
    node the `LIBRARIES` and tdsc's own code.
    """
    upload = working_copy()
    if upload:
        require_dependencies(upload.path / "pyproject.toml")
    try:
        yield
    except RuntimeError as error:
        if not str(error).startswith("Version mismatch"):
            raise
        raise InputError(
            f"{' '.join(str(error).split())}. Install the cluster's versions, or use "
            "`ray job submit`, which runs tdsc on the cluster's head."
        ) from None
    _require_same_on_nodes()
    if upload:
        os.chdir(upload.path)  # Another node on this machine may have unpacked it anew.


def require_dependencies(pyproject: Path) -> None:
    """Fail if a dependency in tdsc's `pyproject.toml` is not installed in a version that it allows.

    A job brings its code but no packages, so a checkout may need more than the cluster's image has.
    """
    project = tomllib.loads(pyproject.read_text()).get("project", {}) if pyproject.is_file() else {}
    if project.get("name") != "tdsc":
        return
    for need in map(Requirement, project["dependencies"]):
        if need.marker and not need.marker.evaluate():
            continue
        installed = metadata.distributions(name=need.name)
        found = next((distribution.version for distribution in installed), None)
        if not (found and need.specifier.contains(found, prereleases=True)):
            raise InputError(
                f"This checkout needs {need.name}{need.specifier}, and the cluster has "
                f"{found or 'none'}. Build the image again from this checkout."
            )


def _require_same_on_nodes() -> None:
    """Fail if a live node has other tdsc code than here, or another minor version of a library.

    Only the `LIBRARIES` are compared: those that decide results or whose objects pass between
    nodes.
    """

    def versions() -> dict[str, str]:
        """Return the minor version of each installed library, and a hash of tdsc's code.

        It is nested so that Ray sends the whole function, even to a node that has no tdsc. For the
        same reason it must call no other function of tdsc.
        """
        found = {
            name: ".".join(installed.version.split(".")[:2])
            for name in LIBRARIES
            for installed in list(metadata.distributions(name=name))[:1]
        }
        package = util.find_spec("tdsc")
        if not (package and package.origin):
            return found | {"tdsc": "(not installed)"}
        folder = Path(package.origin).parent
        files = sorted(file for file in folder.rglob("*") if file.suffix in CODE_SUFFIXES)
        code = hashlib.sha256(b"".join(file.read_bytes() for file in files))
        return found | {"tdsc": f"(code {code.hexdigest()[:8]})"}

    here = versions()
    ask = ray.remote(num_cpus=0, max_calls=1)(versions)
    for node in filter(lambda node: node["Alive"], ray.nodes()):
        there = ray.get(ask.options(scheduling_strategy=OnNode(node["NodeID"], soft=True)).remote())
        for name in sorted(here.keys() & there.keys()):
            if here[name] != there[name]:
                raise InputError(
                    f"The node {node['NodeManagerAddress']} has {name} {there[name]}, and this "
                    f"process {name} {here[name]}. Install the same on both."
                )
