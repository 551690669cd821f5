import ast
import subprocess
import sys
from collections import Counter

import pytest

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


def test_no_two_public_classes_share_a_name():
    modules = (ast.parse(path.read_text()) for path in (ROOT / "tdsc").rglob("*.py"))
    names = Counter(
        node.name for module in modules for node in module.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
