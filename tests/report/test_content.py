import json
import re
from datetime import UTC, date, datetime, timedelta

import duckdb
import pyarrow as pa
import pytest

from tdsc.analysis.open_for_question import ask
from tdsc.analysis.post_filter import PostFilter
from tdsc.analysis.rising_names import rising_names
from tdsc.analysis.why.answer import why_of
from tdsc.cli.running import run
from tdsc.errors import InputError
from tdsc.readers.post_links import link_to
from tdsc.report.content import content_of
from tdsc.report.days import ReportDays
from tdsc.report.page import write_report
from tdsc.report.periods import opening_period
from tdsc.storage import storage_path
from tests.in_process import CASES, ROOT, copies_of_the_sample, read_table, score, write_jsonl
from tests.store.records import leaning, scored


def content(store, targets=(), first=None, last=None, where=()):
    def question(opened):
        return content_of(ReportDays(opened, first, last, PostFilter.parse(opened, where)), targets)

    return ask(storage_path(store), question)


def days_of(store, first=None, last=None):
    return ask(storage_path(store), lambda opened: ReportDays(opened, first, last))


@pytest.fixture(scope="module")
def report(campaign):
    return content(campaign)


def test_a_real_fall_is_a_move_and_one_accounts_flood_is_not(report):
    [bell] = report.movers
    assert (bell.target, len(report.compared)) == ("bell", 4)
    assert [bell.before.net_sentiment, bell.now.net_sentiment] == pytest.approx(
        [0.4, -0.5], abs=0.12
    )
    assert not any(
        map(bell.mostly_vanishes_in, ["net_sentiment_by_author", "net_sentiment_original"])
    )
    assert [name.target for name in report.rising] == ["raman"]
    why = bell.why
    assert why.same_accounts + why.different_accounts == pytest.approx(bell.change, abs=1e-3)
    assert why.different_accounts < why.same_accounts < 0


def test_the_last_days_ranking_is_the_stores_and_a_weeks_agrees_with_duckdb(campaign, report):
    day, week, _ = report.periods
    stored = {
        row["target"]: row
        for row in read_table(campaign, "target_sentiment")
        if row["date"] == "2026-05-10"
    }
    for row in day.ranking:
        expected = [stored[row.target][key] for key in row._fields[:8]]
        assert list(row[:8]) == pytest.approx(expected, abs=1e-3)
    expected = duckdb.sql(f"""
        select target, round(avg((label = 'positive')::int - (label = 'negative')::int), 5) as net,
            count(distinct author_key)
        from '{campaign}/mentions/*/*.parquet'
        join '{campaign}/posts/*/*.parquet' using (date, post_id)
        where date >= '2026-05-04' group by target order by count(distinct author_key) < 5, net desc
    """).fetchall()
    found = [(row.target, round(row.net_sentiment, 5), row.authors) for row in week.ranking]
    assert found == expected


def test_days_and_targets_can_be_chosen(campaign):
    report = content(campaign, ["BELL", "#May"], date(2026, 5, 3), date(2026, 5, 9))
    assert (report.days[0], report.days[-1], report.targets) == (
        "2026-05-03",
        "2026-05-09",
        ["bell", "may"],
    )
    assert (report.movers, len(report.compared), report.rising) == ([], 2, [])
    assert content(campaign, first=date(2026, 5, 10)).movers[0].target == "bell"


@pytest.mark.parametrize(
    ("late", "last", "words"),
    [
        ([(3, 2)], "2026-05-02", "Posts after 2026-05-02 are left out"),
        ([(3, 2), (9, 1)], "2026-05-02", "3, the last on 2026-05-09"),
        ([(90_000, 30)], "2026-05-02", "30, the last on 2272-"),
        ([(3, 10)], "2026-05-03", "days old when this was written"),
    ],
)
def test_it_ends_on_a_whole_day_that_has_come(add, tmp_path, late, last, words):
    days = [day for day, posts in [(1, 30), (2, 30), *late] for _ in range(posts)]
    report = days_of(add(tmp_path, [scored(n, day=day) for n, day in enumerate(days)]))
    assert report.days[-1] == last
    assert words in report.notices[0]


def test_a_chosen_day_is_kept_however_small_and_one_with_no_posts_is_named(add, tmp_path):
    add(tmp_path, [scored(n, day=1 if n else 3) for n in range(30)])
    assert days_of(tmp_path, last=date(2026, 5, 3)).notices == []
    assert days_of(tmp_path, first=date(2026, 5, 3)).days == ["2026-05-03"]
    assert days_of(tmp_path, last=date(2026, 5, 2)).notices == [
        "2026-05-02 has no posts, so the report ends on 2026-05-01."
    ]


def test_a_watched_target_is_chosen_by_any_alias_and_never_rises(tmp_path):
    rows = [{"date": "2026-05-03", "text": "hello @gull"}]
    rows += [
        {"date": "2026-05-04", "author": n, "text": "Biden spoke with @raman today"}
        for n in range(6)
    ]
    watchlist = str(ROOT / "configs/watchlists/us-2020.yaml")
    score(
        [write_jsonl(tmp_path / "a.jsonl", rows)],
        tmp_path / "store",
        targets=watchlist,
        model="fast",
    )
    with pytest.raises(InputError, match=r"such as: Joe Biden\."):
        content(tmp_path / "store", ["Bidn"])
    report = content(tmp_path / "store", ["@joebiden", "Trump"])
    assert report.silent == ["Donald Trump"]
    assert (report.targets, [name.target for name in report.rising]) == (["Joe Biden"], ["@raman"])


@pytest.mark.parametrize("keep_text", [False, True])
def test_a_word_that_is_seldom_taken_for_a_name_is_refused(tmp_path, keep_text):
    texts = [f"The ferry was late again, for {n} hours, said Marcus Bell" for n in range(40)]
    texts.append("I met Mr Ferry in Boston today")
    rows = [{"date": "2026-05-04", "text": text} for text in texts]
    score(
        [write_jsonl(tmp_path / "a.jsonl", rows)],
        tmp_path / "store",
        keep_text=keep_text,
        model="fast",
    )
    with pytest.raises(InputError, match=r"only 1 of 41 posts .* Add it to a watchlist"):
        content(tmp_path / "store", ["ferry"])
    assert "watchlist" not in str(content(tmp_path / "store", ["Marcus Bell"]).notices)


def test_a_part_of_a_name_rises_only_beside_the_whole():
    def day(authors):
        columns = {"target": list(authors), "authors": list(authors.values())}
        return pa.table(columns | {"net_sentiment": [0.0] * len(authors)})

    usual = {"Marcus Bell": 900}
    new = {"priya raman": 40, "raman": 60, "priya": 9, "priyaraman": 8, "marcus": 20}
    found = rising_names(day(usual | new | {"ashford": 30, "ashford docks": 4}), day(usual), usual)
    assert [(name.target, name.parts) for name in found] == [
        ("priya raman", ("raman", "priya", "priyaraman")),
        ("ashford", ()),
    ]


def test_the_strongest_quotes_of_each_period_outlast_a_tight_budget(campaign, report):
    kept = report.quotes.within(25_000)
    assert len(json.dumps(kept)) < 25_000 < len(json.dumps(report.quotes.read))
    nets = [
        row["p_positive"] - row["p_negative"]
        for row in read_table(campaign, "mentions")
        if row["target"] == "bell"
    ]
    extremes = sorted(nets)[:3] + sorted(nets)[-3:]
    quoted = sorted(quote.net for quote in kept if quote.target == "bell")
    assert quoted[:3] + quoted[-3:] == pytest.approx(extremes, abs=0.006)


@pytest.mark.parametrize(
    ("post_id", "link"),
    [
        ("1300000000000000001", "https://x.com/i/status/1300000000000000001"),
        ("at://did:plc:ab1/app.bsky.feed.post/3k", "https://bsky.app/profile/did:plc:ab1/post/3k"),
        ("17", None),
        ("javascript:alert(1)", None),
    ],
)
def test_only_a_platforms_id_becomes_a_link(post_id, link):
    assert link_to(post_id, None) == link


@pytest.mark.parametrize("name", ["store-1", "store-2", "store-3", "store-4"])
def test_an_older_store_is_reported_on_as_it_is(name):
    store = CASES.with_name("released") / name
    report = content(store)
    counted = {
        row["target"]: (row["positive"] - row["negative"]) / row["posts"]
        for row in read_table(store, "target_sentiment")
        if row["date"] == report.days[-1]
    }
    ranking = {row.target: row.net_sentiment for row in report.periods[0].ranking}
    assert ranking == pytest.approx(counted)


def test_what_cannot_be_reported_is_named(campaign, add, tmp_path):
    for arguments, message in [
        ([tmp_path / "gone"], "no such store"),
        ([tmp_path], "not a store, .* Give the --output"),
        ([add(tmp_path / "empty", [])], "has no posts yet"),
        ([campaign, ["bel"]], "bel: no post .* such as: bell"),
        ([campaign, [], date(2027, 1, 1)], "within 2026-05-01 to 2026-05-10"),
        ([campaign, [], None, date(2020, 1, 1)], "no posts between those dates"),
    ]:
        with pytest.raises(InputError, match=message):
            content(*arguments)
    assert content(add(tmp_path / "silent", [scored(1), scored(2, day=5)])).targets == []


@pytest.mark.parametrize(("day", "status"), [("9 May 2026", 0), ("05/09/2026", 2), ("soon", 2)])
def test_the_command_takes_a_day_in_any_clear_spelling(campaign, tmp_path, day, status):
    page = tmp_path / "new" / "report.html"
    assert run(["report", str(campaign), "--output", str(page), "--to", day]).status == status
    assert (page.exists() and "to 9 May 2026" in page.read_text()) == (status == 0)


def test_a_filter_gives_the_report_of_a_store_that_has_only_those_posts(add, tmp_path):
    """Party b falls silent after day 3, on which it turns on may and takes up a new name."""

    def post(day, party, account, target, net):
        name = f"{day}-{party}-{account}-{target}"
        vote = leaning(net, target)
        return scored(name, vote, day=day, author=f"{party}{account}", text=name, party=party)

    of_b = [post(day, "b", n, "may", -1 if day == 3 else 1) for day in (2, 3) for n in range(20)]
    of_b += [post(3, "b", n, "raman", 1) for n in range(6)]
    of_a = [post(day, "a", n, "bell", 1) for day in (1, 3, 4) for n in range(30)]
    of_a += [post(day, "a", n, "raman", -1) for day in (2, 3) for n in range(30)]
    both = add(tmp_path / "both", of_a + of_b)
    filtered = content(both, where=["party=b"])
    alone = content(add(tmp_path / "alone", of_b))
    for field in "days", "posts", "targets", "movers", "rising", "series", "notices":
        assert getattr(filtered, field) == getattr(alone, field)
    assert (filtered.movers[0].target, filtered.rising[0].target) == ("may", "raman")
    assert filtered.quotes.read == alone.quotes.read
    with pytest.raises(InputError, match="no posts whose party is b between those dates"):
        content(both, first=date(2026, 5, 4), where=["party=b"])


def test_the_page_opens_with_the_period_that_is_audited(report):
    day, week, all_days = report.periods
    audited = all_days._replace(ranking=[all_days.ranking[0]._replace(net_sentiment_audited=0.1)])
    assert opening_period([day, week, all_days]) == "Last 7 days"
    assert opening_period([day, week, audited]) == "All days"


def test_health_has_what_was_lost_and_what_was_not_checked(tmp_path):
    for night, rows in enumerate([copies_of_the_sample(1)] * 3 + [copies_of_the_sample(1)[:9]]):
        moment = datetime(2026, 5, 1, 12, tzinfo=UTC) + timedelta(night)
        posts = [
            row | {"id": f"{row['id']}-{night}", "created_at": moment.isoformat()} for row in rows
        ]
        posts += [{"text": "Marcus Bell lied", "created_at": "soon"}] * 2 * (night == 3)
        score([write_jsonl(tmp_path / f"{night}.jsonl", posts)], tmp_path / "store", model="fast")
    assert (
        run(["report", str(tmp_path / "store"), "--output", str(tmp_path / "a.html")]).status == 0
    )
    top, health = (tmp_path / "a.html").read_text().split("</main>")[0].split('id="health"')
    _, last, *first = health.split("<article>")
    assert "The latest posts look unusual" in top
    assert re.search(r"11 posts read, 9 scored.*by reason: 2 bad time.*Unusual", last, re.DOTALL)
    assert len(first) == 3
    assert all("Not checked" in text and "No post was dropped" in text for text in first)


def rounded(answer):
    """DuckDB may add floats in any order, which shows in their last digit."""
    return json.loads(json.dumps(answer), parse_float=lambda number: round(float(number), 9))


def test_turning_points_and_their_themes_are_those_of_tdsc_why(race):
    turns = content(race, first=date(2020, 12, 20)).changes.turning_points["Bell"]
    why = ask(storage_path(race), lambda store: why_of(store, "Bell", "2020-12-20")).answer
    assert "2020-12-22" in [point["date"] for point in turns]
    assert rounded(turns) == rounded(why["turning_points"])


def test_without_kept_texts_a_report_has_shared_phrases_and_quotes_no_post(tmp_path):
    """On the last day twenty accounts turn on Bell. Each adds a word that no other has."""
    words = {False: "is wonderful and I love his work", True: "lied about the ferry contract"}
    rows = [
        {
            "date": f"2026-05-0{day}",
            "author": f"a{n}",
            "text": f"Marcus Bell {words[day == 4]}, says private{day}x{n}",
        }
        for day in range(1, 5)
        for n in range(20)
    ]
    posts = write_jsonl(tmp_path / "a.jsonl", rows)
    score([posts], tmp_path / "store", model="fast")

    def page():
        write_report(storage_path(tmp_path / "store"), storage_path(tmp_path / "a.html"))
        return (tmp_path / "a.html").read_text()

    html = page()
    assert re.search("<bdi>[^<]*ferry contract", html)
    assert not re.search(r"private\dx", html)
    posts.unlink()
    assert "The themes lack 20 posts" in page()
