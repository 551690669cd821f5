"""Matches the targets of two stores, whose watchlists may have renamed, joined or split them."""

from collections import Counter
from typing import NamedTuple

import pyarrow as pa

from tdsc.analysis.target_names import stored_name, unknown_target_error, watched_names
from tdsc.mentions.target_names import listed_names_by_spelling, target_name
from tdsc.store.reader import Store

MOST_TALKED_ABOUT_SHOWN = 10

_PostCounts = tuple[Counter[str], Counter[str]]
"""The number of posts on each target, in the old store and in the new one."""


class TargetMatch(NamedTuple):
    """One target's name in the old store and in the new, or None in one where no post names it."""

    old: str | None
    new: str | None

    @property
    def is_in_both(self) -> bool:
        return bool(self.old and self.new)


def posts_by_target(counts: pa.Table) -> Counter[str]:
    """Add up each target's number of posts over all days, and list the targets alphabetically."""
    sums = counts.group_by("target").aggregate([("posts", "sum")]).sort_by("target").to_pydict()
    return Counter(dict(zip(sums["target"], sums["posts_sum"], strict=True)))


def match_targets(old: Store, new: Store, posts: _PostCounts) -> list[TargetMatch]:
    """Pair every target of two stores with the same target in the other, if any, most posts first.

    A target that one store's watchlist has joined or split has one match for each part. `posts`
    counts each target's posts in the old store and in the new one.
    """
    old_posts, new_posts = posts
    matches = [TargetMatch(name, name) for name in old_posts if name in new_posts]
    only_old = [name for name in old_posts if name not in new_posts]
    only_new = [name for name in new_posts if name not in old_posts]
    if old.settings.watchlist_fingerprint != new.settings.watchlist_fingerprint:
        links = [TargetMatch(name, found) for name, found in _counterparts(only_old, old, new)]
        links += [TargetMatch(found, name) for name, found in _counterparts(only_new, new, old)]
        matches += [
            link for link in dict.fromkeys(links) if link.old in old_posts and link.new in new_posts
        ]
    matched_old = {match.old for match in matches}
    matched_new = {match.new for match in matches}
    matches += [TargetMatch(name, None) for name in only_old if name not in matched_old]
    matches += [TargetMatch(None, name) for name in only_new if name not in matched_new]
    return sorted(matches, key=lambda match: sorted(-count for count in _posts_of(match, posts)))


def default_matches(
    matches: list[TargetMatch], old: Store, new: Store, posts: _PostCounts
) -> list[TargetMatch]:
    """Choose the targets to compare if none is named: the watchlists', and the most talked about.

    Each target of a watchlist is given once. Where one store has joined or split a target of the
    other, the largest part is ranked by the posts of the whole. Each smaller part is ranked by its
    own posts, so that the parts of one target do not crowd out the others.
    """
    watched = watched_names(old) | watched_names(new)
    of_watchlists = []
    sizes = Counter[TargetMatch]()
    seen: set[tuple[int, str]] = set()
    for match in matches:
        sides = {(side, name) for side, name in enumerate(match) if name}
        if any(name in watched for _, name in sides - seen):
            of_watchlists.append(match)
        is_smaller_part = not sides.isdisjoint(seen)
        counts = _posts_of(match, posts)
        sizes[match] = min(counts) if is_smaller_part else max(counts)
        seen |= sides
    largest = [match for match, _ in sizes.most_common(MOST_TALKED_ABOUT_SHOWN)]
    return list(dict.fromkeys(of_watchlists + largest))


def named_matches(
    matches: list[TargetMatch], old: Store, new: Store, names: list[str]
) -> list[TargetMatch]:
    """Return the pairs of old and new targets that the user's names mean. Refuse an unknown name.

    A pair with the name exactly as typed is preferred to one that has it only as an alias or in
    another spelling. So naming one part of a joined or split target does not bring in the other
    parts.
    """
    chosen = []
    for name in names:
        spellings = {name, stored_name(name, old.watchlist), stored_name(name, new.watchlist)}
        found = (
            [match for match in matches if name in match]
            or [match for match in matches if spellings.issuperset(match)]
            or [match for match in matches if spellings.intersection(match)]
        )
        if not found:
            known = [str(match.new or match.old) for match in matches]
            raise unknown_target_error(name, new, known)
        chosen += found
    return list(dict.fromkeys(chosen))


def _counterparts(names: list[str], store: Store, other: Store) -> list[tuple[str, str]]:
    """Pair target names from one store with the same targets on the other store's watchlist.

    A target there is the same if it goes by the name itself, or by an alias that the name has on
    the first store's watchlist.
    """
    listed = listed_names_by_spelling(other.watchlist)
    aliases = {target.name: target.aliases for target in store.watchlist.targets}
    return [
        (name, listed[spelling])
        for name in names
        for spelling in map(target_name, (name, *aliases.get(name, ())))
        if spelling in listed
    ]


def _posts_of(match: TargetMatch, posts: _PostCounts) -> tuple[int, int]:
    """Return how many posts name the target in the old store and in the new one."""
    old_posts, new_posts = posts
    return old_posts[match.old or ""], new_posts[match.new or ""]
