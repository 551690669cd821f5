import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.features.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t trust May's plan....", "do n't trust may 's plan ..."),
        (".@gull see https://example.org/a?b=1", ". <handle> see <link>"),
        ("#VoteNORA2026 #NHSCuts", "# vote nora <number> # nhs cuts"),
        ("Sooooo good :) 3,000 ❤️", "soo good :) <number> ❤"),
        ("Peña &amp; $T$", "peña & $ t $"),
    ],
)
def test_the_rules_that_bundles_are_trained_on(text, words):
    assert tokenise(text).words == words.split()


@given(st.text() | st.text("aB#@&;mp_1 '’.\n"))
def test_tokens_lie_in_order_inside_any_text(text):
    _, starts, ends = tokenise(text)
    bounds = [0, *(offset for pair in zip(starts, ends, strict=True) for offset in pair), len(text)]
    assert bounds == sorted(bounds)
    assert all(start < end for start, end in zip(starts, ends, strict=True))
