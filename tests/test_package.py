import ast
import subprocess
import sys
import tomllib
from collections import Counter
from importlib.metadata import metadata

import pytest
from packaging.specifiers import SpecifierSet

import tdsc
from tests.in_process import ROOT


def test_the_public_names():
    assert tdsc.__all__ == ["Mention", "load", "open_store"]


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        ("tdsc, tdsc.cli", {"torch", "ray", "spacy", "transformers", "pyarrow"}),
        ("tdsc.training.run, tdsc.scoring.mention_scorer", {"ray", "spacy", "transformers"}),
        ("tdsc.analysis.table, tdsc.analysis.compare", {"torch", "ray", "spacy", "sklearn"}),
        ("tdsc.engines.on_ray.score", {"torch", "spacy"}),
    ],
)
def test_importing_leaves_heavy_packages_alone(modules, heavy):
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not heavy & set(loaded)


@pytest.fixture(scope="module")
def modules():
    return [ast.parse(path.read_bytes()) for path in (ROOT / "tdsc").rglob("*.py")]


def test_no_module_imports_what_windows_lacks(modules):
    imported = set()
    for node in (node for module in modules for node in ast.walk(module)):
        if isinstance(node, ast.Import):
            imported.update(name.name for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module)
    only_on_unix = {"curses", "fcntl", "grp", "posix", "pty", "pwd", "resource", "termios", "tty"}
    assert "pathlib" in imported
    assert not imported & only_on_unix


def test_ray_supports_every_python_that_is_admitted():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    admitted = SpecifierSet(project["requires-python"]).filter(f"3.{x}" for x in range(30))
    of_ray = {line.rpartition(" ")[2] for line in metadata("ray").get_all("Classifier")}
    assert {"3.11"} <= set(admitted) <= of_ray


def test_no_two_public_classes_share_a_name(modules):
    names = Counter(
        node.name for module in modules for node in module.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
