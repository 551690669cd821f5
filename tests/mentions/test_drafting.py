"""`tdsc watchlist`, on invented posts."""

import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from tdsc.cli.commands import watchlist_review
from tdsc.cli.running import run
from tdsc.config.watchlist import Target, Watchlist
from tdsc.mentions.drafting.alias_advice import Advice, advise
from tdsc.mentions.drafting.as_yaml import as_yaml
from tdsc.mentions.drafting.counted_names import CountedName
from tdsc.mentions.drafting.draft_or_check import Review, ReviewedTarget, watchlist_from_names
from tdsc.mentions.drafting.first_draft import MOST_DRAFTED
from tdsc.mentions.drafting.grouping import group_names
from tdsc.mentions.drafting.name_counting import NameCounts
from tdsc.mentions.drafting.post_sample import PostSample
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import Entity, Post
from tests.in_process import write_jsonl

TEXTS = {
    "Dana Whitfield spoke well about the ferry today": 12,
    "I think Whitfield lied to all of us": 9,
    "Thank you @DanaWhitfield for the new library": 5,
    "We heard from Dana Whitfield (@harbourboss) on the radio": 1,
    "We heard from Dana Whitfield (@harbourboss) at the market": 1,
    "We heard from Dana Whitfield (@harbourboss) last night": 1,
    "Time for a change #NeverWhitfield": 4,
    "I bought bread from Gregory Whitfield this morning": 3,
    "It rained in Whitfield County all day": 2,
    "I will vote for Marcus Okafor in the spring": 6,
    "I trust the Democrats and the Democratic Party with this": 3,
}
LISTED = """targets:
  - {name: Dana Whitfield, type: person, aliases: [Whitfield, "@dwhit"]}
"""


@pytest.fixture
def watchlist(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    texts = enumerate(Counter(TEXTS).elements())
    rows = [{"id": f"p{n}", "date": "2026-05-04", "text": text} for n, text in texts]
    write_jsonl(tmp_path / "posts.jsonl", rows + rows[:5])
    (tmp_path / "mine.yaml").write_text(LISTED)
    return lambda *words: (run(["watchlist", *words]).status, *capsys.readouterr())


def test_a_draft_groups_spellings_handles_hashtags_and_namesakes(watchlist):
    status, out, _ = watchlist("posts.jsonl")
    targets = {target.name: target for target in Watchlist.parse(out.encode(), "").targets}
    assert status == 0
    assert targets["Dana Whitfield"] == Target(
        name="Dana Whitfield",
        type="person",
        aliases=["Whitfield", "@DanaWhitfield", "@harbourboss"],
        exclude=["Gregory Whitfield", "Whitfield County"],
    )
    assert {"Marcus Okafor", "Gregory Whitfield"} < targets.keys()
    [party] = (target for target in targets.values() if target.type == "organization")
    assert {party.name, *party.aliases} == {"Democrats", "Democratic Party"}
    assert "# in 33 posts, 15 of them by this name" in out
    assert "# Hashtags that already count: #NeverWhitfield (4)" in out


def test_a_check_counts_aliases_and_names_what_is_wrong(watchlist, tmp_path):
    status, out, _ = watchlist("posts.jsonl", "--targets", "mine.yaml", "--output", "new.yaml")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert status == 0
    assert lines[2:6] == ["Dana Whitfield 33", "Whitfield 33", "Dana Whitfield 15", "@dwhit 0"]
    assert [line for line in lines if line.startswith("Dana Whitfield:")] == [
        "Dana Whitfield: @dwhit",
        "Dana Whitfield: @DanaWhitfield (5), @harbourboss (3)",
        "Dana Whitfield: Gregory Whitfield (3), Whitfield County (2)",
    ]
    assert "not on the list: Marcus Okafor (6)" in out
    mended = Watchlist.parse((tmp_path / "new.yaml").read_bytes(), "").targets
    assert mended[0].aliases == ["@DanaWhitfield", "@dwhit", "@harbourboss", "Whitfield"]
    assert mended[0].exclude == ["Gregory Whitfield", "Whitfield County"]


def test_files_that_are_read_in_several_processes_give_the_same_draft(watchlist, monkeypatch):
    lines = Path("posts.jsonl").read_text().splitlines(keepends=True)
    Path("a.jsonl").write_text("".join(lines[:20]))
    Path("b.jsonl").write_text("".join(lines[20:]))
    _, expected, _ = watchlist("posts.jsonl")
    monkeypatch.setattr(watchlist_review, "BYTES_OF_A_TASK", 1)
    monkeypatch.setattr(watchlist_review, "workers_that_fit", lambda: 2)
    _, out, err = watchlist("a.jsonl", "b.jsonl")
    assert out == expected
    assert f"Posts read: {len(lines)}" in err


@pytest.mark.parametrize(
    ("words", "recogniser", "names", "remark"),
    [
        ("", "multilingual", {"Whitfield", "Lacombe"}, "Many posts are in French"),
        ("--language fr", "multilingual", {"Lacombe"}, "add --language en,fr"),
        ("--language en", "default", {"Whitfield"}, "(9 in French)"),
    ],
)
def test_the_posts_languages_choose_the_recogniser(
    watchlist, monkeypatch, words, recogniser, names, remark
):
    loaded = set()

    def load(name):
        loaded.add(name)
        found = lambda text: re.finditer("Whitfield|Lacombe", text)  # noqa: E731
        return lambda texts: [[Entity(*x.span(), "PER") for x in found(text)] for text in texts]

    monkeypatch.setattr(watchlist_review, "_loaded_recogniser", load)
    french = "Je pense que Lacombe nous a encore menti"
    write_jsonl(Path("fr.jsonl"), [{"id": f"f{n}", "text": french} for n in range(9)])
    _, out, err = watchlist("posts.jsonl", "fr.jsonl", *words.split())
    targets = Watchlist.parse(out.encode(), "").targets
    assert {target.name for target in targets if target.type == "person"} == names
    assert loaded == {recogniser}
    assert remark in " ".join(err.split())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("posts.jsonl --targets mine.yaml --output mine.yaml", "mine.yaml: this exists"),
        ("posts.jsonl --output draft.csv", "End --output with .yaml"),
        ("posts.jsonl --text-column words", "--text-column"),
        ("quiet.csv --encoding cp1252", "No name is in two posts"),
    ],
)
def test_a_wrong_command_is_refused_and_changes_no_file(watchlist, tmp_path, words, cause):
    (tmp_path / "quiet.csv").write_text("date,text\n2026-05-04,it is a nice café", "cp1252")
    status, _, err = watchlist(*words.split())
    assert (status, cause in err) == (2, True)
    assert (tmp_path / "mine.yaml").read_text() == LISTED


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        (
            "Ana Okafor=9, Ana J. Okafor=2, Okafor=30, Ben Okafor=3",
            "Ana Okafor, Ana J. Okafor, Okafor",
        ),
        ("Ana Okafor=9, Ben Okafor=9, Okafor=5", "Ana Okafor"),
        (
            "Bill Okafor=99, William Okafor=2, Bill Okafur=2",
            "Bill Okafor, Bill Okafur, William Okafor",
        ),
        (
            "Joe Biden=60, Biden=700, Bidens=30, Jo Biden=2, Baiden=3, Hunter Biden=9, "
            "Hunter Bidens=2, Bidens Nuland=1",
            "Joe Biden, Jo Biden, Biden, Baiden, Bidens",
        ),
        ("Joe Biden=9, Bidens=3, Jill Biden=2", "Joe Biden, Bidens"),
        ("Donald Trump=20, Trump=60, Donal Trump=6", "Donald Trump, Donal Trump, Trump"),
        (
            "Kamala Harris=90, Camala Harris=3, Camilla Haris=1, Kamala=400, Kamla=9, Pamela=2",
            "Kamala Harris, Camala Harris, Camilla Haris, Kamala, Kamla",
        ),
        ("Barack Obama=4, Michelle Obama=5, Obama=150, Osama=2", "Barack Obama, Obama"),
        ("Melania Trump=9, Trump=100", "Melania Trump"),
        ("Andy Harris=90, Kamala Harris=3, Harris=100", "Andy Harris, Harris"),
        ("Ana Okafor=20, Ben Okafor=9, Okafor=5, Okafors=2", "Ana Okafor"),
        ("Marcus Brook=90, Brook=90, Ann Brooks=30, Brooks=20", "Ann Brooks, Brooks"),
        ("Adam Okafor=90, Adam=200, Adams=3", "Adam Okafor, Adam"),
        ("Candy Okafor=20, Okafor=30, Thanks Okafor=2", "Candy Okafor, Okafor"),
        ("Eric Davis=90, Erica Davis=2", "Eric Davis"),
        ("Daniel Okafor=90, Danielle Okafor=2", "Daniel Okafor"),
        ("Eric Davis=9, Erica Davis=4, Eric Davies=4", "Eric Davis"),
        ("Ana Okafor=90, Okafor=99, Ana Okafor Jr=5, Okafor Jr.=4", "Ana Okafor Jr, Okafor Jr."),
        (
            "AFO Jr=80, AFO=12, Ana F. Okafor Jr=7, @AnaOkaforJr=7",
            "Ana F. Okafor Jr, AFO Jr, AFO, @AnaOkaforJr",
        ),
        ("Ana Rees-Hale=9, Rees-Hale=7, Rees Hale=3", "Ana Rees-Hale, Rees Hale, Rees-Hale"),
        ("Imara Okafor=900, Imara=100", "Imara Okafor, Imara"),
        ("Ben Okafor=90, Okafor=900, Imara Okafor=9, Imara=20", "Imara Okafor, Imara"),
        ("Dana Okafor=90, D. Okafor=5, B. Okafor=2", "Dana Okafor, D. Okafor"),
        ("Ana Le Pen=9, Le Pen=20, Ana=20", "Ana Le Pen, Le Pen, Ana"),
        (
            "Ana Okafor=90, Ana=5, @DrOkafor=50, @ana=50, @okafor_fans=50, @Okafor4EU=2",
            "Ana Okafor",
        ),
        (
            "Ana Okafor=9, Okafor=4, @SenOkafor=3, @real_ana_okafor=2, @anaokafor.bsky.social=1",
            "Ana Okafor, Okafor, @SenOkafor, @real_ana_okafor, @anaokafor.bsky.social",
        ),
    ],
)
def test_names_of_one_person_are_grouped_and_no_others(counts, expected):
    pairs = (pair.split("=") for pair in counts.split(", "))
    names = [
        CountedName(name, "handle" if "@" in name else "person", int(posts))
        for name, posts in pairs
    ]
    groups = [[name.written for name in group.names] for group in group_names(names)]
    main_name, *others = expected.split(", ")
    assert (main_name, set(others)) in [(group[0], set(group[1:])) for group in groups]


def test_a_party_is_grouped_with_its_initials():
    names = [
        CountedName("NHP", "organization", 9),
        CountedName("New Harbour Party", "organization", 3),
    ]
    [group] = group_names([*names, CountedName("@NHP_official", "handle", 2)])
    assert group.posts == 14


def test_a_party_has_its_caucus_but_no_senator_and_no_place():
    parties = {"Greens": 50, "Green": 20, "Democrats": 9, "House Dems": 3, "White House": 2}
    names = [CountedName(name, "organization", posts) for name, posts in parties.items()]
    names += [CountedName("@SenWhitehouse", "handle", 2), CountedName("Green Bay", "place", 4)]
    assert [(target.name, target.aliases, target.exclude) for target in drafted(names).targets] == [
        ("Democrats", ["House Dems"], []),
        ("Greens", ["Green"], ["Green Bay"]),
        ("White House", [], []),
    ]


def test_a_longer_name_is_excluded_only_if_it_is_someone_elses():
    others = ["Usha Okafor", "Okafor Faulkner", "Okafor Foundation", "Ana Okafor Jr"]
    her_own = ["Comrad Okafor", "Ohio Okafor", "A.B. Okafor", "Kommie Ana Okafor", "Okafors Nuland"]
    counts = {"Ana Okafor": 90, "Okafor": 200, "Okafors": 9} | dict.fromkeys(others + her_own, 1)
    names = [CountedName(name, "person", posts) for name, posts in counts.items()]
    [target] = drafted([*names, CountedName("Ohio", "place", 5)]).targets
    assert target.exclude == sorted(others)


def test_a_party_keeps_its_branches_and_no_other_body():
    bodies = {"Democrats": 50, "Ohio Democrats": 2, "Liberal Democrats": 2}
    bodies |= {"Supreme Court": 50, "Ohio Supreme Court": 2}
    names = [CountedName(name, "organization", posts) for name, posts in bodies.items()]
    names.append(CountedName("Ohio", "place", 5))
    listed = [Target(name=name, type="organization") for name in ("Democrats", "Supreme Court")]
    advice = advise(Watchlist(targets=listed), NameCounts(names, [], {}), group_names(names))
    assert {target: [x.written for x in entry.namesakes] for target, entry in advice.items()} == {
        "Democrats": ["Liberal Democrats"],
        "Supreme Court": ["Ohio Supreme Court"],
    }


def drafted(names):
    return watchlist_from_names(NameCounts(names, [], {}), group_names(names))


WORDS = st.sampled_from(["Ana", "A.", "Okafor", "Okafors", "Jr", "Jr.", "AO", "the", "Party", "Le"])
WRITTEN = st.builds(str.join, st.sampled_from([" ", "-", "", ", "]), st.lists(WORDS, min_size=1))


@example({"Ana": ("person", 1), "Ana™": ("person", 2), "Anaana Ana": ("person", 1)})
@given(st.dictionaries(WRITTEN, st.tuples(st.sampled_from([*MOST_DRAFTED]), st.integers(1, 200))))
def test_any_names_give_a_draft_that_a_run_accepts(counts):
    names = [CountedName(written, *rest) for written, rest in counts.items()]
    grouped = [name for group in group_names(names) for name in group.names]
    assert len(set(grouped)) == len(grouped)
    WatchlistMatcher(drafted(names))  # refuses a name that two targets share


def test_spanish_surnames_and_german_cases_are_grouped():
    counts = {"Ruiz": 90, "Ana María Ruiz Soto": 9, "Ana Ruiz": 20, "Ana María": 4}
    names = [CountedName(name, "person", posts) for name, posts in counts.items()]
    names += [CountedName(name, "organization", 5) for name in ("Grüne", "Grünen", "Die Grünen")]
    groups = group_names(names, has_two_surnames=True)
    assert [{name.written for name in group.names} for group in groups] == [
        set(counts),
        {"Grüne", "Grünen", "Die Grünen"},
    ]
    assert groups[0].main_name.written == "Ana Ruiz"


def test_a_sample_is_the_same_in_any_order_and_with_repeats():
    moment = datetime(2026, 5, 4, tzinfo=UTC)
    posts = [Post(str(n), moment, "2026-05-04", "", f"text {n}", False, [], []) for n in range(50)]
    one, other = PostSample(10), PostSample(10)
    for sample, order in (one, posts), (other, posts[::-1] + posts):
        for post in order:
            sample.add(post)
    assert one.texts() == other.texts()
    assert (one.texts().total(), one.is_whole) == (10, False)
    merged = PostSample.of([posts[:8]], 10)
    merged.merge(PostSample.of([posts[5:]], 10))
    assert (merged.texts(), merged.is_whole) == (one.texts(), False)


@given(st.text("a#:'\"\\{,-&*!%@\x85\x1b\ufffe🎉 ", max_size=8))
def test_any_name_stays_text_in_the_yaml(signs):
    target = Target(name=f"{signs}x", aliases=[f"no{signs}"])
    hashtags = [CountedName("#Ax", "hashtag", 2)]
    entry = ReviewedTarget(target, 1, Counter(), Advice(hashtags=hashtags, doubtful=hashtags))
    written = as_yaml(Review([entry], 1, 1, True, []))
    assert yaml.safe_load(written)["targets"][0]["name"] == target.name
    assert Watchlist.parse(written.encode(), "").targets == [target]


def test_the_help_groups_the_commands_by_job(capsys):
    assert run(["--help"]).status == 0
    out = capsys.readouterr().out
    marks = ["Score:", "  watchlist ", "Analyse:", "  table ", "Models:", "  train ", "Maintain:"]
    places = [out.index(mark) for mark in [*marks, "  purge "]]
    assert places == sorted(places)
