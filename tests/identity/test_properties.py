"""What holds for any mix of files, orders and nights, with invented posts whose truth is known.

A run costs far more than a post, so each seed makes hundreds of posts that clash in every way, and
gives them in a few runs.
"""

import csv
import random
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from itertools import count
from typing import NamedTuple

import pytest

from tdsc.maintenance.check import check_store
from tdsc.maintenance.mend import mend_store
from tdsc.storage import storage_path
from tests.in_process import all_content, assert_same_tables, read_table, tweet_id, write_jsonl
from tests.scoring.unscored import deliver, purge, rescore

START = datetime(2026, 5, 4, 9, 0, tzinfo=UTC)
LOCAL = timezone(timedelta(hours=-4))
NAMES = ["ann", "bob", "cat"]
AUTHORS = [*NAMES, "1079769536730140673", "1179769536730140675"]
TIMES = {
    "zoned": lambda time: time.astimezone(LOCAL).isoformat(),
    "utc": lambda time: f"{time:%F %T}",
    "minute": lambda time: f"{time:%F %H:%M}",
    "date": lambda time: f"{time:%F}",
}
KEPT = {"keep_columns": ["truth"]}


class Truth(NamedTuple):
    id: str
    time: datetime
    author: str
    text: str


def scientific(number):
    return f"{Decimal(number):.5E}"


def fifteen_digits(number):
    return number[:15].ljust(len(number), "0")


class World:
    """Exports whose posts share times, texts, authors and row numbers, but are all different.

    An author has a text once a day. Posts with no author share their text only inside one export.
    """

    def __init__(self, seed, folder, exports=3, with_authors=0.6):
        self.random, self._folder, self._files = random.Random(seed), folder, count()
        self.exports, sequence = [[] for _ in range(exports)], count(1)
        for topic in range(60):
            home = self.random.choice(self.exports)
            is_open = self.random.random() < with_authors / 2
            authors = [author for author in AUTHORS if self.random.random() < with_authors]
            authors += [] if is_open else [""] * self.random.randrange(6)
            for author in authors:
                time = START + timedelta(
                    days=topic % 2, seconds=self.random.choice([0, 7, 61, 900])
                )
                # Each text is the start of longer ones.
                text = f"Bell {topic % 20}" + " again" * (topic // 20)
                post = Truth(tweet_id(time.isoformat(), next(sequence) * 257), time, author, text)
                (self.random.choice(self.exports) if is_open else home).append(post)

    @property
    def posts(self):
        return [post for export in self.exports for post in export]

    def saved(self, posts, ids=None, times=None, rounding=None):
        """Write posts in a new order, with real ids, row numbers or as a spreadsheet would."""
        ids = ids or self.random.choice(["real", "numbered"])
        written = TIMES[times or self.random.choice(list(TIMES))]
        posts, first = self.random.sample(posts, len(posts)), self.random.randrange(3)
        path = self._folder / f"{next(self._files)}.csv"
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "date", "author", "text", "truth"])
            for number, post in enumerate(posts, first):
                row = [{"real": post.id, "numbered": str(number), "none": ""}[ids], post.author]
                own_id, author = (
                    rounding(cell) if rounding and len(cell) > 15 else cell for cell in row
                )
                writer.writerow([own_id, written(post.time), author, post.text, f"t{post.id}"])
        return path

    def copy_of(self, posts):
        rounding = self.random.choice([None, None, scientific, fifteen_digits])
        return self.saved(posts, self.random.choice(["real", "numbered", "none"]), None, rounding)

    def deliver_by_night(self, store, files, nights):
        files = self.random.sample(files, len(files))
        return [deliver(store, *files[night::nights], **KEPT) for night in range(nights)]


def truths_in(store):
    return sorted(row["truth"].removeprefix("t") for row in read_table(store, "posts"))


def texts_counted(store):
    return Counter(row["text"] for row in read_table(store, "posts"))


@pytest.mark.parametrize("seed", range(2))
def test_1_records_with_other_texts_or_authors_are_never_one_post(tmp_path, store, seed):
    world = World(seed, tmp_path, exports=6, with_authors=0.8)
    world.deliver_by_night(store, [world.saved(export) for export in world.exports], nights=3)
    assert truths_in(store) == sorted(post.id for post in world.posts)


@pytest.mark.parametrize("seed", range(2))
def test_2_an_export_that_is_given_again_adds_nothing_in_any_order(tmp_path, store, seed):
    world = World(seed, tmp_path, exports=4)
    firsts = [world.saved(export) for export in world.exports]
    copies = [world.copy_of(export) for export in world.exports * 3]
    deliver(store, *firsts, **KEPT)
    assert [run.posts_scored for run in world.deliver_by_night(store, copies, nights=2)] == [0, 0]
    assert texts_counted(store) == Counter(post.text for post in world.posts)
    world.deliver_by_night(tmp_path / "other", firsts + copies, nights=3)
    assert_same_tables(store, tmp_path / "other")


@pytest.mark.parametrize("seed", range(2))
def test_3_rows_of_one_file_with_no_author_stay_different_posts(tmp_path, store, seed):
    world = World(seed, tmp_path, exports=2, with_authors=0)
    viral = Truth("", START, "", "RT @ann: Vote Bell")
    world.exports[0] += [viral._replace(id=tweet_id("2026-05-04T08:59:59Z", n)) for n in range(500)]
    files = [world.saved(export, "numbered") for export in world.exports]
    # Part of an export may come with real ids, and stands for only as many rows as it has.
    files += [world.saved(export[::2], "real") for export in world.exports]
    files += [world.saved(export, "numbered") for export in world.exports]
    world.deliver_by_night(store, files, nights=3)
    assert texts_counted(store) == Counter(post.text for post in world.posts)
    assert check_store(storage_path(store)).faults == []


@pytest.mark.parametrize("seed", range(2))
def test_4_a_purge_or_notice_never_takes_another_authors_post(tmp_path, store, seed):
    world = World(seed, tmp_path, exports=4, with_authors=0.8)
    real, numbered, *later = world.exports
    deliver(store, world.saved(real, "real"), world.saved(numbered, "numbered"), **KEPT)
    ids = {row["truth"].removeprefix("t"): row["post_id"] for row in read_table(store, "posts")}
    listed, noticed = world.random.sample(real + numbered, 30), world.random.sample(real, 8)
    assert purge(store, *(ids[post.id] for post in listed), "999", "1000").posts == len(listed)
    gone = {*listed, *noticed}
    deleted = [post.id for post in noticed] + [str(number) for number in range(40)]
    notices = [{"delete": {"status": {"id_str": post_id}}} for post_id in deleted]
    reposts = [  # of the same words by someone else, and of the purged posts themselves
        post._replace(id=f"{post.id}{name}", author=f"fan {n}", text=f"RT @{name}: {post.text}")
        for n, post in enumerate(listed)
        for name in ("someone", post.author)
        if post.author in NAMES
    ]
    files = [world.saved(export, "numbered") for export in (*later, reposts)]
    world.deliver_by_night(store, [write_jsonl(tmp_path / "notices.jsonl", notices), *files], 2)
    expected = [*world.posts, *(post for post in reposts if "@someone" in post.text)]
    assert truths_in(store) == sorted(post.id for post in expected if post not in gone)


@pytest.mark.parametrize("seed", range(2))
def test_5_what_was_purged_stays_out(tmp_path, store, seed):
    """tests/released has the same for an upgrade."""
    world = World(seed, tmp_path, exports=4)
    for number, export in enumerate(world.exports):
        export += [
            Truth(
                tweet_id(START.isoformat(), 4000 + 9 * number + n),
                START,
                author,
                f"Secret {number}{n}",
            )
            for n, author in enumerate([*AUTHORS[2:4], ""])
        ]
    forms = [("real", None), ("numbered", "date"), ("numbered", None)]
    files = [world.saved(export, *form) for export, form in zip(world.exports, forms, strict=False)]
    world.exports[3] = [post for post in world.exports[3] if post.author or "Secret" in post.text]
    deliver(store, *files, world.saved(world.exports[3], "none", "date"), **KEPT)
    posts = read_table(store, "posts")
    listed = [row for row in posts if "Secret" in row["text"] or world.random.random() < 0.1]
    # A label that two days have is ambiguous, and is then left alone.
    purge(store, *(row["post_id"] for row in listed))
    kept = texts_counted(store)
    purged = {row["text"] for row in listed} - kept.keys()
    assert len([text for text in purged if "Secret" in text]) >= 6

    def assert_purged(folder):
        assert texts_counted(folder) == kept
        content = all_content(folder)
        assert [text for text in purged if f"'{text}'" in content] == []

    for file in [*store.glob("records/*"), *store.glob("index/*"), store / "ledger.json"]:
        file.unlink()
    mend_store(storage_path(store))
    deliver(store, *tmp_path.glob("*.csv"), **KEPT)
    assert_purged(store)
    zone = ["Asia/Tokyo", "America/Los_Angeles"][seed % 2]
    if seed % 2:
        (store / "author.key").unlink()
    assert rescore(store, tmp_path / "new", timezone=zone, keep_columns=[]).missing == 0
    assert_purged(tmp_path / "new")
    if not seed % 2:
        deliver(store, *(world.saved(export, "numbered") for export in world.exports), **KEPT)
        assert_purged(store)
