"""A cache of parses gives the pipeline's own trees, without the pipeline."""

import numpy as np
import pytest

from tdsc.errors import InputError
from tdsc.features.dependency_trees import Parser

TEXTS = [("the ", "food ", "was ", "good"), ("Bell ", "lost ", "🎉"), ("'; --",)]


def test_cached_trees_are_the_pipelines_and_outlive_it(tiny_parser, tmp_path, monkeypatch):
    name, cache = str(tiny_parser), tmp_path / "new" / "parses.sqlite"
    plain = Parser.named(name)
    expected = plain.trees(TEXTS * 2)
    Parser.named(name, cache).trees(TEXTS[:1])
    np.testing.assert_equal(Parser.named(name, cache).trees(TEXTS * 2), expected)
    with pytest.raises(InputError, match="en_core_web_xl: no such spaCy pipeline"):
        Parser.named("en_core_web_xl", cache)
    monkeypatch.delattr(f"{Parser.__module__}._tagger_and_parser")
    np.testing.assert_equal(Parser.named(name, cache).trees(TEXTS * 2), expected)
    assert Parser.named(name, cache).files() == plain.files()


def test_another_kind_of_file_is_refused_and_kept(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes " * 50)
    with pytest.raises(InputError, match=r"not a database\)\. Set features\.parse_cache"):
        Parser.named("en_core_web_sm", notes)
    assert notes.read_text() == "my notes " * 50
