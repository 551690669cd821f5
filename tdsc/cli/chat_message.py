"""Says in a line how a night went, in the forms that Slack, Discord, Mattermost and Teams take."""

import re
from collections.abc import Mapping
from typing import Any

MAX_CHARACTERS_OF_THE_STORE = 150
MAX_CHARACTERS_OF_THE_DETAILS = 700
"""Discord takes 2,000 characters in all, and may count an emoji as two."""

_TEAMS_WORKFLOW = re.compile(r"/triggers/[^/]+/paths/invoke")

_HARMLESS_LOOKALIKES = str.maketrans("`<>&@", "'‹›＆＠")
"""A backtick would end a code span, and the others make links and mentions even inside one.

Slack's escapes, such as &lt;, will not do: Mattermost reads the same key, and would show them.
"""


def chat_message(summary: Mapping[str, Any], store: str | None, address: str) -> dict[str, Any]:
    """Return the keys with which the chat service at this address shows how the night went.

    The store's name, errors and warnings may hold anything, so they are shown as code. They then
    notify nobody, and make no link or other markup.
    """
    name = f" for {_as_code(store, MAX_CHARACTERS_OF_THE_STORE)}" if store else ""
    line = f"tdsc's nightly run{name} {_outcome(summary)}."
    errors = [summary["error"]] if summary.get("error") else []
    causes = [f"{name}: {cause}" for name, cause in summary.get("files_set_aside", {}).items()]
    details = "; ".join([*errors, *causes, *summary.get("warnings", ()), *summary.get("notes", ())])
    if details:
        line += f" {_as_code(details, MAX_CHARACTERS_OF_THE_DETAILS)}"
    message = {
        "text": line,  # for Slack and Mattermost
        "unfurl_links": False,
        "unfurl_media": False,
        "content": line,  # for Discord
        "allowed_mentions": {"parse": []},
    }
    # Only Teams gets its card, as Discord and Mattermost mean other things by the card's keys.
    return message | _teams_card(line) if _TEAMS_WORKFLOW.search(address) else message


def _outcome(summary: Mapping[str, Any]) -> str:
    """Return how the run ended, as words that can follow "the run"."""
    status = summary["status"]
    if status == "failed":
        return "FAILED"
    if status == "no_new_input":
        return "found no new posts"
    posts = summary["posts_scored"]
    scored = f"scored {posts:,} {'post' if posts == 1 else 'posts'}"
    return scored if status == "scored" else f"{scored}, with warnings"


def _as_code(text: str, max_characters: int) -> str:
    """Return the text as a code span of one line. One that is too long loses its middle."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    if len(printable) > max_characters:
        half = max_characters // 2
        printable = f"{printable[:half]}…{printable[-half:]}"
    return f"`{printable.translate(_HARMLESS_LOOKALIKES)}`"


def _teams_card(line: str) -> dict[str, Any]:
    """Return the keys of a message with an Adaptive Card, which a Teams workflow needs.

    A TextRun shows no Markdown, so the line loses its backticks.
    """
    text = {"type": "TextRun", "text": line.replace("`", "")}
    card = {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [{"type": "RichTextBlock", "inlines": [text]}],
    }
    content_type = "application/vnd.microsoft.card.adaptive"
    return {
        "type": "message",
        "attachments": [{"contentType": content_type, "contentUrl": None, "content": card}],
    }
