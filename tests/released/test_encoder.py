"""bundle-3-encoder is a miniature compact encoder of bundle format 3. Never rewrite it.

The file beside it has the probabilities that its release gave.
"""

import json
from pathlib import Path

import numpy as np

from tdsc.bundle.save_and_load import load_bundle
from tdsc.records import TargetSpan

BUNDLE = Path(__file__).parent / "bundle-3-encoder"


def test_it_gives_the_scores_that_it_gave_whatever_kinds_it_is_told():
    ensemble = load_bundle(BUNDLE).ensemble
    for post in map(json.loads, BUNDLE.with_suffix(".jsonl").read_text().splitlines()):
        for kind in (None, "place", "topic"):
            spans = [TargetSpan(*span, kind, "one target") for span in post["spans"]]
            found = ensemble.probabilities([post["text"]], [spans])
            np.testing.assert_allclose(found, post["probabilities"], atol=2e-3)
