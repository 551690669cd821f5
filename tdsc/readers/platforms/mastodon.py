"""Mastodon: statuses, threads, the events of the streaming API, and an archive's outbox.json."""

import json
import re
from typing import Any

from tdsc.readers.formats.column_lookup import first_text, first_value, has_column
from tdsc.readers.ids import is_too_long_for_row_number
from tdsc.readers.platforms.base import Known, Platform
from tdsc.readers.platforms.html_text import visible_text

_ADDRESS = re.compile(
    r"https://(?!truthsocial\.com/)[\w.-]+/(?:@[\w.-]+/\d+\b"
    r"|(?:(?:ap/)?users/[\w.-]+/statuses|@[\w.-]+/statuses|objects|notes)/[\w-]+)(?:/activity)?",
    re.ASCII,
)


class Mastodon(Platform):
    """The platform Mastodon.

    A post's id is its `uri`, which is the same everywhere. Its `id` differs on each server.
    """

    name = "mastodon"
    page_keys = "event ancestors orderedItems outbox actor"
    marks = "account account.acct spoiler_text reblog"
    id_shape = r"(?:https?|tag):\S+"
    has_common_keys = True

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """Return the statuses inside a stream's event, a thread or an archive's outbox.

        Return [] for an event with no status, such as a deletion, and for an archive's boost, which
        has no text. Return None for any other record.
        """
        match record:
            case {"event": "update" | "status.update", "payload": payload}:
                return [_decode_payload(payload)]
            case {"event": str(), "payload": str()} | {"event": str(), "stream": list()}:
                return []
            case {"ancestors": list(above), "descendants": list(below)}:
                return [*above, *below]
            case {"orderedItems": list(activities)}:
                return [item for item in activities if not isinstance(item, str)]  # as likes are
            case {"type": "Person", "outbox": _}:  # an archive's profile
                return []
            case {"type": "Create", "actor": _, "object": dict(note)}:
                return [_as_status(note)]
            case {"type": "Announce", "actor": _, "object": _}:  # a boost, with no text
                return []
        return None

    def is_long_list(self, before: dict[str, Any], key: str) -> bool:
        """Return whether the key leads to the activities of an archive's outbox.json."""
        return key == "orderedItems"

    def known(self, fields: dict[str, Any]) -> Known | None:
        """Work out the text, ids and author of a status or a boost, or return None for others."""
        return None if is_of_truth_social(fields) else known_of_status(fields)

    def why_no_posts(self, record: dict[str, Any]) -> str | None:
        """Return where the posts are if the record is another part of an archive, or None."""
        if record.get("type") in ("Person", "OrderedCollection"):
            return "a Mastodon archive has its posts in outbox.json"
        return None

    def deleted_id(self, record: dict[str, Any]) -> object:
        """Return the server's own id of the status that a `delete` event names, or None."""
        match record:
            case {"event": "delete", "payload": str() | int() as local_id}:
                return local_id if is_too_long_for_row_number(str(local_id)) else None
        return None

    def link_to(self, post_id: str) -> str | None:
        """Return the id itself if it is the web address of a status, or else None."""
        return post_id if _ADDRESS.fullmatch(post_id) else None

    def id_in_link(self, text: str) -> str | None:
        """Return the text's first address of a status, which is also its id, or None."""
        link = _ADDRESS.search(text)
        return link[0] if link else None


def is_of_truth_social(fields: dict[str, Any]) -> bool:
    """Return whether a status is from Truth Social, which runs Mastodon's software."""
    return first_text(fields, "uri", "url").startswith("https://truthsocial.com/")


def known_of_status(fields: dict[str, Any]) -> Known | None:
    """Work out the text, ids and author of a status or a boost, or return None for others.

    The text is the content warning and the visible content. A boost has those of its original.
    """
    is_status = has_column(fields, ("account.acct", "spoiler_text", "reblog"))
    if not (is_status and has_column(fields, ("content",))):
        return None
    is_boost = first_value(fields, ("reblog.uri", "reblog.id", "reblog.content")) is not None
    prefix = "reblog." if is_boost else ""
    warning = first_text(fields, f"{prefix}spoiler_text")
    content = first_text(fields, f"{prefix}content")
    edited_at = first_text(fields, f"{prefix}edited_at")
    uri = first_text(fields, "uri")
    local_id = first_text(fields, "id")
    other_ids = []
    if is_too_long_for_row_number(local_id):  # a deletion notice has only this one
        other_ids.append(local_id)
    if not is_boost:  # a boost's `url` may be that of its original
        other_ids.append(first_text(fields, "url"))
    original_ids = [first_text(fields, f"reblog.{name}") for name in ("uri", "id", "url")]
    return Known(
        Mastodon.name,
        text=f"{warning}\n\n{visible_text(content)}".strip(),
        id=uri or None,
        author=first_value(fields, ("account.url", "account.acct")),
        other_ids=tuple(other for other in other_ids if other and other != (uri or local_id)),
        edited=re.sub(r"\D", "", edited_at)[:14] or None,  # the digits down to the second
        original_ids=tuple(dict.fromkeys(filter(None, original_ids))),
        is_repost=is_boost,
        is_private=first_text(fields, "visibility") == "direct",
        author_language=first_text(fields, f"{prefix}language"),
    )


def _as_status(note: dict[str, Any]) -> dict[str, Any]:
    """Convert an ActivityPub note from an archive to a status as the API gives it.

    A note that is addressed neither to the public nor to followers is a direct message.
    """
    url = first_text(note, "url")
    audience = f"{note.get('to')} {note.get('cc')}"
    is_direct = "to" in note and not re.search(r"[#:]Public'|/followers'", audience)
    return {
        "uri": note.get("id"),
        "url": url,
        "account": {"url": url.rpartition("/")[0]} if url else None,
        "created_at": note.get("published"),
        "edited_at": note.get("updated"),
        "spoiler_text": note.get("summary"),
        "content": note.get("content"),
        "visibility": "direct" if is_direct else None,
    }


def _decode_payload(payload: object) -> object:
    """Return the status in a stream event's payload, decoded from JSON, or None if invalid."""
    try:
        return json.loads(payload) if isinstance(payload, str) else payload
    except (ValueError, RecursionError):
        return None
