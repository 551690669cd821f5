"""Telegram Desktop's result.json, of one chat or of a whole account."""

import re
from typing import Any

from tdsc.readers.formats.column_lookup import first_text, first_value
from tdsc.readers.platforms.base import Known, Platform

# `posts_in` adds these two fields to a message, to tell `known` about its chat.
_CHAT_FIELD = "telegram_chat"
_PRIVATE_FIELD = "telegram_private"  # the type of a chat that is not public

_LISTS_OF_CHATS = ("chats", "left_chats")
_CLOSED_GROUPS = ("private_group", "private_supergroup", "private_channel")
_KEYS_OF_OWN_WORDS = ("title", "text", "blocks", "block", "items", "rows", "cells", "caption")
"""The keys under which a part of a rich message has more of its text."""
_ID_WITH_ADDRESS = re.compile(r"c/\d+/\d+")
_LINK = re.compile(r"//t\.me/(c/\d+)(?:/\d+)?(/\d+)")  # a topic's number may stand between


class Telegram(Platform):
    """The platform Telegram.

    Each chat numbers its messages from 1, so an id is c/CHANNEL/N or chat/CHAT/N.
    """

    name = "telegram"
    page_keys = "messages type chats left_chats"
    marks = f"{_CHAT_FIELD} date_unixtime text_entities"
    id_shape = r"(?:c|chat)/\d+/\d+"

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """Return the messages in a chat's export, or the chats in a whole account's export.

        Each message is given its chat's id and name. Return [] for a service message, such as that
        someone joined, and None for any other record.
        """
        match record:
            case {"messages": list(messages)} if _is_chat(record):
                chat = {_CHAT_FIELD: _id_prefix_of_chat(record), "chat": record.get("name")}
                if _PRIVATE_FIELD in record:
                    chat[_PRIVATE_FIELD] = record[_PRIVATE_FIELD]
                return [item | chat if isinstance(item, dict) else item for item in messages]
            case {"type": "service" | "unsupported"} if (
                _CHAT_FIELD in record or "actor_id" in record
            ):
                return []
            case {"chats": {"list": list()}} | {"left_chats": {"list": list()}}:
                lists = (first_value(record, (f"{key}.list",)) for key in _LISTS_OF_CHATS)
                chats = [chat for listed in lists if isinstance(listed, list) for chat in listed]
                return list(map(_marked_if_private, chats))
        return None

    def is_long_list(self, before: dict[str, Any], key: str) -> bool:
        """Return whether the key leads to a chat's messages or to an account's chats."""
        if key == "messages":
            return "type" in before and "id" in before
        return key in (*_LISTS_OF_CHATS, "list") and before.keys() <= {"about"}

    def known(self, fields: dict[str, Any]) -> Known | None:
        """Work out a message's text, time, id and author, and whether it is forwarded or private.

        A formatted text is joined from its pieces, and the id is the chat's with the message's
        number.
        """
        chat = fields.get(_CHAT_FIELD)
        number = first_text(fields, "id")
        private_type = fields.get(_PRIVATE_FIELD)
        return Known(
            self.name,
            text=_formatted_text(fields),
            time=first_value(fields, ("date_unixtime",)),  # `date` is on the exporter's clock
            id=f"{chat}/{number}" if chat and number else None,
            author=first_value(fields, ("from_id", "from")),
            edited=first_text(fields, "edited_unixtime") or None,
            is_repost=fields.get("forwarded_from", "") != "",  # null for a deleted account
            is_private=private_type not in (None, *_CLOSED_GROUPS),
            is_in_private_group=private_type in _CLOSED_GROUPS,
        )

    def from_parts(self, title: str, body: str, post_id: str, thread: str | None) -> Known:
        """Work out a message's id from its number and that of its channel, the `thread`."""
        channel = (thread or "").removeprefix("-100")  # as Telegram's Bot API writes a channel's
        is_whole = channel.isdecimal() and post_id.isdecimal()
        return Known(text=body, id=f"c/{channel}/{post_id}" if is_whole else post_id)

    def link_to(self, post_id: str) -> str | None:
        """Return the address on t.me of a message in a channel or a supergroup, or else None."""
        return f"https://t.me/{post_id}" if _ID_WITH_ADDRESS.fullmatch(post_id) else None

    def id_in_link(self, text: str) -> str | None:
        """Return the id in the text's first link of the form t.me/c/CHANNEL/N, or None."""
        link = _LINK.search(text)
        return link[1] + link[2] if link else None


def _is_chat(record: dict[str, Any]) -> bool:
    """Return whether a record that has `messages` is a chat, and not a post with such a key."""
    return "text" not in record and ("type" in record or "name" in record)


def _marked_if_private(chat: object) -> object:
    """Return a chat of an account's export, marked with its type unless it is public.

    Such an export has its owner's own notes, conversations and closed groups too.
    """
    if isinstance(chat, dict) and not str(chat.get("type")).startswith("public_"):
        return chat | {_PRIVATE_FIELD: str(chat.get("type"))}
    return chat


def _id_prefix_of_chat(chat: dict[str, Any]) -> str | None:
    """Return the start of the ids of a chat's messages, or None if the chat has no number.

    It is c/NUMBER for channels and supergroups, the only chats whose messages have web addresses,
    and chat/NUMBER for the rest.
    """
    number = first_text(chat, "id")
    has_addresses = str(chat.get("type")).endswith(("channel", "supergroup"))
    return f"{'c' if has_addresses else 'chat'}/{number}" if number else None


def _formatted_text(message: dict[str, Any]) -> str | None:
    """Return the text of a message that comes in pieces or in blocks, or None for a plain one."""
    match message:
        case {"text": list(pieces)}:
            return "".join(map(_text_of_piece, pieces))
        case {"rich_message": dict(rich)}:
            return _text_of_rich_part(rich).strip()
    return None


def _text_of_rich_part(part: object) -> str:
    """Return the author's own words in a part of a rich message, with a line for each block."""
    match part:
        case str(text):
            return text
        case list(parts):
            return "\n".join(filter(None, map(_text_of_rich_part, parts)))
        case {"type": "quote" | "embed_post" | "related_articles"}:  # somebody else's words
            return ""
        case {"type": "concat", "text": list(pieces)}:
            return "".join(map(_text_of_rich_part, pieces))
        case dict():
            return _text_of_rich_part([part.get(key) for key in _KEYS_OF_OWN_WORDS])
    return ""


def _text_of_piece(piece: object) -> str:
    """Return the text of one piece of a formatted message. A quotation gives a space."""
    match piece:
        case {"type": "blockquote"}:  # somebody else's words
            return " "
        case str(text) | {"text": str(text)}:
            return text
    return ""
