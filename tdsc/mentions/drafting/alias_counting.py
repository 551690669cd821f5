"""Counts the posts that each target and alias of a watchlist matches, as a scoring run would."""

from collections import Counter, defaultdict

from tdsc.config.watchlist import Watchlist
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import Recogniser
from tdsc.mentions.watchlist_matcher import Match, WatchlistMatcher
from tdsc.text import PlainText, unstyled


class AliasCounts:
    """Running counts of the posts that a watchlist matches.

    `posts` counts them by target. `by_alias` counts them by target, and then by its name or alias.
    """

    def __init__(self, watchlist: Watchlist, recogniser: Recogniser) -> None:
        self.matcher = WatchlistMatcher(watchlist)
        self.posts = Counter[str]()
        self.by_alias: dict[str, Counter[str]] = defaultdict(Counter)
        self._recogniser = recogniser

    def add(self, texts: Counter[str]) -> None:
        """Count the matches in these texts, each of which comes with its number of posts."""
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
