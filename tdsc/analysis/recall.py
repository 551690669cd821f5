"""How many of the posts that use a name the recogniser has found it in.

It finds names, so it takes a word such as "ferry" for one only now and then. Those few posts say
nothing of the rest.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tdsc.analysis.votes import Votes
from tdsc.readers.chunks import read_chunks
from tdsc.records import record_hash
from tdsc.store.ledger_inputs import inputs_of
from tdsc.text import find_name

POSTS_SEARCHED = 50_000
LEAST_POSTS = 20


class Recall(NamedTuple):
    """Of some `posts` with the name, it is a target in those `found`."""

    posts: int
    found: int

    def is_under(self, share: float) -> bool:
        return self.posts >= LEAST_POSTS and self.found < share * self.posts


def recall_of(votes: Votes, targets: Sequence[str]) -> dict[str, Recall]:
    """Going by the latest posts in range that have a text, in the store or in its inputs."""
    days, database = votes.times.among(votes.store.days()), votes.database
    texts = dict(
        islice(
            _stored(votes, days) if votes.store.settings.keep_text else _read(votes, days),
            POSTS_SEARCHED,
        )
    )
    found = set(database.rows("select target, record_hash from votes"))
    recalls = {}
    for target in targets:
        word = max(target.split(), key=len)
        own = [x for x, text in texts.items() if word in text.lower() and find_name(text, target)]
        recalls[target] = Recall(len(own), sum((target, digest) in found for digest in own))
    return recalls


def _stored(votes: Votes, days: list[str]) -> Iterable[tuple[str, str]]:
    for day in reversed(days):
        posts = votes.store.read_day("posts", day, ["record_hash", "text"])[:POSTS_SEARCHED]
        yield from zip(*posts.to_pydict().values(), strict=True)


def _read(votes: Votes, days: list[str]) -> Iterator[tuple[str, str]]:
    """Only posts that the store has, and so none of another language, or since purged."""
    sources, wanted = inputs_of(votes.store)[0][::-1], set(days)
    stored: dict[str, set[str]] = {}
    for chunk in read_chunks(sources):
        for post in (post for post in chunk.posts if post.day in wanted):
            if post.day not in stored:
                hashes = votes.store.read_day("posts", post.day, ["record_hash"])["record_hash"]
                stored[post.day] = set(hashes[: 20 * POSTS_SEARCHED].to_pylist())
            if (digest := record_hash(post.post_id, post.author, post.text)) in stored[post.day]:
                yield digest, post.text
