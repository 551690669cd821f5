"""The interface through which a run hands its work to this process, its workers or Ray."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol

from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.source_file import Source
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.storage import StoragePath
from tdsc.store.merging.staging import StagedChunk
from tdsc.store.reader import Store


class Engine(Protocol):
    """A place where work is done. `tdsc.engines` has those that exist."""

    def score(
        self,
        sources: Sequence[Source | StoredPosts],
        store: Store,
        earlier_chunks: Sequence[StoragePath],
    ) -> Iterator[tuple[ReadCounts, StagedChunk]]:
        """Read every post of the sources, score its mentions, and save the results chunk by chunk.

        Each chunk is staged: written to a file that is later merged into the store. Yield its
        counts and that file, in any order. Records that have scores in the store, or in the
        `earlier_chunks` of an interrupted run, are not scored again.
        """

    def map(self, function: Callable[[Any], Any], items: list[Any]) -> Iterable[Any]:
        """Call a function on each item, and return the results in the items' order."""
