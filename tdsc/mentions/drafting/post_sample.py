"""A random sample of posts that is the same in whatever order the posts are read."""

import heapq
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Self

from tdsc.records import Post, short_hash

POSTS_SAMPLED = 100_000
CHARACTERS_KEPT = 2_000  # of each post's text


class PostSample:
    """A random sample of distinct posts' texts, which does not depend on the order of the posts.

    It keeps the posts with the smallest hashes. `is_whole` is true while no post has had to be left
    out.
    """

    def __init__(self, size: int = POSTS_SAMPLED) -> None:
        self.is_whole = True
        self._size = size
        self._texts: dict[int, str] = {}
        self._negated_hashes: list[int] = []  # a heap, with the largest hash on top

    @classmethod
    def of(cls, chunks: Iterable[list[Post]], size: int = POSTS_SAMPLED) -> Self:
        """Return a sample of the posts in these chunks."""
        sample = cls(size)
        for post in chain.from_iterable(chunks):
            sample.add(post)
        return sample

    def __len__(self) -> int:
        return len(self._texts)

    def add(self, post: Post) -> None:
        """Add a post, unless it is a repeat."""
        self._add_text(hash_of_post(post), post.text[:CHARACTERS_KEPT])

    def merge(self, other: Self) -> None:
        """Make this a sample of the other's posts too, as if they had been added one by one."""
        self.is_whole &= other.is_whole
        for post_hash, text in other._texts.items():
            self._add_text(post_hash, text)

    def _add_text(self, post_hash: int, text: str) -> None:
        """Keep a text unless its hash is there. If the sample overflows, drop the largest hash."""
        if post_hash not in self._texts:
            self._texts[post_hash] = text
            heapq.heappush(self._negated_hashes, -post_hash)
            if len(self._texts) > self._size:
                del self._texts[-heapq.heappop(self._negated_hashes)]
                self.is_whole = False

    def texts(self) -> Counter[str]:
        """Return the number of sampled posts that have each text."""
        return Counter(self._texts[post_hash] for post_hash in sorted(self._texts))


def hash_of_post(post: Post) -> int:
    """Return a 60-bit hash of a post's id, day and text, which its repeats in the input share."""
    return int(short_hash(f"{post.post_id} {post.day} {post.text}")[:15], 16)
