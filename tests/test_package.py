import subprocess
import sys

import pytest

import tdsc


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
