"""The line that a webhook's chat service shows. tests/cli/test_jobs.py sends it."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tdsc.cli.chat_message import chat_message
from tests.webhook_server import PATHS

MARKUP = [
    "`",
    "```",
    "\n\n",
    "\\",
    "@everyone",
    "<!channel>",
    "<@U1>",
    "&lt;",
    "**",
    "\udcff",
    "😀",
]
MARKUP += ["[vote](http://a.example)", "<http://a.example|vote>", "# ", " "]
texts = st.lists(st.sampled_from(MARKUP), min_size=1, max_size=8).map("".join)


@pytest.mark.parametrize(
    ("summary", "end"),
    [
        ({"status": "scored", "posts_scored": 12_000, "warnings": []}, "scored 12,000 posts."),
        ({"status": "no_new_input", "posts_scored": 0}, "found no new posts."),
        (
            {"status": "scored_with_warnings", "posts_scored": 1, "warnings": ["few", "late"]},
            "scored 1 post, with warnings. `few; late`",
        ),
        (
            {"status": "failed", "error": "a_b.csv: gone", "warnings": ["x"]},
            "FAILED. `a_b.csv: gone; x`",
        ),
    ],
)
def test_the_line_says_how_the_night_went(summary, end):
    message = chat_message(summary, "s3://b/store", "https://hooks.example/a")
    assert message["text"] == message["content"] == f"tdsc's nightly run for `s3://b/store` {end}"


@given(store=texts, error=texts)
@example(store="😀" * 3_000, error="😀" * 3_000)
def test_a_users_text_stays_text_in_a_line_that_every_service_takes(store, error):
    for service, path in PATHS.items():
        message = chat_message({"status": "failed", "error": error}, store, f"https://a/{path}")
        assert not set("@<>&\n") & set(service(message))
    assert message["allowed_mentions"] == {"parse": []}
    [line] = MarkdownIt().parseInline(message["text"])
    assert [part.type for part in line.children] == ["text", "code_inline"] * 2
