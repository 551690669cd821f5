"""Puts together the answer to `tdsc why`."""

from itertools import accumulate, chain
from typing import Any, NamedTuple

from tdsc.analysis.post_filter import EVERY_POST, PostFilter
from tdsc.analysis.target_names import watched_names
from tdsc.analysis.time_range import TimeRange, When, parse_moment
from tdsc.analysis.votes import Votes, load_votes
from tdsc.analysis.why.figures import describe_turns, range_figures
from tdsc.analysis.why.posts_to_read import PostsToRead, Stretch
from tdsc.analysis.why.topics import targets_by_topic, topics_on
from tdsc.analysis.why.turning_points import Search, search_turning_points
from tdsc.analysis.why.what_was_said import WhatWasSaid
from tdsc.stats.intervals import LEAST_AUTHORS
from tdsc.stats.turning_points import DAYS_BEFORE, LONGEST_SPIKE
from tdsc.store.reader import Store

DAYS_LOADED_BEFORE = 56
"""The first days of a range are compared with those before it, which also show the usual noise."""
MOST_POSTS_READ = 50_000
"""Themes come from a random sample of a stretch of time that has more posts."""
MOST_POSTS_READ_BEFORE = 10_000
POSTS_ENOUGH_FOR_THEMES = 200
LOST_FILES_NAMED = 3


class Why(NamedTuple):
    """The answer about one target, as `tdsc why --json` prints it, and notes for the user."""

    answer: dict[str, Any]
    notes: list[str]


def why_of(
    store: Store, name: str, start: When = None, end: When = None, where: PostFilter = EVERY_POST
) -> Why:
    """Find a target's turning points, themes and topics between two days or times.

    The search also sees the days before the range, so that its first day can be a turning point.
    """
    times = TimeRange.between(start, end, store.settings.timezone)
    days = times.days_touched(store.days())
    earlier = days_loaded_before(store, days[0]) if days else []
    since = parse_moment([*earlier, *days][0], times.zone) if days else times.start
    topics = topics_on(store.watchlist)
    names = [name, *sorted(watched_names(store) if topics else ())]
    with load_votes(store, times._replace(start=since), names, where=where) as votes:
        target = votes.targets[0]
        search = search_turning_points(votes.database, [target], days[0])
        points = describe_turns(votes, search)
        at_points = stretches_at_turns(votes, search)
        of_range = _stretches_of_range(target, days, earlier)

        votes.notes.clear()  # Those about the range are made again.
        votes.set_range(times)
        votes.note_unwatched()
        to_read = PostsToRead(votes, chain(*at_points, of_range))
        said = WhatWasSaid(to_read, target, store.settings, may_quote=True)
        answer = {
            "target": target,
            "from": days[0],
            "to": days[-1],
            "where": str(where) or None,
            **range_figures(votes, target),
            "days_compared": len(search.days),
            "turning_points": [
                point | {"themes_to": now.last_day} | said.describe(now, before, is_change=True)
                for point, (now, before) in zip(points, at_points, strict=True)
            ],
            **said.describe(*of_range, is_change=False),
            "topics": targets_by_topic(votes, topics),
        }
        return Why(answer, [*votes.notes, *_notes(answer, search, to_read.lost_files)])


def days_loaded_before(store: Store, first_day: str) -> list[str]:
    """Return the store's days that a search for turning points sees before its first day."""
    return [day for day in store.days() if day < first_day][-DAYS_LOADED_BEFORE:]


def _stretches_of_range(
    target: str, days: list[str], earlier: list[str]
) -> tuple[Stretch, Stretch]:
    """Return the days that the range's themes come from, and the days before, which may be none."""
    before = earlier[-DAYS_BEFORE:] or [""]
    return (
        Stretch(target, days[0], days[-1], MOST_POSTS_READ),
        Stretch(target, before[0], before[-1], MOST_POSTS_READ_BEFORE),
    )


def stretches_at_turns(votes: Votes, search: Search) -> list[tuple[Stretch, Stretch]]:
    """Return the days that each turning point's themes come from, and the days before it.

    Of a long change, only the first week is read, and later days while there are too few posts.
    The days of the target's next turning point are never read.
    """
    counts = votes.database.rows("select target, day, count(*) from votes group by all")
    posts = {(target, day): count for target, day, count in counts}
    stretches = []
    for turn in search.turns:
        target, change = turn.target, turn.change
        before = search.days[change.first : change.start]
        starts = (other.change.start for other in search.turns if other.target == target)
        end = min(
            change.end, *(start for start in starts if start > change.start), len(search.days)
        )
        after = search.days[change.start : end]
        running = accumulate(posts.get((target, day), 0) for day in after)
        days_with_too_few = sum(total < POSTS_ENOUGH_FOR_THEMES for total in running)
        opening = after[: max(days_with_too_few + 1, LONGEST_SPIKE)]
        stretches.append(
            (
                Stretch(target, opening[0], opening[-1], MOST_POSTS_READ),
                Stretch(target, before[0], before[-1], MOST_POSTS_READ_BEFORE),
            )
        )
    return stretches


def _notes(answer: dict[str, Any], search: Search, lost_files: list[str]) -> list[str]:
    """Return what the user should know about the limits of one target's answer."""
    notes = []
    target, lacking = answer["target"], answer["posts_without_text"]
    chosen = answer["posts_read"] + lacking
    if chosen < answer["posts"]:
        notes.append(
            f"The themes of {target} come from a random sample of {chosen:,} of its "
            f"{answer['posts']:,} posts. Quote their shares, not their counts."
        )
    if lacking:
        more = ", and more" if len(lost_files) > LOST_FILES_NAMED else ""
        cause = f" Gone or changed: {', '.join(lost_files[:LOST_FILES_NAMED])}{more}."
        notes.append(
            f"The themes of {target} lack {lacking:,} of {chosen:,} posts, as the store keeps no "
            f"text and its inputs no longer have them.{cause if lost_files else ''}"
        )
    if answer["authors"] >= LEAST_AUTHORS and answer["ci_low"] is None:
        notes.append(
            "Authors are unknown here, so changes in net sentiment cannot be tested, and a theme "
            "may be the work of one account."
        )
    has_volume = any("volume" in point["measures"] for point in answer["turning_points"])
    if has_volume and target in search.unanchored:
        notes.append(
            f"Nearly every post names {target}, so a change in volume may also be a change in how "
            "the posts were collected."
        )
    return notes
