"""Each post counts once, and no two count as one, whatever their files did to ids and times."""

import itertools
from decimal import Decimal

import pytest

from tdsc.storage import storage_path
from tdsc.store.purge import purge_posts
from tests.in_process import assert_same_tables, read_table, score, texts_in, tweet_id, write_jsonl

HEADER = "id,date,author,text"
TEXT = "Marcus Bell lied to us again"
TIMES = [f"2026-05-04T10:0{n}:17Z" for n in range(6)]
TWEETS = [
    (tweet_id(time, 1), time, str(1079769536730140672 + n * 4097), f"{TEXT}, part {n}")
    for n, time in enumerate(TIMES)
]


@pytest.fixture
def in_any_order(tmp_path):
    """Scores files one a night in each order, and all at once. Gives the one store that results."""

    def run(*files, **settings):
        score(files, tmp_path / "at once", keep_text=True, **settings)
        for number, order in enumerate(itertools.permutations(files)):
            for file in order:
                score([file], tmp_path / str(number), keep_text=True, **settings)
            assert_same_tables(tmp_path / str(number), tmp_path / "at once")
        return tmp_path / "at once"

    return run


def as_scientific(number):
    return f"{Decimal(number):.5E}"


def as_15_digits(number):
    return number[:15].ljust(len(number), "0")


def as_float(number):
    return str(int(float(number)))


@pytest.mark.parametrize("authors", [("a{}", "b{}"), ("a{}", "a{}"), ("", "")])
@pytest.mark.parametrize("date", ["2026-05-04", "2026-05-04 00:00:00", "2026-05-04 09:00"])
def test_files_that_number_their_rows_lose_no_post(write_csv, in_any_order, authors, date):
    rows = [
        [(n, date, author.format(n), f"{TEXT} {name}{n}") for n in range(1, 6)]
        for name, author in zip("xy", authors, strict=True)
    ]
    store = in_any_order(write_csv("x.csv", HEADER, rows[0]), write_csv("y.csv", HEADER, rows[1]))
    texts = {row["post_id"]: row["text"] for row in read_table(store, "posts")}
    assert sorted(texts.values()) == sorted(row[3] for row in rows[0] + rows[1])
    assert sorted(row["post_id"] for row in read_table(store, "mentions")) == sorted(texts)
    assert read_table(store, "target_sentiment")[0]["posts"] == 10


@pytest.mark.parametrize(
    ("post_id", "other"),
    [
        ("7", ("2026-05-04 10:00", "tern", TEXT)),
        ("7", ("2026-05-04 14:00", "gull", "Rain")),
        ("7", ("2026-05-05 10:00", "gull", TEXT)),
        ("a7f3-c9d2-x", ("2026-05-04 10:00", "tern", "Rain")),
        ("1000000000000000007", ("2026-05-04 10:20", "gull", "Rain")),
    ],
)
def test_an_id_does_not_join_records_that_differ_too_much(write_csv, in_any_order, post_id, other):
    first = write_csv("a.csv", HEADER, [(post_id, "2026-05-04 10:00", "gull", TEXT)])
    store = in_any_order(first, write_csv("b.csv", HEADER, [(post_id, *other)]))
    assert len(read_table(store, "posts")) == 2


@pytest.mark.parametrize("post_id", ["7", "a7f3-c9d2-x", tweet_id("2026-05-05T03:30Z"), ""])
@pytest.mark.parametrize("local", ["2026-05-04 23:30", "2026-05-04"])
def test_a_time_with_a_zone_decides_the_day(write_csv, in_any_order, post_id, local):
    store = in_any_order(
        write_csv("local.csv", HEADER, [(post_id, local, "gull", TEXT)]),
        write_csv("zoned.csv", HEADER, [(post_id, "2026-05-04T23:30-04:00", "gull", TEXT)]),
    )
    for table in ("posts", "mentions"):
        assert [f"{row['created_at']:%d %H:%M}" for row in read_table(store, table)] == ["05 03:30"]
    assert [(x["date"], x["posts"]) for x in read_table(store, "target_sentiment")] == [
        ("2026-05-05", 1)
    ]


def test_one_source_may_have_the_whole_text_and_another_the_zone(write_csv, in_any_order):
    post_id = tweet_id("2026-05-05T03:30:12Z")
    store = in_any_order(
        write_csv("scraped.csv", HEADER, [(post_id, "2026-05-04 23:30:12", "gull", TEXT)]),
        write_csv("api.csv", HEADER, [(post_id, "2026-05-05T03:30:12Z", "4711", TEXT[:15])]),
    )
    assert [(x["date"], x["text"]) for x in read_table(store, "posts")] == [("2026-05-05", TEXT)]
    assert [x["date"] for x in read_table(store, "mentions")] == ["2026-05-05"]


def test_a_post_that_one_source_dates_months_off_counts_once(write_csv, in_any_order):
    post_id, time, author, text = TWEETS[0]
    store = in_any_order(
        write_csv("swapped.csv", HEADER, [(post_id, "2026-04-05 10:00", author, text)]),
        write_csv("api.csv", HEADER, [(post_id, time, author, text)]),
    )
    assert [row["date"] for row in read_table(store, "posts")] == ["2026-05-04"]


def test_an_hourly_bot_with_no_ids_loses_no_post(write_csv, in_any_order):
    rows = [(f"2026-05-04T{hour:02}:30:00-04:00", "bot", TEXT) for hour in range(24)]
    resaved = [(time[:16], author, text) for time, author, text in rows[:3]]
    files = (
        write_csv("a.csv", "date,author,text", rows),
        write_csv("b.csv", "date,author,text", resaved),
    )
    assert len(read_table(in_any_order(*files), "posts")) == 24


@pytest.fixture(params=[as_scientific, as_15_digits, as_float])
def resaved(request, write_csv):
    """The tweets twice over, as a spreadsheet saves them: long numbers rounded, and no seconds."""
    rounded = request.param
    rows = [(rounded(i), f"5/4/2026 {t[11:16]}", rounded(a), text) for i, t, a, text in TWEETS]
    return write_csv("resaved.csv", HEADER, rows * 2)


def test_stored_and_purged_posts_are_known_with_rounded_ids(write_csv, resaved, store, tmp_path):
    score([write_csv("whole.csv", HEADER, TWEETS[:5])], store, keep_text=True)
    purge_posts(storage_path(store), [TWEETS[0][0]])
    summary = score([resaved], store, keep_text=True, date_order="month-first")
    assert (summary.posts_scored, summary.counts.skipped) == (1, {"duplicate": 9, "purged": 2})
    assert texts_in(store) == [text for *_, text in TWEETS[1:]]


@pytest.mark.parametrize(
    "changes",
    [
        {0: as_float, 2: as_float},
        {0: as_scientific, 2: as_15_digits},
        {0: lambda _: "", 2: as_15_digits},
        {0: lambda number: f"{int(as_15_digits(number)):,}"},
        {0: as_scientific, 1: lambda time: time.replace("T10", " 06")[:-1], 2: as_scientific},
        {0: as_scientific, 2: as_scientific, 3: "{} ".format},
        {0: as_scientific, 2: lambda _: "gull"},
    ],
)
def test_so_they_are_where_the_export_has_changed_more(write_csv, store, changes):
    score([write_csv("whole.csv", HEADER, TWEETS[:2])], store)
    purge_posts(storage_path(store), [TWEETS[0][0]])
    rows = [[changes.get(n, str)(cell) for n, cell in enumerate(row)] for row in TWEETS[:2]]
    summary = score([write_csv("resaved.csv", HEADER, rows)], store)
    assert summary.counts.skipped == {"duplicate": 1, "purged": 1}


@pytest.mark.parametrize("cut", [TEXT[:14], f"{TEXT[:14]}… https://t.co/x"])
@pytest.mark.parametrize("date", ["2026-05-04", "2026-05-04 09:00"])
def test_a_text_that_was_cut_short_is_known_under_a_row_number(write_csv, in_any_order, date, cut):
    files = (write_csv(f"{len(x)}.csv", HEADER, [(1, date, "", x)]) for x in (cut, f"{TEXT} today"))
    assert texts_in(in_any_order(*files)) == [f"{TEXT} today"]


def test_whole_ids_replace_rounded_ones(write_csv, resaved, store, tmp_path):
    score([resaved], store, date_order="month-first")
    for folder in (store, tmp_path / "clean"):
        score([write_csv("whole.csv", HEADER, TWEETS)], folder)
    assert_same_tables(store, tmp_path / "clean")


def test_a_post_that_was_purged_unseen_does_not_come_in_with_a_rounded_id(
    write_csv, resaved, store
):
    score(
        [write_csv("other.csv", HEADER, [(1, "2026-05-01", "gull", "Rain")])], store, keep_text=True
    )
    purge_posts(storage_path(store), [TWEETS[0][0]])
    summary = score([resaved], store, keep_text=True, date_order="month-first")
    assert TWEETS[0][3] not in texts_in(store)
    assert summary.counts.skipped["purged"] == 2 or "lost digits" in str(summary.counts.set_aside)


def test_a_purge_finds_a_post_with_a_rounded_id_or_says_that_it_cannot(write_csv, resaved, store):
    score([resaved], store, keep_text=True, date_order="month-first")
    purged = purge_posts(storage_path(store), [TWEETS[0][0]])
    assert (purged.posts, purged.in_doubt) in [(1, []), (0, [str(resaved)])]
    score([write_csv("whole.csv", HEADER, TWEETS)], store, keep_text=True)
    assert texts_in(store) == [text for *_, text in TWEETS[1:]]


def test_authors_that_lost_digits_are_unknown_and_their_posts_stay_apart(write_csv, store):
    authors = ["1.07977E+18", "1.07977E+18", "1.07978E+18", "4711"]
    rows = [
        ("", "2026-05-04", author, f"{TEXT} {n // 2}") for n, author in enumerate(authors[::-1])
    ]
    rows[2] = ("", "2026-05-04", authors[0], f"{TEXT} 0")
    summary = score([write_csv("a.csv", "id,date,User ID,text", rows)], store)
    keys = [row["author_key"] for row in read_table(store, "posts")]
    assert (len(keys), keys.count("unknown")) == (4, 3)
    assert read_table(store, "target_sentiment")[0]["authors"] == 4
    assert [report.rounded for report in summary.counts.files.values()] == [{"author": "User ID"}]


def test_ids_and_authors_of_different_platforms_do_not_collide(write_csv, in_any_order):
    row = ("109348573928475", "2026-05-04T10:00Z", "gull", f"{TEXT}, and he will do so tomorrow")
    store = in_any_order(
        write_csv("a.csv", f"{HEADER},Platform", [(*row, "Mastodon")]),
        write_csv("b.csv", f"{HEADER},Platform", [(*row, "X"), (*row, "Twitter for iPhone")]),
    )
    posts = read_table(store, "posts")
    assert {(x["platform"], x["language"]) for x in posts} == {
        ("mastodon", "en"),
        ("twitter", "en"),
    }
    assert len(posts) == len({x["post_id"] for x in posts}) == len({x["author_key"] for x in posts})


def test_a_platform_shows_without_a_column_and_one_that_is_kept_stays_as_it_is(tmp_path, store):
    ids = {"twitter": TWEETS[0][0], "bluesky": "at://did:plc:x/app.bsky.feed.post/3k", None: "7"}
    rows = [{"id": x, "date": TIMES[0], "text": "Hi", "platform": "Web"} for x in ids.values()]
    score([write_jsonl(tmp_path / "a.jsonl", rows)], store, keep_columns=["platform"])
    posts = read_table(store, "posts")
    assert {row["platform"]: row["post_id"] for row in posts} == ids
    assert {row["kept_platform"] for row in posts} == {"Web"}


def test_a_row_number_purges_one_post_or_none(write_csv, store):
    def deliver(name, day, text):
        score(
            [write_csv(name, HEADER, [(3, f"2026-05-0{day} 10:00", "gull", text)])],
            store,
            keep_text=True,
        )

    deliver("a.csv", 4, "First")
    assert purge_posts(storage_path(store), ["3"]).posts == 1
    deliver("a.csv", 4, "First, and longer")
    deliver("b.csv", 5, "Second")
    deliver("c.csv", 6, "Third")
    doubtful = purge_posts(storage_path(store), ["3"])
    assert (doubtful.posts, texts_in(store)) == (0, ["Second", "Third"])
    second, day = doubtful.shared["3"][0].split()
    assert (day, purge_posts(storage_path(store), [second]).posts) == ("(2026-05-05)", 1)
    assert texts_in(store) == ["Third"]
