import subprocess
import sys
from pkgutil import resolve_name

import pytest
from torch import nn

from tdsc.models.member import Member
from tdsc.models.registry import MODELS
from tests.in_process import SAMPLE

SCORE_AND_LIST_MODULES = """
import runpy, sys
try:
    runpy.run_module("tdsc", run_name="__main__")
finally:
    print(*sys.modules)
"""


@pytest.mark.parametrize("name", MODELS)
def test_each_entry_names_a_network(name):
    spec = MODELS[name]
    network = resolve_name(f"tdsc.models.{spec.network}")
    assert issubclass(network, Member if spec.has_epochs else nn.Module)


def test_scoring_with_a_shipped_model_imports_no_baseline_of_the_papers(tmp_path):
    arguments = ["score", SAMPLE / "posts.jsonl", "--output", tmp_path / "store"]
    arguments += ["--model", "fast", "--engine", "local"]
    command = [sys.executable, "-c", SCORE_AND_LIST_MODULES, *arguments]
    loaded = subprocess.check_output(command, text=True).split()
    assert "tdsc.models.blind_lstm" in loaded  # so the model ran in that very process
    assert [name for name in loaded if name.startswith(("tdsc.models.papers", "sklearn"))] == []
