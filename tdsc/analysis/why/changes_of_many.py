"""Finds the turning points of many targets at once, and the themes of their most marked changes.

This is `tdsc why` without the themes of the whole range, for which most of its posts are read.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tdsc.analysis.time_range import TimeRange
from tdsc.analysis.votes import Votes
from tdsc.analysis.why.answer import (
    MOST_POSTS_READ,
    MOST_POSTS_READ_BEFORE,
    days_loaded_before,
    stretches_at_turns,
)
from tdsc.analysis.why.figures import describe_turns
from tdsc.analysis.why.posts_to_read import PostsToRead, Stretch
from tdsc.analysis.why.turning_points import search_turning_points
from tdsc.analysis.why.what_was_said import WhatWasSaid
from tdsc.store.reader import Store

LEAST_POSTS_READ = 20_000
SHARE_OF_POSTS_READ = 0.1
"""Finding themes is slow, so only this share of the targets' posts is read, if that is more."""


class _Change(NamedTuple):
    """A change's description, to which its themes may be added, and the posts that they need."""

    description: dict[str, Any]
    now: Stretch
    before: Stretch


class Changes(NamedTuple):
    """Some targets' turning points, and what was said in the moves of the last day, by target.

    A turning point is as in `tdsc why --json`, but in a large store only some have their themes.
    Nearly all posts name a target that is `unanchored`, so its volume may be the collector's doing.
    """

    turning_points: dict[str, list[dict[str, Any]]]
    unanchored: set[str]
    said_in_moves: dict[str, dict[str, Any]]


def first_day_searched(store: Store, first_day: str) -> str:
    """Return the first day to load, so that turning points can be found from `first_day` on."""
    return min([*days_loaded_before(store, first_day), first_day])


def changes_of(
    votes: Votes,
    targets: Sequence[str],
    days: Sequence[str],
    moves: Mapping[str, Sequence[str]],
) -> Changes:
    """Find the targets' turning points on these days, and the themes of the last day's `moves`.

    `moves` has, by target, the days that the last one is compared with. `votes` must reach back to
    `first_day_searched`. This narrows its range to start there.
    """
    database = votes.database
    since = first_day_searched(votes.store, days[0])
    votes.set_range(TimeRange.between(since, days[-1], votes.times.zone.key))
    database.create_list("since", [since])
    database.run("delete from day_totals where day < (from since)")
    search = search_turning_points(database, targets, days[0])

    turns = [
        _Change(point, *stretches)
        for point, stretches in zip(
            describe_turns(votes, search), stretches_at_turns(votes, search), strict=True
        )
    ]
    of_last_day = [
        _Change(
            {},
            Stretch(target, days[-1], days[-1], MOST_POSTS_READ),
            Stretch(target, before[0], before[-1], MOST_POSTS_READ_BEFORE),
        )
        for target, before in moves.items()
    ]
    _add_what_was_said(votes, _worth_reading(votes, turns, targets) + of_last_day)
    points = defaultdict(list)
    for turn in turns:
        points[turn.now.target].append(turn.description)
    said_in_moves = {move.now.target: move.description for move in of_last_day}
    return Changes(dict(points), search.unanchored, said_in_moves)


def _worth_reading(votes: Votes, turns: list[_Change], targets: Sequence[str]) -> list[_Change]:
    """Choose the turning points that get themes, within the number of posts that may be read.

    `turns` has each target's most marked first. That one comes first for all targets. Among the
    rest, those of the earlier `targets` and the more marked go first. At least one is chosen.
    """
    posts_by_day = defaultdict[str, dict[str, int]](dict)
    query = "select target, day, count(*) from votes group by all"
    for target, day, posts in votes.database.rows(query):
        posts_by_day[target][day] = posts

    def posts_in(stretch: Stretch) -> int:
        days = posts_by_day[stretch.target].items()
        total = sum(posts for day, posts in days if stretch.first_day <= day <= stretch.last_day)
        return min(total, stretch.most)

    ranks = Counter[str]()
    priorities = []
    for turn in turns:
        target = turn.now.target
        ranks[target] += 1
        priorities.append((ranks[target] > 1, ranks[target] * (targets.index(target) + 1)))
    all_posts = sum(sum(days.values()) for days in posts_by_day.values())
    posts_left = max(LEAST_POSTS_READ, SHARE_OF_POSTS_READ * all_posts)
    chosen: list[_Change] = []
    for place in sorted(range(len(turns)), key=priorities.__getitem__):
        posts = posts_in(turns[place].now) + posts_in(turns[place].before)
        if posts <= posts_left or not chosen:
            posts_left -= posts
            chosen.append(turns[place])
    return chosen


def _add_what_was_said(votes: Votes, changes: list[_Change]) -> None:
    """Add to each change's description what sets its posts apart from those before."""
    if not changes:
        return
    to_read = PostsToRead(votes, (stretch for _, *stretches in changes for stretch in stretches))
    for target in dict.fromkeys(change.now.target for change in changes):
        said = WhatWasSaid(to_read, target, votes.store.settings, may_quote=False)
        for description, now, before in changes:
            if now.target == target:
                description["themes_to"] = now.last_day
                description |= said.describe(now, before, is_change=True)
