"""Each post counts once, and no two count as one, whatever their files did to ids and times."""

import unicodedata
from decimal import Decimal

import pytest

from tdsc.readers.trusted_ids import is_trusted
from tests.in_process import assert_same_tables, read_table, texts_in, tweet_id, write_jsonl
from tests.scoring.unscored import deliver, purge

HEADER = "id,date,author,text"
TEXT = "Marcus Bell lied to us again"
TIMES = [f"2026-05-04T10:0{n}:17Z" for n in range(6)]
TWEETS = [
    (tweet_id(time, 1), time, str(1079769536730140672 + n * 4097), f"{TEXT}, part {n}")
    for n, time in enumerate(TIMES)
]


@pytest.fixture
def in_any_order(tmp_path):
    """Return a function that scores two files in each order, and returns the one result."""

    def run(first, second):
        for name, order in (("forward", (first, second)), ("backward", (second, first))):
            for file in order:
                deliver(tmp_path / name, file)
        assert_same_tables(tmp_path / "forward", tmp_path / "backward")
        return tmp_path / "forward"

    return run


def as_scientific(number):
    return f"{Decimal(number):.5E}"


def as_15_digits(number):
    return number[:15].ljust(len(number), "0")


def as_float(number):
    return str(int(float(number)))


@pytest.mark.parametrize(
    ("platform", "trusted", "labels"),
    [
        (None, "1467810369 x2051240415851446273 9f86d081884c7d65", "1 9999999 row-5 0000000001"),
        (None, "123e4567-e89b-12d3-a456-abc614174000", "batch2-row17 20260504-17 k3x9a1b"),
        (None, "https://x.com/i/status/2051240415851446273", "derived-9f86d081884c7d659a2feaa0"),
        ("twitter", "2051240415851446273", "20"),
        ("reddit", "k3x9a1b kxyz123 t3_1abcde", "1 t3_1 t3_123456 post1"),
        ("telegram", "c/1500/1", "1"),
    ],
)
def test_which_ids_are_trusted(platform, trusted, labels):
    ids = [*trusted.split(), *labels.split()]
    assert [post_id for post_id in ids if is_trusted(post_id, platform)] == trusted.split()


def test_numbered_tables_that_look_like_reddits_lose_no_post(write_csv, store):
    header = "id,date,author,title,body,num_comments"
    rows = {
        name: [(n, "2026-05-04", f"{name}{n}", f"{name} {n}", TEXT, 0) for n in (1, 2, 3)]
        for name in "ab"
    }
    deliver(store, *(write_csv(f"{name}.csv", header, table) for name, table in rows.items()))
    posts = read_table(store, "posts")
    assert len(posts) == len({post["post_id"] for post in posts}) == 6
    assert read_table(store, "target_sentiment")[0]["posts"] == 6


def test_two_rows_0_of_one_second_with_no_author_are_two_posts(write_csv, store):
    texts = [TEXT, f"{TEXT} and again", "Rain"]
    deliver(
        store,
        *(write_csv(f"{len(text)}.csv", "id,date,text", [(0, TIMES[0], text)]) for text in texts),
    )
    assert texts_in(store) == texts


def test_an_export_with_shifted_rows_or_with_real_ids_adds_nothing(write_csv, store):
    rows = [
        (TIMES[n % 6], f"author {n % 50}" if n % 3 else "", f"{TEXT} {n % 131}") for n in range(393)
    ]
    ids = {
        "numbered": range(393),
        "shifted": range(1, 394),
        "real": [tweet_id(time, n + 1) for n, (time, *_) in enumerate(rows)],
    }
    for name, post_ids in ids.items():
        file = write_csv(
            f"{name}.csv",
            HEADER,
            [(post_id, *row) for post_id, row in zip(post_ids, rows, strict=True)],
        )
        assert deliver(store, file).posts_scored == (393 if name == "numbered" else 0)
        assert len(read_table(store, "posts")) == 393
    assert {post["post_id"] for post in read_table(store, "posts")} == set(ids["real"])


def test_a_trusted_id_joins_records_unless_they_differ_in_two_things(write_csv, in_any_order):
    first = ("2026-05-04 10:00", "gull", TEXT)
    one_post = [
        ("2026-04-05 10:00", "gull", TEXT),
        ("2026-05-04 10:00", "tern", TEXT),
        ("2026-05-04 10:00", "4711", TEXT[:15]),
    ]
    two_posts = [("2026-05-04 10:00", "tern", "Rain"), ("2026-05-04 10:20", "gull", "Rain")]
    rows = [(f"1093485739{n}", *row) for n, row in enumerate([*one_post, *two_posts])]
    firsts = write_csv("a.csv", HEADER, [(row[0], *first) for row in rows])
    store = in_any_order(firsts, write_csv("b.csv", HEADER, rows))
    assert texts_in(store) == [TEXT] * 5 + ["Rain"] * 2


def test_a_time_with_a_zone_decides_the_day(write_csv, in_any_order):
    ids = ["7", "", tweet_id("2026-05-05T03:30Z", 1), "8", "", tweet_id("2026-05-05T03:30Z", 2)]
    local = [
        (post_id, ["2026-05-04 23:30", "2026-05-04"][n // 3], "gull", n)
        for n, post_id in enumerate(ids)
    ]
    zoned = [(post_id, "2026-05-04T23:30-04:00", *rest) for post_id, _, *rest in local]
    store = in_any_order(write_csv("a.csv", HEADER, local), write_csv("b.csv", HEADER, zoned))
    for table in ("posts", "mentions"):
        times = [f"{row['created_at']:%d %H:%M}" for row in read_table(store, table)]
        assert times == ["05 03:30"] * 6
    assert [row["date"] for row in read_table(store, "target_sentiment")] == ["2026-05-05"]


def test_one_source_may_have_the_whole_text_and_another_the_zone(write_csv, in_any_order):
    post_id = tweet_id("2026-05-05T03:30:12Z")
    numbered = ("1", "2026-05-05 03:30:12", "gull", TEXT)  # has the one's text and the other's time
    store = in_any_order(
        write_csv("a.csv", HEADER, [(post_id, "2026-05-04 23:30:12", "gull", TEXT), numbered]),
        write_csv("api.csv", HEADER, [(post_id, "2026-05-05T03:30:12Z", "4711", TEXT[:15])]),
    )
    [post] = read_table(store, "posts")
    assert (post["date"], post["text"]) == ("2026-05-05", TEXT)
    assert [row["date"] for row in read_table(store, "mentions")] == ["2026-05-05"]


def test_an_hourly_bot_with_no_ids_loses_no_post(write_csv, store):
    rows = [(f"2026-05-04T{hour:02}:30:00-04:00", "bot", TEXT) for hour in range(24)]
    resaved = [(time[:16], author, text) for time, author, text in rows[:3]]
    header = "date,author,text"
    deliver(store, write_csv("a.csv", header, rows), write_csv("b.csv", header, resaved))
    assert len(read_table(store, "posts")) == 24


@pytest.mark.parametrize("rounded", [as_scientific, as_15_digits, as_float])
def test_a_purge_and_a_file_with_rounded_ids_in_any_order(write_csv, store, tmp_path, rounded):
    """The file has the tweets twice, as a spreadsheet saves them: rounded, and with no seconds."""
    rows = [(rounded(i), f"5/4/2026 {t[11:16]}", rounded(a), text) for i, t, a, text in TWEETS]
    resaved, order = write_csv("resaved.csv", HEADER, rows * 2), {"date_order": "month-first"}
    deliver(store, resaved, **order)
    purged = purge(store, TWEETS[0][0])
    assert (purged.posts, len(purged.doubts.rounded)) == (0, 6 if rounded is as_scientific else 1)
    copy = write_csv("copy.csv", HEADER, rows)
    assert "lost digits" in deliver(store, copy, **order).counts.set_aside[str(copy)]
    deliver(store, write_csv("whole.csv", HEADER, TWEETS))
    stored_ids = [row["post_id"] for row in read_table(store, "posts")]
    assert stored_ids == [tweet[0] for tweet in TWEETS[1:]]
    assert deliver(store, copy, **order).counts.skipped == {"duplicate": 5, "purged": 1}


def test_stored_and_purged_posts_are_known_in_exports_that_changed_more(write_csv, store):
    deliver(store, write_csv("whole.csv", HEADER, TWEETS[:2]))
    purge(store, TWEETS[0][0])
    known = [
        {0: lambda _: "", 2: as_15_digits},
        {0: lambda number: f"{int(as_15_digits(number)):,}"},
        {0: as_scientific, 2: as_scientific, 3: "{} ".format},
    ]
    in_doubt = [
        {0: as_scientific, 1: lambda time: time.replace("T10", " 06")[:-1], 2: as_scientific},
        {0: as_scientific, 2: lambda _: "gull"},
    ]
    files = [
        write_csv(
            f"{n}.csv",
            HEADER,
            [[changes.get(n, str)(cell) for n, cell in enumerate(row)] for row in TWEETS[:2]],
        )
        for n, changes in enumerate([*known, *in_doubt])
    ]
    summary = deliver(store, *files)
    assert summary.counts.skipped == {"duplicate": 3, "purged": 3, "file_set_aside": 4}
    assert list(summary.counts.set_aside) == list(map(str, files[3:]))


def test_authors_that_lost_digits_are_unknown_and_their_posts_stay_apart(write_csv, store):
    authors = ["1.07977E+18", "1.07977E+18", "1.07978E+18", "4711"]
    rows = [
        ("", "2026-05-04", author, f"{TEXT} {n // 2}") for n, author in enumerate(authors[::-1])
    ]
    rows[2] = ("", "2026-05-04", authors[0], f"{TEXT} 0")
    summary = deliver(store, write_csv("a.csv", "id,date,User ID,text", rows))
    keys = [row["author_key"] for row in read_table(store, "posts")]
    assert (len(keys), keys.count("unknown")) == (4, 3)
    assert read_table(store, "target_sentiment")[0]["authors"] == 4
    assert [report.rounded for report in summary.counts.files.values()] == [{"author": "User ID"}]


def test_names_that_differ_only_in_unicode_composition_are_one_author(write_csv, store):
    composed, apart = (unicodedata.normalize(form, "Zoë Peña") for form in ("NFC", "NFD"))
    rows = [(1, TIMES[0], composed, TEXT), (2, TIMES[0], apart, TEXT), (3, TIMES[1], apart, "Rain")]
    deliver(store, write_csv("a.csv", HEADER, rows))
    [day] = read_table(store, "target_sentiment")
    assert (day["posts"], day["authors"]) == (2, 1)


def test_a_handle_joins_a_name_to_a_number_but_not_two_numbers(write_csv, store):
    accounts = [(n, TIMES[0], f"471{n}", "Gull", TEXT) for n in (1, 2)]
    by_number = write_csv("a.csv", "id,date,user_id,username,text", accounts)
    deliver(store, by_number, write_csv("b.csv", HEADER, [(9, TIMES[0], "@gull", TEXT)]))
    assert len(read_table(store, "posts")) == 2


def test_ids_and_authors_of_different_platforms_do_not_collide(write_csv, store):
    row = ("109348573928475", "2026-05-04T10:00Z", "gull", f"{TEXT}, and he will do so tomorrow")
    deliver(
        store,
        write_csv("a.csv", f"{HEADER},Platform", [(*row, "Mastodon")]),
        write_csv("b.csv", f"{HEADER},Platform", [(*row, "X"), (*row, "Twitter for iPhone")]),
    )
    posts = read_table(store, "posts")
    assert {(row["platform"], row["language"]) for row in posts} == {
        ("mastodon", "en"),
        ("twitter", "en"),
    }
    assert len({row["post_id"] for row in posts}) == len(posts)
    assert len({row["author_key"] for row in posts}) == len(posts)


def test_a_platform_shows_without_a_column_and_one_that_is_kept_stays_as_it_is(tmp_path, store):
    ids = {"twitter": TWEETS[0][0], "bluesky": "at://did:plc:x/app.bsky.feed.post/3k", None: "7"}
    rows = [
        {"id": post_id, "date": TIMES[0], "text": post_id, "platform": "Web"}
        for post_id in ids.values()
    ]
    deliver(store, write_jsonl(tmp_path / "a.jsonl", rows), keep_columns=["platform"])
    posts = read_table(store, "posts")
    assert {row["platform"]: row["post_id"] for row in posts} == ids
    assert {row["kept_platform"] for row in posts} == {"Web"}
