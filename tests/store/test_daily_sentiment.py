import random
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from tdsc.records import LABELS
from tdsc.store.tables import CORRECTED_SHARES
from tests.in_process import read_table
from tests.store.records import leaning, mention, scored


def in_a_slow_loop(posts):
    """Yield the rows of the daily table, from its definition in docs/reference/tables.md."""
    votes = defaultdict(list)
    for post, mentions, _ in posts:
        for target in {row[0] for row in mentions}:
            scores = [row[-3:] for row in mentions if row[0] == target]
            votes[post.day, target].append((post, len(scores), np.mean(scores, axis=0)))
    for day, target in sorted(votes, key=lambda key: (key[0], -len(votes[key]), key[1])):
        of_target = votes[day, target]
        labels = Counter(LABELS[shares.argmax()] for _, _, shares in of_target)
        by_author, by_text = defaultdict(list), defaultdict(list)
        for post, _, shares in of_target:
            by_author[post.author or post.post_id].append(shares.argmax() - 1)
            if not post.is_retweet:
                by_text[post.text].append(shares.argmax() - 1)
        yield {
            "target": target,
            "posts": len(of_target),
            "mentions": sum(count for _, count, _ in of_target),
            "authors": len(by_author),
            **{label: labels[label] for label in LABELS},
            "net_sentiment": (labels["positive"] - labels["negative"]) / len(of_target),
            "net_sentiment_by_author": np.mean(list(map(np.mean, by_author.values()))),
            "net_sentiment_original": np.mean(list(map(np.mean, by_text.values()))),
        }


def test_a_post_votes_once_with_the_mean_of_its_mentions(add, tmp_path):
    twice = mention("may", (0.6, 0.4, 0), "place"), mention("may", (0, 0.4, 0.6))
    once = mention("may", (0.1, 0.1, 0.8), "organization")
    add(tmp_path, [scored(1, *twice, author=""), scored(2, once, author=""), scored(3)])
    assert read_table(tmp_path, "target_sentiment") == [
        {
            "target": "may",
            "target_type": "organization",
            "posts": 2,
            "mentions": 3,
            "authors": 2,
            "negative": 0,
            "neutral": 1,
            "positive": 1,
            "net_sentiment": 0.5,
            "ci_low": None,
            "ci_high": None,
            "net_sentiment_original": 0.5,
            "net_sentiment_by_author": 0.5,
            **dict.fromkeys(["net_sentiment_corrected", *CORRECTED_SHARES]),
            "date": "2026-05-04",
        }
    ]


def test_the_commonest_type_wins(add, tmp_path):
    add(tmp_path, [scored(1, mention(kind="place"), mention(kind="place"), mention(kind="other"))])
    assert read_table(tmp_path, "target_sentiment")[0]["target_type"] == "place"


@pytest.mark.parametrize("seed", range(3))
def test_the_daily_table_agrees_with_a_slow_loop(add, tmp_path, seed):
    rng = random.Random(seed)

    def any_mention():
        weights = [rng.random() for _ in range(3)]
        return mention(rng.choice("abcdefgh"), [weight / sum(weights) for weight in weights])

    posts = [
        scored(
            number,
            *(any_mention() for _ in range(rng.randrange(5))),
            day=rng.choice([4, 5]),
            author=rng.choice(["", *"uvwxyz"]),
            text=rng.choice("abcdefgh"),
            retweet=rng.random() < 0.2,
        )
        for number in range(200)
    ]
    add(tmp_path, posts)
    expected = pd.DataFrame(in_a_slow_loop(posts))
    daily = pd.read_parquet(tmp_path / "target_sentiment")[expected.columns]
    pd.testing.assert_frame_equal(daily, expected, check_dtype=False, atol=1e-6)


def test_one_account_that_repeats_an_attack_moves_only_the_net_sentiment_by_post(add, tmp_path):
    crowd = [scored(n, leaning(0.6), author=f"a{n}", text=f"post {n}") for n in range(99)]
    flood = [scored(f"x{n}", leaning(-0.9), author="troll", text="liar") for n in range(10_000)]
    [row] = read_table(add(tmp_path, crowd + flood), "target_sentiment")
    assert row["net_sentiment"] == pytest.approx((99 - 10_000) / 10_099)
    assert row["net_sentiment_original"] == pytest.approx((99 - 1) / 100)
    assert row["net_sentiment_by_author"] == pytest.approx((99 - 1) / 100)


def test_retweets_have_no_original_vote(add, tmp_path):
    posts = [
        scored(1, leaning(0.6)),
        scored(2, leaning(-0.9), leaning(0, "bell"), text="RT", retweet=True),
    ]
    rows = read_table(add(tmp_path, posts), "target_sentiment")
    assert [row["net_sentiment_original"] for row in rows] == [1, None]


def test_the_interval_of_five_single_posts_is_students_and_four_have_none(add, tmp_path):
    nets = [-1, 0, 0, 0, 1]
    posts = [scored(n, leaning(net), author=f"a{n}", text=f"{n}") for n, net in enumerate(nets)]
    [four] = read_table(
        add(tmp_path, [*posts[:4], scored(9, leaning(0), author="a0")]), "target_sentiment"
    )
    assert (four["posts"], four["ci_low"], four["ci_high"]) == (5, None, None)
    [five] = read_table(add(tmp_path, posts, purge=["9"]), "target_sentiment")
    expected = scipy.stats.ttest_1samp(nets, 0).confidence_interval()
    assert (five["ci_low"], five["ci_high"]) == pytest.approx(tuple(expected), abs=1e-6)


def test_posts_with_no_author_are_each_their_own_but_alone_give_no_interval(add, tmp_path):
    nets = [-1, 0, 0, 0, 1]
    add(tmp_path, [scored(n, leaning(net), author="", text=f"{n}") for n, net in enumerate(nets)])
    [alone] = read_table(tmp_path, "target_sentiment")
    assert (alone["authors"], alone["ci_low"]) == (5, None)
    [row] = read_table(add(tmp_path, [scored(9, author="gull")]), "target_sentiment")
    expected = scipy.stats.ttest_1samp(nets, 0).confidence_interval()
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize("vote", [-1, 0, 1])
@pytest.mark.parametrize("authors", [5, 20, 300])
def test_where_all_agree_the_interval_leaves_room_for_two_who_do_not(add, tmp_path, vote, authors):
    posts = [scored(n, leaning(0.6 * vote), author=f"a{n}", text=f"{n}") for n in range(authors)]
    [row] = read_table(add(tmp_path, posts), "target_sentiment")
    assert row["net_sentiment"] == vote
    assert row["ci_low"] <= max(vote - 1.9 / authors, -1)
    assert row["ci_high"] >= min(vote + 1.9 / authors, 1)
    assert row["ci_high"] - row["ci_low"] < 6 / authors


@pytest.mark.parametrize("names_its_original", [False, True])
def test_a_retweet_with_its_mark_is_a_copy_of_its_original(add, tmp_path, names_its_original):
    """Six texts with twenty retweets each are six opinions, as Student's interval takes them."""
    nets = [-1, -1, 0, 0, 0, 1]
    posts = [
        scored(n, leaning(net), author=f"a{n}", text=f"text {n}") for n, net in enumerate(nets)
    ]
    posts += [
        scored(
            f"r{n}-{copy}",
            leaning(net),
            author=f"b{n}-{copy}",
            text=f"RT @{'aA'[copy % 2]}{n}: text {n}",
            retweet=True,
            original_ids=[str(10**12 + n)] if names_its_original else [],
        )
        for n, net in enumerate(nets)
        for copy in range(20)
    ]
    [row] = read_table(add(tmp_path, posts), "target_sentiment")
    expected = scipy.stats.ttest_1samp(nets, 0).confidence_interval()
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(expected), abs=1e-6)
