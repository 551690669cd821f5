"""A job whose software differs from the cluster's is refused before it asks for nodes."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

from cluster.local import local_cluster
from tdsc.errors import InputError
from tdsc.storage import storage_path
from tests.cluster.asking import alive
from tests.in_process import ROOT, SAMPLE


@pytest.mark.parametrize(
    ("need", "has"), [("pydantic>=99", version("pydantic")), ("not-installed-here", "none")]
)
def test_a_checkout_that_has_outgrown_the_image_is_refused(tmp_path, monkeypatch, need, has):
    from tdsc.engines.on_ray import versions

    versions.require_dependencies(ROOT / "pyproject.toml")
    text = (ROOT / "pyproject.toml").read_text().replace('"tzdata"', f'"{need}"')
    (tmp_path / "pyproject.toml").write_text(text)
    monkeypatch.setattr(versions, "working_copy", lambda: storage_path(tmp_path))
    refused = pytest.raises(InputError, match=f"needs {need}, and the cluster has {has}")
    with refused, versions.same_versions():
        pytest.fail("the cluster was joined")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with local_cluster(tmp_path_factory.getbasetemp()) as variables:
        yield variables


def other_code(folder):
    shutil.copytree(ROOT / "tdsc", folder / "tdsc", copy_function=os.symlink)
    platforms = folder / "tdsc" / "readers" / "platforms"
    (platforms / "parrot.py").write_text("# a platform that the nodes lack\n")


def other_library(folder):
    (folder / "duckdb-0.1.0.dist-info").mkdir()
    (folder / "duckdb-0.1.0.dist-info" / "METADATA").write_text("Name: duckdb\nVersion: 0.1.0\n")


def other_python(folder):
    patch = "import ray._private.utils as x; x.compute_version_info = lambda: ('2.0.0', '3.9.0')"
    (folder / "sitecustomize.py").write_text(patch)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("install", "cause"),
    [(other_code, "tdsc (code"), (other_library, "duckdb 0.1"), (other_python, "Python: 3.9.0")],
)
def test_a_cluster_with_other_software_is_refused_and_starts_no_node(
    cluster, tmp_path, install, cause
):
    packages = tmp_path / "packages"
    packages.mkdir()
    install(packages)
    command = [sys.executable, "-B", "-m", "tdsc", "score", SAMPLE / "posts.jsonl", "--output", "s"]
    environment = os.environ | cluster | {"PYTHONPATH": f"{packages}{os.pathsep}{ROOT}"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, cause in done.stderr.splitlines()[-1]) == (2, True), done.stderr
    assert len(alive(cluster, "nodes")) == 1
