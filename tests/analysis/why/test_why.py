"""`tdsc why` on an invented month, in which a scandal breaks on 21 May."""

import shutil
from datetime import date

import numpy as np
import pytest

from tdsc.analysis.open_for_question import ask
from tdsc.analysis.time_range import TimeRange
from tdsc.analysis.votes import load_votes
from tdsc.analysis.why import answer as answer_module
from tdsc.analysis.why.answer import why_of
from tdsc.analysis.why.posts_to_read import PostsToRead, Stretch
from tdsc.analysis.why.what_was_said import WhatWasSaid
from tdsc.readers.columns import ReadOptions
from tdsc.readers.only_texts import texts_in
from tdsc.readers.source_file import Source
from tdsc.storage import storage_path
from tdsc.text import find_name
from tests.in_process import CASES, SAMPLE, read_posts, score, write_jsonl
from tests.store.records import leaning, scored

SCANDAL_DAY, LAST_DAY = 21, 30
VIRAL = "bell was seen juggling pineapples on the pier"
SAYINGS = {"the new library": 1, "higher parking fees": -1, "the ferry contract": -1}


def post(number, day, text, vote, author, **more):
    """A scored post whose one mention is the word "bell"."""
    own, [row], file = scored(
        number, leaning(vote, "bell"), day=day, text=text, author=author, **more
    )
    return own, [(*row[:3], *find_name(text, "bell")[0], *row[5:])], file


@pytest.fixture(scope="module")
def posts():
    rng, posts = np.random.default_rng(0), []
    for day in range(1, LAST_DAY + 1):
        chances = [0.7, 0.3, 0] if day < SCANDAL_DAY else [0.2, 0.2, 0.6]
        for saying in rng.choice(list(SAYINGS), 30, p=chances):
            number, author = len(posts), rng.integers(400)
            text = f"{number}: bell and {saying}, @neighbour_jo https://t.co/{number}"
            party = "red" if author % 2 else "blue"
            posts.append(post(number, day, text, SAYINGS[saying], f"a{author}", party=party))
    for n in range(20):
        posts.append(post(f"v{n}", 22, f"RT @gull: {VIRAL}", -1, f"fan{n}", retweet=True))
        posts.append(post(f"s{n}", 23, f"bell hides the lizard files, part {n}", -1, "crank"))
    return posts


@pytest.fixture(scope="module")
def month(add, posts, tmp_path_factory):
    return add(tmp_path_factory.mktemp("month"), posts)


def why(folder, first=None, last=None, name="bell"):
    return ask(storage_path(folder), lambda store: why_of(store, name, first, last))


def examples_for_a_report(store):
    with load_votes(store, TimeRange.between(None, None, "UTC"), ["Bell"]) as votes:
        days = [Stretch("Bell", day, day, 100) for day in ("2026-05-02", "2026-05-01")]
        said = WhatWasSaid(PostsToRead(votes, days), "Bell", store.settings, may_quote=False)
        return said.describe(*days, is_change=True)["themes"][0]["examples"]


@pytest.fixture(scope="module")
def answer(month):
    return why(month).answer


def phrases_of(said):
    return {(theme["side"], *theme["phrases"]) for theme in said["themes"]}


def test_the_turning_point_has_the_figures_that_compare_gives(tdsc, month, answer):
    [point] = answer["turning_points"]
    assert (point["date"], point["kind"], point["measures"]) == (
        "2026-05-21",
        "shift",
        ["sentiment"],
    )
    days = "--from", point["before"]["from"], "--to", point["after"]["to"]
    same = tdsc("compare", month, "--target", "bell", "--split-at", point["date"], *days, "--json")
    figures = [point[key] for key in ("change", "ci_low", "ci_high")]
    assert figures == pytest.approx([same[key] for key in ("difference", "ci_low", "ci_high")])
    assert same["p"] < point["p"] < 0.001


def test_themes_are_neither_one_account_nor_one_text_nor_a_handle(answer):
    [point] = answer["turning_points"]
    assert phrases_of(point) == {("blame", "ferry contract")}
    assert phrases_of(answer) == {
        ("praise", "new library"),
        ("blame", "ferry contract"),
        ("blame", "higher parking fees"),
    }
    [viral] = point["viral_texts"]
    assert (viral["text"], viral["posts"], viral["authors"]) == (f"RT @gull: {VIRAL}", 20, 20)


def test_a_themes_figures_are_those_of_the_posts_with_its_phrase(answer, posts):
    [point] = answer["turning_points"]
    [theme] = point["themes"]
    now = [own for own, *_ in posts if point["date"] <= own.day <= point["themes_to"]]
    members = [own for own in now if "ferry contract" in own.text]
    before = np.mean([1 if "library" in x.text else -1 for x, *_ in posts if x.day < point["date"]])
    assert (theme["posts"], theme["authors"]) == (len(members), len({x.author for x in members}))
    assert (theme["net_sentiment"], theme["share_before"]) == (-1, 0)
    assert (theme["posts_by_phrase"], theme["mostly_one_author"]) == ([len(members)], False)
    assert theme["share"] == pytest.approx(len(members) / len(now))
    assert theme["part_of_change"] == pytest.approx(theme["share"] * (-1 - before))
    texts = {own.post_id: own.text for own in members}
    assert [texts[x["post_id"]] == x["text"] for x in theme["examples"]] == [True] * 3


def test_a_theme_that_is_mostly_one_accounts_says_so(add, tmp_path):
    calm = [post(f"c{n}", 1, f"{n}: bell and the new library", 1, f"a{n}") for n in range(40)]
    authors = [*"abcdefgh", *["crank"] * 12]
    angry = [post(n, 1, f"{n}: bell and the ferry deal", -1, x) for n, x in enumerate(authors)]
    themes = why(add(tmp_path, calm + angry)).answer["themes"]
    flags = {theme["phrases"][0]: theme["mostly_one_author"] for theme in themes}
    assert flags == {"new library": False, "ferry deal": True}


def test_one_day_is_set_against_the_days_before_the_range(month):
    day = why(month, "2026-05-21", "2026-05-21").answer
    assert (day["posts"], day["from"]) == (30, "2026-05-21")
    assert [(x["date"], x["kind"]) for x in day["turning_points"]] == [("2026-05-21", "recent")]


def test_a_calm_week_has_no_turning_point_and_still_has_its_themes(month):
    week = why(month, "2026-05-12", "2026-05-18").answer
    assert week["turning_points"] == []
    assert phrases_of(week) == {("praise", "new library"), ("blame", "higher parking fees")}


def test_a_long_range_is_sampled_and_says_so(month, monkeypatch):
    monkeypatch.setattr(answer_module, "MOST_POSTS_READ", 300)
    answer, notes = why(month)
    assert answer["posts_read"] == 300
    assert "random sample of 300 of its 940 posts" in notes[0]


def test_the_printed_answer_says_when_how_much_and_what(tdsc, month, posts):
    printed = " ".join(tdsc("why", month, "--target", "Bell", "--where", "party=red").split())
    reds = [own for own, *_ in posts if own.kept == ["red"]]
    assert "Only posts whose party is red." in printed
    assert f"in {len(reds)} posts by {len({own.author for own in reds})} authors" in printed
    assert "1. 21 May 2026. Net sentiment fell, and the change lasted." in printed
    assert "Those who blame say: - “ferry contract”" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--target", "bel"], "such as: bell"),
        (["--target", "bell", "--from", "2027-01-01"], "no posts in that range"),
        (["--target", "bell", "--target", "may"], "Give one --target"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(tdsc, month, arguments, cause):
    assert cause in tdsc("why", month, *arguments, fails=True)


def test_texts_come_from_the_inputs_without_the_purged_and_topics_are_tabled(tdsc, tmp_path):
    (tmp_path / "list.yaml").write_text(
        "targets: [{name: Bell, type: person}, {name: Dana Whitfield}, {name: tax, type: topic}]"
    )
    sayings = {1: "Bell lied about the tax", 2: "I love Bell for the wonderful library"}
    rows = {
        day: [
            {"id": 10**17 + 100 * day + n + 1, "date": f"2026-05-0{day}", "author": f"a{n}"}
            | {"text": f"  {saying}, {n} times\r\n"}
            for n in range(8)
        ]
        for day, saying in sayings.items()
    }
    files = [write_jsonl(tmp_path / f"{day}.jsonl", rows[day]) for day in rows]
    score(files, "store", targets="list.yaml", only_watchlist=True)
    (tmp_path / "ids.txt").write_text(f"{rows[1][0]['id']}\n")
    tdsc("purge", "store", "--ids", "ids.txt")

    answer = tdsc("why", "store", "--target", "Bell", "--json")
    assert {theme["phrases"][0]: theme["posts"] for theme in answer["themes"]} == {
        "lied about the tax": 7,
        "wonderful library": 8,
    }
    assert "tax, 1 times" in str(answer)
    assert "tax, 0 times" not in str(answer)
    [row] = answer["topics"]
    assert (row["target"], row["topic"], row["posts"], row["share"]) == ("Bell", "tax", 7, 7 / 15)
    assert row["net_sentiment"] == -1
    assert {x["text"] for x in ask(storage_path("store"), examples_for_a_report)} == {None}
    assert "No post in that range" in tdsc("why", "store", "--target", "Dana Whitfield")

    files[0].unlink()
    answer = tdsc("why", "store", "--target", "Bell", "--json")
    assert (answer["posts_read"], answer["posts_without_text"]) == (8, 7)
    assert "lack 7 of 15 posts" in tdsc.notes
    assert "1.jsonl" in tdsc.notes


def test_reading_only_texts_gives_the_text_of_every_post(write_csv):
    damaged = ["one\\ntwo", "<p>Bell &amp; May</p>", "PeÃ±a said so", " outer spaces "]
    table = write_csv("damaged.csv", "date,text", [("2026-05-04", text) for text in damaged])
    paths = table, CASES / "exports", SAMPLE / "posts.jsonl"
    files = [file for path in paths for file in storage_path(path).files()]
    posts_checked = 0
    for file in files:
        expected = {post.text for post in read_posts(str(file.path))[0]}
        assert expected <= set(texts_in(Source(file, ReadOptions()))), file.path
        posts_checked += len(expected)
    assert posts_checked > 50


def test_a_table_gives_both_its_plain_texts_and_those_that_needed_repair(write_csv, store):
    (store.parent / "list.yaml").write_text("targets: [{name: Bell}]")
    texts = [f"Bell sank the {'cafÃ©' if n % 2 else 'café'} boat, {n} times" for n in range(6)]
    rows = [("2026-05-04", f"a{n}", text) for n, text in enumerate(texts)]
    table = write_csv("posts.csv", "date,author,text", rows)
    score([table], store, targets=str(store.parent / "list.yaml"), only_watchlist=True)
    answer = why(store, name="Bell").answer
    assert (answer["posts_read"], answer["posts_without_text"]) == (6, 0)


def test_with_no_known_authors_it_does_not_claim_that_sentiment_stayed(tdsc, add, posts, store):
    days = ("2026-05-20", "2026-05-21")
    add(store, [(own._replace(author=""), *rest) for own, *rest in posts if own.day in days])
    assert "Too few authors are known to test sentiment" in tdsc("why", store, "--target", "bell")
    assert "Authors are unknown" in tdsc.notes


def test_a_store_of_the_first_format_is_answered_without_its_texts(tmp_path):
    old = shutil.copytree(CASES.with_name("released") / "store-1", tmp_path / "old")
    answer, notes = why(old, date(2026, 5, 4), name="marcus bell")
    assert answer["posts_without_text"] == answer["posts"] > 0
    assert (answer["themes"], answer["turning_points"]) == ([], [])
    assert "lack" in notes[-1]


def test_each_language_gets_themes_of_its_own(add, store):
    """Searched together, the five English complaints would fill the side of blame."""
    english = ["parking fees", "ferry contract", "school closures", "vacant shops", "broken lights"]
    said = [("en", f"bell and the {saying}", -1) for saying in english] * 30
    said += [("en", "bell and the new library", 1)] * 30
    said += [("fr", "bell, c'est qu'il y a le prix de l'essence", -1)] * 15
    said += [("fr", "bell, c'est qu'il y a la nouvelle piscine", 1)] * 15
    posts = [
        post(n, 4, f"{n}: {text}", vote, f"a{n}", language=language)
        for n, (language, text, vote) in enumerate(said)
    ]
    themes = why(add(store, posts)).answer["themes"]
    assert {(x["side"], *x["phrases"], x["posts"]) for x in themes if x["language"] == "fr"} == {
        ("blame", "prix de l'essence", 15),
        ("praise", "nouvelle piscine", 15),
    }
    assert {x["phrases"][0] for x in themes if x["language"] == "en"} == {*english, "new library"}
