"""A draft never makes the count worse than no draft, on invented posts whose people are known.

Every mention that is found with no watchlist must still be found with the draft. It must keep its
target, or go to the person whom it means.
"""

import random
from datetime import UTC, datetime
from typing import NamedTuple

import pytest

from tdsc.config.watchlist import Watchlist
from tdsc.mentions.drafting.draft_or_check import draft_watchlist
from tdsc.mentions.drafting.post_sample import PostSample
from tdsc.mentions.drafting.workers import Workers
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import Entity, Post

SURNAMES = ["Okafor", "Whitfield", "Lindqvist", "Marchetti", "Tanaka", "Brennan"]
GIVEN_NAMES = ["Kamira", "Donald", "Gregory", "Yelena", "Tobias", "Patricia", "Ifeoma", "Marcus"]
GIVEN_NAMES_OF_RELATIVES = ["Hunter", "Usha", "Eric", "Erica", "Bill", "Zofia", "Jill", "Quentin"]
OTHER_SURNAMES = ["Faulkner", "Dravid", "Madoff"]


class Planted(NamedTuple):
    """A post with one name in it, at `span`, which means `person`."""

    text: str
    span: tuple[int, int]
    person: str
    is_misspelled: bool = False


def misspelled(word, rng):
    """Drop, double, swap or change a letter that is neither the first nor the last."""
    at = rng.randrange(1, len(word) - 2)
    slips = ["", word[at] * 2, "a" if word[at] != "a" else "o"]
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return rng.choice([swapped, *(word[:at] + slip + word[at + 1 :] for slip in slips)])


def planted(name, person, times, before="I saw ", is_misspelled=False):
    span = len(before), len(before) + len(name)
    return [Planted(f"{before}{name} today", span, person, is_misspelled)] * times


def posts_on_a_family(given_name, surname, rng):
    leader = f"{given_name} {surname}"
    posts = planted(leader, leader, rng.randint(40, 60))
    posts += planted(surname, leader, rng.randint(40, 200))
    for name in (
        f"{surname}s",
        f"{leader}s",
        misspelled(surname, rng),
        f"{misspelled(given_name, rng)} {surname}",
        f"{given_name} {misspelled(surname, rng)}",
    ):
        posts += planted(name, leader, rng.randint(2, 3), is_misspelled=True)
    for other in rng.sample(GIVEN_NAMES_OF_RELATIVES, 3):
        relative = f"{other} {surname}"
        posts += planted(relative, relative, rng.randint(1, 3))
        posts += planted(f"{relative}s", relative, rng.randint(0, 1))
        posts += planted(surname, leader, 1, before=f"Thanks {other}\n")
    stranger = f"{surname} {rng.choice(OTHER_SURNAMES)}"
    posts += planted(stranger, stranger, 1)
    # The recogniser now and then takes the verb for a given name.
    posts += planted(f"Will {surname}", leader, 2, before="")
    return posts + planted(surname, leader, 3, before="So: Will ")


def person_named(target, posts):
    """Return whom the posts mean by the name that a draft gave to a target."""
    return next(post.person for post in posts if post.text[slice(*post.span)] == target)


@pytest.mark.parametrize("seed", range(25))
def test_a_draft_loses_no_mention_and_moves_none_to_another_person(seed):
    rng = random.Random(seed)
    families = zip(rng.sample(GIVEN_NAMES, 3), rng.sample(SURNAMES, 3), strict=True)
    posts = [post for family in families for post in posts_on_a_family(*family, rng)]
    spans = {post.text: post.span for post in posts}

    def recogniser(texts):
        return [[Entity(*spans[text], "person")] for text in texts]

    moment = datetime(2026, 5, 4, tzinfo=UTC)
    rows = [Post(str(n), moment, "", "", post.text, False, [], []) for n, post in enumerate(posts)]
    entries = draft_watchlist(PostSample.of([rows]), Workers(recogniser)).entries
    draft = WatchlistMatcher(Watchlist(targets=[entry.target for entry in entries]))

    for post in set(posts):
        [[before]] = find_mentions([post.text], recogniser)
        [mentions] = find_mentions([post.text], recogniser, draft)
        after = {m.target for m in mentions if m.start < before.end and before.start < m.end}
        assert len(after) == 1, post
        [target] = after
        if post.is_misspelled:
            assert target == post.person, post
        elif target != before.target:
            assert person_named(target, posts) == post.person, (post, target)
