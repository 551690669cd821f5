"""Telegram Desktop's result.json, of one chat or of a whole account."""

import re
from typing import Any

from tdsc.readers.formats.rows import first_text, first_value
from tdsc.readers.platforms.base import Known, Platform

_CHAT, _PRIVATE = "telegram_chat", "telegram_private"
_LISTS_OF_CHATS = ("chats", "left_chats")
_ID = re.compile(r"c/\d+/\d+")
_LINK = re.compile(r"//t\.me/(c/\d+)(?:/\d+)?(/\d+)")  # a topic's number may stand between


class Telegram(Platform):
    """Each chat numbers its messages from 1, so an id is c/CHANNEL/N or chat/CHAT/N."""

    name = "telegram"
    marks = f"{_CHAT} date_unixtime text_entities"
    id_shape = r"(?:c|chat)/\d+/\d+"

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        match record:
            case {"messages": list(messages)} if _is_chat(record):
                chat = {_CHAT: _chat_key(record), "chat": record.get("name")}
                chat |= {_PRIVATE: True} if _PRIVATE in record else {}
                return [x | chat if isinstance(x, dict) else x for x in messages]
            case {"type": "service" | "unsupported"} if _CHAT in record or "actor_id" in record:
                return []
            case {"chats": {"list": list()}} | {"left_chats": {"list": list()}}:
                lists = (first_value(record, (f"{key}.list",)) for key in _LISTS_OF_CHATS)
                return [_marked(x) for chats in lists if isinstance(chats, list) for x in chats]
        return None

    def is_long_list(self, before: dict[str, Any], key: str) -> bool:
        if key == "messages":
            return "type" in before and "id" in before
        return key in (*_LISTS_OF_CHATS, "list") and before.keys() <= {"about"}

    def known(self, fields: dict[str, Any]) -> Known | None:
        chat, number = fields.get(_CHAT), first_text(fields, "id")
        pieces = first_value(fields, ("text",))
        return Known(
            self.name,
            text="".join(map(_words, pieces)) if isinstance(pieces, list) else None,
            time=first_value(fields, ("date_unixtime",)),  # `date` is on the exporter's clock
            id=f"{chat}/{number}" if chat and number else None,
            author=first_value(fields, ("from_id", "from")),
            edited=first_text(fields, "edited_unixtime") or None,
            is_repost=fields.get("forwarded_from", "") != "",  # null for a deleted account
            is_private=_PRIVATE in fields,
        )

    def link_to(self, post_id: str) -> str | None:
        return f"https://t.me/{post_id}" if _ID.fullmatch(post_id) else None

    def id_in_link(self, text: str) -> str | None:
        return link[1] + link[2] if (link := _LINK.search(text)) else None


def _is_chat(record: dict[str, Any]) -> bool:
    return "text" not in record and ("type" in record or "name" in record)


def _marked(chat: object) -> object:
    """An account's export has its owner's own notes and conversations beside the groups."""
    if isinstance(chat, dict) and not str(chat.get("type")).endswith(("channel", "group")):
        return chat | {_PRIVATE: True}
    return chat


def _chat_key(chat: dict[str, Any]) -> str | None:
    """Only the messages of channels and supergroups have addresses."""
    number = first_text(chat, "id")
    has_addresses = str(chat.get("type")).endswith(("channel", "supergroup"))
    return f"{'c' if has_addresses else 'chat'}/{number}" if number else None


def _words(piece: object) -> str:
    match piece:
        case {"type": "blockquote"}:  # somebody else's words
            return " "
        case str(text) | {"text": str(text)}:
            return text
    return ""
