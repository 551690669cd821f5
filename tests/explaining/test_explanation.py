from html.parser import HTMLParser

import pytest
import torch

import tdsc
from tdsc.bundle.save_and_load import load_bundle
from tdsc.errors import InputError
from tdsc.explaining.explanation import explain
from tdsc.explaining.page import explanation_page, shade_colour
from tests import miniatures


@pytest.fixture(scope="module")
def ensemble():
    return load_bundle("fast").ensemble


@pytest.mark.parametrize("name", ["mttdsc", "target-dep-plus", "bert-spc"])
def test_a_drop_is_what_an_unknown_word_in_that_place_costs(trained, name):
    (bundle, folder), words = trained(name), ["Bell", "is", "a", "disgrace"]
    [explanation] = explain(bundle.ensemble, " ".join(words), "bell")
    texts = [" ".join([*words[:at], "ж", *words[at + 1 :]]) for at in (1, 2, 3)]
    whole, *others = (
        m for [m] in tdsc.load(folder).predict([" ".join(words), *texts], [["bell"]] * 4, "en")
    )
    assert [(word.text, word.is_target) for word in explanation.words] == [
        (word, word == "Bell") for word in words
    ]
    for word, without in zip(explanation.words[1:], others, strict=True):
        assert word.negative_drop == pytest.approx(whole.p_negative - without.p_negative, abs=1e-5)
        assert word.positive_drop == pytest.approx(whole.p_positive - without.p_positive, abs=1e-5)


@pytest.mark.parametrize(("word", "shade"), [("wonderful", 1), ("terrible", -1)])
def test_the_emotive_word_is_the_hottest(ensemble, word, shade):
    [one] = explain(ensemble, f"I think that Bell is {word} today", "Bell")
    hottest = max(one.words, key=lambda each: abs(one.shade(each)))
    assert hottest.text == word
    assert 0.5 < shade * one.shade(hottest) <= 1
    assert not one.tree


def test_each_occurrence_in_a_long_text_has_its_own_window(ensemble):
    first, last = explain(ensemble, "Bell won. " + "and so " * 200 + "BELL lost", "bell")
    assert [word.text for word in first.words[:2]] == ["Bell", "won"]
    assert [word.text for word in last.words[-2:] if word.is_target] == ["BELL"]


@pytest.mark.parametrize(
    ("text", "message"), [("Raman won", "not in the text"), ("Bell " * 21, "over 20 times")]
)
def test_refusals(ensemble, text, message):
    with pytest.raises(InputError, match=message):
        explain(ensemble, text, "Bell")


def test_the_tree_hangs_from_the_target_with_the_attention_toward_it(trained):
    ensemble = trained("rgat")[0].ensemble
    [one] = explain(ensemble, miniatures.PARSED, "food")
    assert [edge[:3] for edge in one.tree] == [
        (0, "food", "itself"),
        (1, "the", "det"),
        (1, "was", "head by nsubj"),
        (2, "good", "acomp"),
        (3, "very", "advmod"),
        (2, "but", "cc"),
        (2, "lost", "conj"),
        (3, "Bell", "nsubj"),
    ]
    assert sum(edge.weight for edge in one.tree[:3]) == pytest.approx(1)
    batch = ensemble.featuriser.batch(ensemble.featuriser.windows([miniatures.PARSED], [[(4, 8)]]))
    with torch.no_grad():
        was_to_good = ensemble.members[0].attention(batch)[..., 2, 4].mean()
    assert one.tree[3].weight == pytest.approx(float(was_to_good))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_markup_in_the_text_or_the_target_stays_text(trained):
    target = '</title><img src=x onerror="go()">'
    text = f"{target} <script>go()</script> {{{{ 7 * 7 }}}} https://example.org/<b>"
    page = Page(explanation_page(explain(trained("rgat")[0].ensemble, text, target)))
    assert text in page.text
    assert not page.tags & {"script", "img", "b", "link", "a"}
    assert not page.attributes & {"src", "href", "onerror"}


def test_no_lean_is_white():
    assert shade_colour(0) == "#ffffff"
