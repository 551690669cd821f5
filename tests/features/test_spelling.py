import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.features.hiding import NameHider
from tdsc.features.spelling import Speller
from tdsc.features.token_table import token_table
from tdsc.records import TargetSpan
from tdsc.text import find_name

SPELLER = Speller.learned_from(Counter(dict.fromkeys(["so", "tired", "of", "this", "oft"], 5)))
PARTS = [*" #@aBß1é🥰🏽𝐥Ｍ", "never", "OUT", "sotired", "crooked ", "&amp;", "İ"]


def hidden(text, *names):
    hider = NameHider(SPELLER)
    spans = [TargetSpan(*span) for name in names for span in find_name(text, name)]
    [text], [spans] = hider.respell([text], [spans])
    return text, hider.hide(token_table([text]), [text], [spans]).tokens_of(0)


def read(text, *names):
    return " ".join(hidden(text, *names)[1].words)


@pytest.mark.parametrize("name", ["Okafor", "Lindqvist", "Green", "Muñoz"])
@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("#Dump{}", "# dump <name>"),
        ("#{}IsALiar", "# <name> is a liar"),
        ("#{}2032", "# <name> <number>"),
        ("#{}", "# <name>"),
        ("Lyin' {}", "lyin ' <name>"),
    ],
)
def test_only_the_name_in_a_slogan_or_an_insult_is_hidden(pattern, expected, name):
    mention = pattern.format(name)
    assert read(mention, mention) == read(mention, mention.lstrip("#")) == expected


@pytest.mark.parametrize("mention", ["#nevermuñoz", "#NEVEROKAFOR", "#NeverGreen"])
def test_only_the_name_is_hidden_in_a_slogan_of_any_case(mention):
    assert read(mention, mention) == "# never <name>"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("#Never<Muñoz>", "# never <name>"),
        ("#<muñoz>out", "# <name> out"),
        ("#SOTIREDOF<ÉRIC>2032", "# so tired of <name> <number>"),
        ("#<Muñoz>KillsJobs", "# <name> kills jobs"),
    ],
)
def test_a_name_that_is_marked_inside_a_hashtag_is_all_that_is_hidden(marked, expected):
    text, span = re.sub("[<>]", "", marked), (marked.index("<"), marked.index(">") - 1)
    hider = NameHider(SPELLER)
    texts, spans = hider.respell([text], [[TargetSpan(*span)]])
    assert " ".join(hider.hide(token_table(texts), texts, spans).tokens_of(0).words) == expected


def test_no_part_of_a_handle_is_read():
    assert read("@gull@evil.example, @sea.gull and @señor") == "<name> , <name> and <name>"


def test_a_mention_of_slogan_words_alone_is_hidden_whole():
    assert read("#BestTeam and Crazy", "#BestTeam", "Crazy") == "# <name> and <name>"


def test_hashtags_styled_letters_and_rare_emoji_are_read():
    text = "#sotiredofthis #zzzzzzq 𝐛𝐚𝐝 ＳＡＤ 🧡💪🏾"
    assert read(text) == "# so tired of this # zzq bad sad ❤ 👍"


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=12).map("".join), st.data())
def test_respelling_keeps_the_length_and_a_part_of_each_mention(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    respelled, [(first, past, *_)] = SPELLER.respell(text, [TargetSpan(start, end)])
    assert len(respelled) == len(text)
    assert start <= first < past <= end


@pytest.mark.parametrize(
    ("hashtag", "name"),
    [
        ("#ForaOkafor", "Okafor"),
        ("#OkaforDémission", "Okafor"),
        ("#okafordemission", "Okafor"),
        ("#OkaforRuecktritt", "Okafor"),
        ("#ToutSaufLeGoff", "LeGoff"),
        ("#ForzaNuova", "ForzaNuova"),
    ],
)
def test_a_speller_of_other_languages_leaves_their_slogans_readable(hashtag, name):
    speller = Speller.learned_from(Counter(), ["de", "fr", "it", "pt"])
    text, [span] = speller.respell(hashtag, [TargetSpan(0, len(hashtag), "actor")])
    assert text[span.start : span.end] == name
    assert speller.knows_slogans_of(["en", "fr"])
    assert not speller.knows_slogans_of(["es"])
