from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from tdsc.features.dependency_trees import HEAD, RELATION, TAG, TWIN, Parser
from tdsc.features.featuriser import Featuriser
from tdsc.features.tokens import spell_out, tokenise
from tdsc.features.vocabulary import NO_WORDS
from tdsc.features.word_pieces import PieceTokeniser
from tests import miniatures

TEXTS = st.lists(
    st.sampled_from(["May", "won't", "#GoMay", "@may", "x9z", ". ", "&amp;", "🎉", " ", "\n", "é"]),
    min_size=1,
    max_size=40,
).map("".join)


@pytest.fixture(scope="module")
def parsing(tiny_parser):
    return Featuriser(NO_WORDS, 16, Parser.named(str(tiny_parser)))


@pytest.fixture(scope="module", params=["bert", "roberta"])
def cutting(request, tmp_path_factory):
    folder = getattr(miniatures, f"save_{request.param}")(tmp_path_factory.mktemp("encoder"))
    return Featuriser(NO_WORDS, 128, tokeniser=PieceTokeniser.named(str(folder)))


def decode(featuriser, ids):
    return featuriser.tokeniser.tokenizer.decode(ids.tolist(), False).lower().replace(" ", "")


def test_tokens_are_spelled_as_written():
    text = "#GoMay  won’t &amp; https://example.org/a"
    assert spell_out(text, tokenise(text)) == ["#", "Go", "May ", "wo", "n't ", "& ", "http"]


def test_a_tree_has_the_parsers_tags_heads_and_relations(parsing):
    [window] = parsing.windows([miniatures.PARSED], [[(4, 8)]])
    assert window.tree[:, HEAD].tolist() == miniatures.HEADS
    assert [parsing.parser.tags[tag - 1] for tag in window.tree[:, TAG]] == miniatures.TAGS
    relations = [parsing.parser.relations[number - 1] for number in window.tree[:, RELATION]]
    assert relations == miniatures.RELATIONS


def test_another_version_of_the_parser_gives_a_warning(parsing):
    with pytest.warns(UserWarning, match=r"trained with .* 9\.9, but 0\.0\.0 is installed"):
        replace(parsing.parser, version="9.9").require_installed()


def test_twins_are_spelled_alike_even_if_unknown(parsing):
    [window] = parsing.windows(["@a Zq @b zq @a"], [[(0, 2)]])
    assert window.tree[:, TWIN].tolist() == [0, 1, 2, 1, 0]


@given(TEXTS)
def test_any_window_has_a_head_for_each_token_and_one_root(parsing, text):
    [window] = parsing.windows([text], [[(len(text) - 1, len(text))]])
    heads = window.tree[:, HEAD]
    assert len(heads) == len(window.ids) <= 16
    for _ in range(4):
        heads = heads[heads]
    assert len(set(heads)) == 1


@pytest.mark.skipif(not spacy.util.is_package("en_core_web_sm"), reason="needs `make spacy-models`")
def test_the_default_parser_reads_tdscs_tokens():
    featuriser = Featuriser(NO_WORDS, 128, Parser.named("en_core_web_sm"))
    [window] = featuriser.windows(["The food wasn't good."], [[(4, 8)]])
    assert window.tree[:, HEAD].tolist() == [1, 2, 2, 2, 2, 2]
    assert featuriser.parser.relations[window.tree[1, RELATION] - 1] == "nsubj"


def test_each_token_has_its_own_pieces_and_the_target_comes_again(cutting):
    [window] = cutting.windows(["Zq is a  flibbertigibbet, #GoMay"], [[(9, 24)]])
    ids, _, of_tokens = window.pieces
    spelled = [decode(cutting, ids[first:past]).replace("##", "") for first, past in of_tokens]
    assert spelled[:5] == ["zq", "is", "a", "flibbertigibbet", ","]
    assert "go" in spelled[6]
    assert spelled[7].endswith("may")
    assert "flibbertigibbet" in decode(cutting, ids[of_tokens[-1, 1] :])


def test_a_text_with_too_many_pieces_shrinks_around_its_mention(cutting):
    filler = "qzjxqzjxqzjx " * 60
    [window] = cutting.windows([f"{filler}May {filler}"], [[(len(filler), len(filler) + 3)]])
    [(first, _)], pieces = window.mentions, window.pieces
    assert 8 <= len(window.ids) < 121
    assert decode(cutting, pieces.ids[slice(*pieces.of_tokens[first])]).replace("##", "") == "may"


def test_special_pieces_in_a_post_are_text(cutting):
    plain, marked = cutting.windows(["May", "May [SEP] </s>"], [[(0, 3)], [(0, 3)]])
    separator = plain.pieces.ids[-1]
    assert np.sum(marked.pieces.ids == separator) == np.sum(plain.pieces.ids == separator)
