"""What one CPU worker does with a chunk of posts: find, score and stage, each text once."""

from collections.abc import Sequence

import pyarrow as pa

from tdsc.scoring.finding import Finder
from tdsc.scoring.scorer import Scorer
from tdsc.store.layout import Store
from tdsc.store.staging import MentionRow, Staged, stage

CHARACTERS_REMEMBERED = 4_000_000


class Worker:
    def __init__(self, store: Store) -> None:
        self.store, self.finder, self.scorer = store, Finder(store), Scorer(store)
        self._known: dict[str, list[MentionRow] | None] = {}
        self._characters = 0

    def __call__(self, posts: pa.Table) -> Staged:
        return stage(self.store, posts, self.mentions(posts["text"].to_pylist()))

    def mentions(self, texts: Sequence[str]) -> list[list[MentionRow] | None]:
        """Retweets and copies follow their original closely, so a short memory serves."""
        if self._characters > CHARACTERS_REMEMBERED:
            self._known, self._characters = {}, 0
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        self._known.update(zip(new, self.scorer.score(new, self.finder.find(new)), strict=True))
        self._characters += sum(map(len, new))
        return [self._known[text] for text in texts]
