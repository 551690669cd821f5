"""Counts the posts that each target and alias of a watchlist matches, as a scoring run would."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

from tdsc.config.watchlist import Watchlist
from tdsc.mentions.drafting.post_sample import PostSample, hash_of_post
from tdsc.mentions.drafting.workers import Workers
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import Recogniser
from tdsc.mentions.watchlist_matcher import Match, WatchlistMatcher
from tdsc.records import Post
from tdsc.text import PlainText, unstyled


class AliasCounts:
    """Running counts of the posts that a watchlist matches.

    `posts` counts them by target. `by_alias` counts them by target, and then by its name or alias.
    `searched` is the number of posts that were given.
    """

    def __init__(self, watchlist: Watchlist, recogniser: Recogniser) -> None:
        self.watchlist = watchlist
        self.searched = 0
        self.matcher = WatchlistMatcher(watchlist)
        self.posts = Counter[str]()
        self.by_alias: dict[str, Counter[str]] = defaultdict(Counter)
        self._recogniser = recogniser

    def add(self, texts: Counter[str]) -> None:
        """Count the matches in these texts, each of which comes with its number of posts."""
        self.searched += texts.total()
        in_doubt = []
        for given, posts in texts.items():
            text = unstyled(PlainText(given).text)
            matches, lookalikes = self.matcher.find(text, ())
            if any(text[start:end].islower() for start, end in lookalikes):
                in_doubt.append((text, posts))
            elif matches:
                self._count(text, matches, posts)
        # Only a recogniser can tell whether an ordinary word in lower case is a name.
        found = find_mentions([text for text, _ in in_doubt], self._recogniser, self.matcher)
        for (text, posts), mentions in zip(in_doubt, found, strict=True):
            spans = [(mention.start, mention.end) for mention in mentions]
            matches, _ = self.matcher.find(text, spans)
            self._count(text, matches, posts)

    def _count(self, text: str, matches: list[Match], posts: int) -> None:
        """Add `posts` to the count of each target and each alias that these matches have."""
        for target, aliases in self.matcher.aliases_in(text, matches).items():
            self.posts[target] += posts
            self.by_alias[target].update(dict.fromkeys(aliases, posts))


def count_and_sample(chunks: Iterable[list[Post]], counts: AliasCounts, sample: PostSample) -> None:
    """Add the matches in all distinct posts to the counts, and the posts to the sample."""
    seen: set[int] = set()
    for posts in chunks:
        by_hash = {hash_of_post(post): post for post in posts}
        new_posts = [post for post_hash, post in by_hash.items() if post_hash not in seen]
        seen.update(by_hash)
        counts.add(Counter(post.text for post in new_posts))
        for post in new_posts:
            sample.add(post)


def count_in_texts(watchlist: Watchlist, texts: Counter[str], workers: Workers) -> AliasCounts:
    """Count a watchlist's matches in some texts, with a share of them for each process."""
    counted = list(texts.items())
    shares = (Counter(dict(counted[n :: workers.processes])) for n in range(workers.processes))
    count_share = partial(_counts_in_share, watchlist, workers.recogniser)
    total = AliasCounts(watchlist, workers.recogniser)
    total.searched = texts.total()
    for posts, by_alias in workers.map(count_share, shares):
        total.posts += posts
        for target, by_name in by_alias.items():
            total.by_alias[target] += by_name
    return total


def _counts_in_share(
    watchlist: Watchlist, recogniser: Recogniser, texts: Counter[str]
) -> tuple[Counter[str], dict[str, Counter[str]]]:
    """Return the number of posts that each target matches, and that each of its names does."""
    counts = AliasCounts(watchlist, recogniser)
    counts.add(texts)
    return counts.posts, counts.by_alias
