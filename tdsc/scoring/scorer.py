"""What a scoring worker does: load the models once, then score and stage posts."""

from collections.abc import Sequence
from pathlib import Path

from tdsc.bundle.folder import load_bundle
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import load_recogniser
from tdsc.records import Post
from tdsc.scoring.model import score_mentions
from tdsc.store.layout import Store
from tdsc.store.staging import stage
from tdsc.store.tables import PROBABILITIES


class Scorer:
    def __init__(self, store: Store, bundle: Path, recogniser: str) -> None:
        self.store = store
        self.ensemble = load_bundle(bundle).ensemble
        self.recogniser = load_recogniser(recogniser)

    def score(self, posts: Sequence[Post]) -> None:
        texts = [post.text for post in posts]
        found = find_mentions(texts, self.recogniser)
        scored = score_mentions(self.ensemble, texts, found)
        columns = (
            [
                {
                    **place._asdict(),
                    "mention": mention.text,
                    "label": mention.label,
                    **{name: getattr(mention, name) for name in PROBABILITIES},
                }
                for place, mention in zip(places, mentions, strict=True)
            ]
            for places, mentions in zip(found, scored, strict=True)
        )
        stage(self.store, zip(posts, columns, strict=True))
