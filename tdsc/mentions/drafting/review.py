"""Reads posts once, and gives a watchlist with its counts and the advice on it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from tdsc.config.watchlist import Target, Watchlist
from tdsc.mentions.drafting.advice import Advice, advise, first_watchlist, most_named, target_of
from tdsc.mentions.drafting.grouping import Group, Name, group_names
from tdsc.mentions.drafting.survey import PostSample, Survey, lot_of, survey_of
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.matcher import Match, WatchlistMatcher
from tdsc.mentions.recognisers import Recogniser
from tdsc.records import Post
from tdsc.text import PlainText, unstyled

Advance = Callable[[float], None]


class ReviewedTarget(NamedTuple):
    """`by_alias` counts the posts that each of the target's names matches, its own name too."""

    target: Target
    posts: int
    by_alias: Counter[str]
    advice: Advice


class Review(NamedTuple):
    """`entries` have the most named first. The advice comes from the `sampled` posts, which
    are all of them if it `is_whole`.

    The entries' counts are of the `counted` ones. `unlisted` are much named, and not on the list.
    """

    entries: list[ReviewedTarget]
    counted: int
    sampled: int
    is_whole: bool
    unlisted: list[Name]


class AliasCounts:
    """By target, the posts that name it and the posts that each alias matches, as a run would."""

    def __init__(self, watchlist: Watchlist, recogniser: Recogniser) -> None:
        self.matcher, self._recogniser = WatchlistMatcher(watchlist), recogniser
        self.posts = Counter[str]()
        self.by_alias: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, texts: Counter[str]) -> None:
        in_doubt = []
        for given, posts in texts.items():
            matches, lookalikes = self.matcher.find(text := unstyled(PlainText(given).text), ())
            if any(text[start:end].islower() for start, end in lookalikes):
                in_doubt.append((text, posts))
            elif matches:
                self._count(text, matches, posts)
        # Only a recogniser can tell whether an ordinary word in lower case is a name.
        found = find_mentions([text for text, _ in in_doubt], self._recogniser, self.matcher)
        for (text, posts), mentions in zip(in_doubt, found, strict=True):
            self._count(text, self.matcher.find(text, [x[:2] for x in mentions])[0], posts)

    def _count(self, text: str, matches: list[Match], posts: int) -> None:
        for target, aliases in self.matcher.aliases_in(text, matches).items():
            self.posts[target] += posts
            self.by_alias[target].update(dict.fromkeys(aliases, posts))

    def entries(self, watchlist: Watchlist, advice: dict[str, Advice]) -> list[ReviewedTarget]:
        entries = (
            ReviewedTarget(x, self.posts[x.name], self.by_alias[x.name], advice[x.name])
            for x in watchlist.targets
        )
        return sorted(entries, key=lambda entry: -entry.posts)


def draft_watchlist(
    chunks: Iterable[list[Post]], recogniser: Recogniser, advance: Advance
) -> Review:
    sample = PostSample()
    for posts in chunks:
        for post in posts:
            sample.add(post)
    survey, groups = _surveyed(texts := sample.texts(), recogniser, advance)
    watchlist = drafted_from(survey, groups)
    counts = AliasCounts(watchlist, recogniser)
    counts.add(texts)
    advice = advise(watchlist, survey, groups)  # again, for the counts of what it now has
    advice = {name: replace(x, missing=[], namesakes=[]) for name, x in advice.items()}
    entries = [entry for entry in counts.entries(watchlist, advice) if entry.posts]
    return Review(entries, texts.total(), texts.total(), sample.is_whole, [])


def check_watchlist(
    watchlist: Watchlist, chunks: Iterable[list[Post]], recogniser: Recogniser, advance: Advance
) -> Review:
    sample, counts, seen = PostSample(), AliasCounts(watchlist, recogniser), set[int]()
    for posts in chunks:
        new = {lot: post for post in posts if (lot := lot_of(post)) not in seen}
        seen.update(new)
        counts.add(Counter(post.text for post in new.values()))
        for post in new.values():
            sample.add(post)
    survey, groups = _surveyed(texts := sample.texts(), recogniser, advance)
    entries = counts.entries(watchlist, advise(watchlist, survey, groups))
    unlisted = [
        group.names[0]._replace(posts=group.posts)
        for group in sorted(most_named(groups), key=lambda group: -group.posts)
        if not target_of(group, counts.matcher)
    ]
    return Review(entries, len(seen), texts.total(), sample.is_whole, unlisted)


def drafted_from(survey: Survey, groups: list[Group]) -> Watchlist:
    """The first watchlist, with its missing aliases added and its namesakes excluded."""
    advice = advise(watchlist := first_watchlist(groups), survey, groups)
    targets = [
        target.model_dump()
        | {
            "aliases": [*target.aliases, *(x.written for x in advice[target.name].missing)],
            "exclude": [*target.exclude, *(x.written for x in advice[target.name].namesakes)],
        }
        for target in watchlist.targets
    ]
    return Watchlist.model_validate({"targets": targets})


def _surveyed(
    texts: Counter[str], recogniser: Recogniser, advance: Advance
) -> tuple[Survey, list[Group]]:
    survey = survey_of(texts, recogniser, advance)
    return survey, group_names(survey.names, survey.handles_of)
