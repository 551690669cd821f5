"""Real reading and a real store with no model, for tests of which posts a store holds."""

from pathlib import Path

from tdsc.maintenance.purge import purge_posts
from tdsc.scoring.chunk_worker import filter_chunk
from tdsc.scoring.stored_posts import read_sources
from tdsc.storage import storage_path
from tdsc.store.merging.already_scored import ScoredRecords
from tdsc.store.merging.hashed_records import posts_table
from tdsc.store.merging.staging import stage
from tests import in_process

MINIATURE = Path(__file__).parents[1] / "released" / "store-4" / "models" / "bundle"
MENTION = ("bell", "person", "Bell", 0, 1, "positive", 0.2, 0.3, 0.5)


class Unscored:
    """An engine that gives every post the same one mention."""

    map = staticmethod(map)

    def score(self, sources, store, earlier_chunks):
        claim_records = ScoredRecords(store, earlier_chunks).claim
        for chunk in read_sources(sources):
            posts = posts_table(chunk.posts, chunk.files)
            records, claim, texts = filter_chunk(store, claim_records, chunk.name, posts)
            yield chunk.counts, stage(store, records, claim, [[MENTION]] * len(texts))


def deliver(store, *files, **settings):
    """Score the files into the store with `Unscored`, keeping their texts."""
    settings = {"model": str(MINIATURE), "keep_text": True} | settings
    return in_process.score(files, store, using=Unscored(), **settings)


def rescore(store, output, **changes):
    return in_process.rescore(store, output, using=Unscored(), **changes)


def purge(store, *ids):
    return purge_posts(storage_path(store), list(ids))
