"""Mastodon: statuses, threads, the events of the streaming API, and an archive's outbox.json."""

import json
import re
from typing import Any

from tdsc.readers.formats.rows import first_text, first_value, has_column
from tdsc.readers.ids import is_long
from tdsc.readers.platforms.base import Known, Platform
from tdsc.readers.platforms.markup import visible_text

_ADDRESS = re.compile(
    r"https://[\w.-]+/(?:(?:ap/)?users/[\w.-]+/statuses|@[\w.-]+(?:/statuses)?|objects|notes)"
    r"/[\w-]+(?:/activity)?",
    re.ASCII,
)


class Mastodon(Platform):
    """A status has another `id` on every server that shows it, and one `uri` on all of them."""

    name = "mastodon"
    marks = "account account.acct spoiler_text reblog"
    id_shape = r"(?:https?|tag):\S+"
    has_common_keys = True

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        match record:
            case {"event": "update" | "status.update", "payload": payload}:
                return [_parsed(payload)]
            case {"event": str(), "payload": str()} | {"event": str(), "stream": list()}:
                return []
            case {"ancestors": list(above), "descendants": list(below)}:
                return [*above, *below]
            case {"orderedItems": list(activities)}:
                return activities
            case {"type": "Create", "actor": _, "object": dict(note)}:
                return [_as_status(note)]
            case {"type": "Announce", "actor": _, "object": _}:  # a boost, with no text
                return []
        return None

    def is_long_list(self, before: dict[str, Any], key: str) -> bool:
        return key == "orderedItems"

    def known(self, fields: dict[str, Any]) -> Known | None:
        is_status = has_column(fields, ("account.acct", "spoiler_text", "reblog"))
        if not (is_status and has_column(fields, ("content",))):
            return None
        is_boost = first_value(fields, ("reblog.uri", "reblog.id", "reblog.content")) is not None
        shown = "reblog." if is_boost else ""
        warning, content = (first_text(fields, shown + x) for x in ("spoiler_text", "content"))
        uri, local_id = first_text(fields, "uri"), first_text(fields, "id")
        other_ids = []
        if is_long(local_id):  # a deletion notice has only this one
            other_ids.append(local_id)
        if not is_boost:  # a boost's `url` may be that of its original
            other_ids.append(first_text(fields, "url"))
        original_ids = [first_text(fields, f"reblog.{name}") for name in ("uri", "id", "url")]
        return Known(
            self.name,
            text=f"{warning}\n\n{visible_text(content)}".strip(),
            id=uri or None,
            author=first_value(fields, ("account.url", "account.acct")),
            other_ids=tuple(x for x in other_ids if x and x != (uri or local_id)),
            edited=re.sub(r"\D", "", first_text(fields, f"{shown}edited_at"))[:14] or None,
            original_ids=tuple(dict.fromkeys(filter(None, original_ids))),
            is_repost=is_boost,
            is_private=first_text(fields, "visibility") == "direct",
            author_language=first_text(fields, f"{shown}language"),
        )

    def deleted_id(self, record: dict[str, Any]) -> object:
        match record:
            case {"event": "delete", "payload": str() | int() as local_id}:
                return local_id if is_long(str(local_id)) else None
        return None

    def link_to(self, post_id: str) -> str | None:
        return post_id if _ADDRESS.fullmatch(post_id) else None

    def id_in_link(self, text: str) -> str | None:
        return link[0] if (link := _ADDRESS.search(text)) else None


def _as_status(note: dict[str, Any]) -> dict[str, Any]:
    """An ActivityPub note, under the API's names. A direct one is addressed to people alone."""
    audience, url = f"{note.get('to')} {note.get('cc')}", first_text(note, "url")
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


def _parsed(payload: object) -> object:
    """An event has its status as a string of JSON."""
    try:
        return json.loads(payload) if isinstance(payload, str) else payload
    except (ValueError, RecursionError):
        return None
