"""From texts to words, phrases and themes, with no store."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from tdsc.analysis.why.phrases import Phrases
from tdsc.analysis.why.themes import BLAME, PRAISE, Texts, ThemeSearch, distinctiveness
from tdsc.analysis.why.what_was_said import own_name_test
from tdsc.analysis.why.words import words_of
from tdsc.text import find_name


def phrases_in(texts, language="en", least_uses=1):
    words = [words_of(text, find_name(text, "Bell")) for text in texts]
    return Phrases(
        words, [(language,)] * len(texts), own_name_test("Marcus Bell", False), least_uses
    )


def written(text, language="en"):
    phrases = phrases_in([text], language)
    return {phrases.written(number) for number in range(len(phrases.lengths))}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Bell has no plan for it", {"no plan", "plan"}),
        ("en", "I don't trust the ferry's crew", {"don't trust", "trust", "ferry", "crew",
            "ferry's crew", "trust the ferry", "don't trust the ferry", "trust the ferry's crew"}),
        ("en", "salt &amp; fish, quay", {"salt", "fish", "salt & fish", "quay"}),
        ("en", "to the First Lady", {"First Lady", "Lady"}),
        ("en", "$2.5 million", {"$2.5 million", "million"}),
        ("de", "Bell ist für die Fähre und gegen uns", {"Fähre"}),
        ("es", "Bell y la subida de los precios", {"subida", "precios", "subida de los precios"}),
        ("fr", "Bell et le prix de l’essence", {"prix", "essence", "prix de l'essence"}),
        ("it", "Bell e il costo dell'energia", {"costo", "energia", "costo dell'energia"}),
        ("pt", "Bell e o preço da gasolina", {"preço", "gasolina", "preço da gasolina"}),
        ("fr", "qu'il n'y a rien, est-ce qu’aujourd'hui c'est ca, d'Bell, grève", {"grève"}),
        ("fr", "sans emploi le 7 mai", {"sans emploi", "emploi", "mai", "emploi le 7 mai",
            "sans emploi le 7 mai"}),
        ("it", "com'è che i soldi, perche l'altro, governo", {"soldi", "governo"}),
        ("pt", "nao tá no Brasil, pra direita", {"Brasil", "direita", "nao tá no Brasil"}),
        ("fr", "Le vote, et Le Pen", {"vote", "Le Pen", "Pen"}),
        ("en", "they die", {"die"}),  # a function word only in German
    ],
)  # fmt: skip
def test_a_phrase_has_no_function_word_at_its_edge(language, text, expected):
    assert written(text, language) == expected


@pytest.mark.parametrize(
    "text",
    [
        "RT @gull_7: ferry @neighbour_jo https://t.co/abc www.quay.example jo@quay.example",
        "ferry u/neighbour_jo (@jo.bsky.social) YouTube.COM bit.ly/abc",
        "Bell's ferry. Marcus! #VoteBell2026 #marcusbell #Bell",
        "ferry scan…",
    ],
)
def test_names_links_handles_and_cut_words_are_in_no_phrase(text):
    assert written(text) == {"ferry"}


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(["ferry", "quay", "the", ",", "tide"])), max_size=8))
def test_a_text_has_a_phrase_exactly_if_its_words_stand_there(texts):
    phrases = phrases_in([" ".join(words) for words in texts], least_uses=2)
    for number, in_texts in enumerate(phrases.in_text.toarray().T):
        wanted = f" {phrases.written(number)} "
        assert in_texts.tolist() == [wanted in f" {' '.join(words)} " for words in texts]


def test_edited_copies_share_a_long_run_of_words():
    petition = "there is a law that can stop Bell, sign now"
    phrases = phrases_in([f"Look: {petition}", f"{petition} folks", "there is a law", "sign now"])
    assert phrases.share_of_copies(np.array([0, 1, 2, 3])) == 0.5
    assert phrases.share_of_copies(np.array([2, 3])) == 0


def test_the_score_is_the_root_of_scipys_likelihood_ratio():
    expected = chi2_contingency([[12, 28], [5, 295]], correction=False, lambda_="log-likelihood")
    assert distinctiveness(np.array(12), 40, np.array(5), 300) ** 2 == pytest.approx(expected[0])


def themes_of(now, before=(), authors=None):
    """The themes of texts that all praise, against those before."""
    phrases = phrases_in([*now, *before], least_uses=5)
    rows = np.arange(len(now) + len(before))
    texts = Texts(rows, rows if authors is None else np.array(authors), np.ones(len(rows)))
    sets = (Texts(*(x[own] for x in texts)) for own in (rows < len(now), rows >= len(now)))
    themes = ThemeSearch(phrases, *sets, is_change=bool(before)).themes()
    assert {theme.side for theme in themes} <= {PRAISE}
    return [[phrases.written(phrase) for phrase in theme.phrases] for theme in themes]


def test_phrases_that_go_together_or_say_the_same_are_one_theme():
    now = ["a speedy recovery, Bell. In our prayers"] * 20 + ["a quick recovery"] * 10
    assert themes_of(now + ["the new library"] * 8) == [
        ["speedy recovery", "prayers", "quick recovery"],
        ["new library"],
    ]


def test_a_theme_needs_five_authors_however_much_four_write():
    now = ["the new library"] * 40
    assert themes_of(now, authors=[0, 1, 2, 3] * 10) == []
    assert themes_of(now, authors=[0, 1, 2, 3, 4] * 8) == [["new library"]]


def test_what_was_said_as_often_before_is_no_theme_of_a_change():
    assert themes_of(["the new library", "a fair budget"] * 20, ["a fair budget", "so"] * 99) == [
        ["new library"]
    ]


def test_a_side_with_nothing_of_its_own_is_given_what_it_commonly_says():
    phrases, rows = phrases_in(["the ferry contract"] * 40), np.arange(40)
    now = Texts(rows, rows, np.where(rows < 30, -1, 1))
    [theme] = ThemeSearch(phrases, now, Texts(*(x[:0] for x in now)), is_change=False).themes()
    assert (theme.side, phrases.written(*theme.phrases)) == (BLAME, "ferry contract")


def test_a_title_is_a_theme_only_when_it_is_new():
    now = ["so, it is Mayor Bell", "all for Mayor Bell"] * 20
    assert themes_of(now) == []
    assert themes_of(now, ["all for Bell"] * 99) == [["Mayor"]]
