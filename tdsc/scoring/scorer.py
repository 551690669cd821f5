"""Scores mentions with a store's own bundle, and stages their posts."""

from collections.abc import Sequence

from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.folder import load_bundle
from tdsc.mentions.finder import Found
from tdsc.records import Post
from tdsc.scoring.model import score_mentions
from tdsc.store.layout import Store, model_copy
from tdsc.store.staging import Staged, stage
from tdsc.store.tables import PROBABILITIES


class Scorer:
    def __init__(self, store: Store, device: str = "cpu") -> None:
        self.store = store
        loaded = load_bundle(str(model_copy(store.folder, "bundle"))).ensemble
        self.ensemble = Ensemble(loaded.featuriser, loaded.members, device)

    def score(
        self, posts: Sequence[Post], found: Sequence[Sequence[Found]], files: Sequence[str]
    ) -> Staged:
        texts = [post.text for post in posts]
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
        return stage(self.store, zip(posts, columns, files, strict=True))
