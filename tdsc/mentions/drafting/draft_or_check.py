"""Drafts a watchlist from a sample of posts, or checks one against them."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from tdsc.config.watchlist import Target, Watchlist
from tdsc.mentions.drafting.alias_advice import Advice, advise, target_of
from tdsc.mentions.drafting.alias_counting import AliasCounts, count_in_texts
from tdsc.mentions.drafting.counted_names import CountedName, NameGroup
from tdsc.mentions.drafting.first_draft import first_watchlist, most_named
from tdsc.mentions.drafting.grouping import group_names
from tdsc.mentions.drafting.name_counting import NameCounts, count_names
from tdsc.mentions.drafting.post_sample import PostSample
from tdsc.mentions.drafting.workers import Workers


class ReviewedTarget(NamedTuple):
    """A target with the number of posts that mention it, and the advice on its entry.

    `by_alias` counts the posts that each alias matches, and those that its name does.
    """

    target: Target
    posts: int
    by_alias: Counter[str]
    advice: Advice


class Review(NamedTuple):
    """A drafted or checked watchlist, with its counts and the advice on it.

    - `entries` are its targets, the most named first.
    - `counted` is the number of posts that the entries' counts come from.
    - `sampled` is the number that the advice comes from. `is_whole` is true if that is all posts.
    - `unlisted` are much named people and organisations that are not on the list.
    """

    entries: list[ReviewedTarget]
    counted: int
    sampled: int
    is_whole: bool
    unlisted: list[CountedName]


def draft_watchlist(sample: PostSample, workers: Workers) -> Review:
    """Draft a watchlist of the most named people and organisations in a sample of the posts."""
    texts = sample.texts()
    name_counts = count_names(texts, workers)
    groups = group_names(name_counts.names, name_counts.handles_of, name_counts.has_two_surnames)
    watchlist = watchlist_from_names(name_counts, groups)
    alias_counts = count_in_texts(watchlist, texts, workers)
    # The draft has taken one round of advice. This one is only for the hashtags and the counts.
    advice = {
        target: replace(entry, missing=[], namesakes=[])
        for target, entry in advise(watchlist, name_counts, groups).items()
    }
    entries = [entry for entry in _reviewed_targets(alias_counts, advice) if entry.posts]
    return Review(entries, len(sample), len(sample), sample.is_whole, [])


def check_watchlist(alias_counts: AliasCounts, sample: PostSample, workers: Workers) -> Review:
    """Advise on a watchlist from a sample of the posts, whose matches were counted in them all."""
    name_counts = count_names(sample.texts(), workers)
    groups = group_names(name_counts.names, name_counts.handles_of, name_counts.has_two_surnames)
    entries = _reviewed_targets(alias_counts, advise(alias_counts.watchlist, name_counts, groups))
    unlisted = [
        group.main_name._replace(posts=group.posts)
        for group in sorted(most_named(groups), key=lambda group: -group.posts)
        if not target_of(group, alias_counts.matcher)
    ]
    return Review(entries, alias_counts.searched, len(sample), sample.is_whole, unlisted)


def watchlist_from_names(counts: NameCounts, groups: list[NameGroup]) -> Watchlist:
    """Make a watchlist of the most named people and organisations, with aliases and exclusions.

    `groups` has the names in posts, grouped by whom they seem to mean. A first list is made of
    them, and then gets the aliases that it misses and excludes the namesakes that it matches.
    """
    watchlist = first_watchlist(groups)
    advice = advise(watchlist, counts, groups)
    targets = []
    for target in watchlist.targets:
        aliases = [*target.aliases, *(name.written for name in advice[target.name].missing)]
        exclude = [*target.exclude, *(name.written for name in advice[target.name].namesakes)]
        targets.append(target.model_dump() | {"aliases": aliases, "exclude": exclude})
    return Watchlist.model_validate({"targets": targets})


def _reviewed_targets(counts: AliasCounts, advice: dict[str, Advice]) -> list[ReviewedTarget]:
    """Return each target with its counts and its advice, the most named first."""
    entries = (
        ReviewedTarget(
            target, counts.posts[target.name], counts.by_alias[target.name], advice[target.name]
        )
        for target in counts.watchlist.targets
    )
    return sorted(entries, key=lambda entry: -entry.posts)
