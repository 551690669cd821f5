"""An X account's archive, zipped or not. Likes, followers and private messages are not read."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from tdsc.readers.formats.rows import BadRow, ReadMember, Row, first_text, first_value

_MEMBER = re.compile(r"(?:.*/)?([a-z-]+?)s?(?:-part\d+)?\.js")
UNZIPPED = re.compile(
    r"(?<!note-)(?<!circle-)(?<!community-)\b(?P<deleted>deleted-)?tweets?"
    r"(?:-part\d+)?(?: \(\d+\))?\.js\b",
    re.IGNORECASE,
)
"""The names of the files with tweets, also after a browser has numbered them."""


def archived_tweets(names: Sequence[str], read: ReadMember) -> Iterator[Row | BadRow] | None:
    """None if these are not the files of an archive."""
    members: dict[str, list[str]] = {}
    for name in sorted(names):
        if match := _MEMBER.fullmatch(name):
            members.setdefault(match[1], []).append(name)
    return _tweets(members, read) if "tweet" in members else None


def unzipped_tweets(name: str, read: ReadMember) -> Iterator[Row | BadRow] | None:
    """What the zip would give for its file of this name. None for any other file."""
    if not (match := UNZIPPED.search(name)):
        return None
    if match["deleted"]:
        return _tweets({"deleted-tweet": [name]}, read)
    return _tweets(
        {"account": ["account.js"], "note-tweet": ["note-tweet.js"], "tweet": [name]}, read
    )


def _tweets(members: dict[str, list[str]], read: ReadMember) -> Iterator[Row | BadRow]:
    author: dict[str, Any] = {}
    long_texts: dict[str, str] = {}
    for kind in ("account", "note-tweet", "tweet", "deleted-tweet"):
        for row in (row for name in members.get(kind, ()) for row in read(name)):
            if isinstance(row, BadRow):
                yield row
            elif kind == "account":
                author = {"author_id": first_text(row.fields, "account.accountId")}
            elif kind == "note-tweet":
                second = _second(
                    first_text(row.fields, "noteTweet.createdAt"), "%Y-%m-%dT%H:%M:%S.%f%z"
                )
                long_texts[second] = first_text(row.fields, "noteTweet.core.text")
            else:
                inside = first_value(row.fields, ("tweet",))
                tweet = author | (inside if isinstance(inside, dict) else row.fields)
                if kind == "deleted-tweet":
                    tweet = {"delete": {"status": tweet}}
                elif long_texts and "…" in first_text(tweet, "full_text"):
                    # A long post's whole text has another id, and only the time in common.
                    second = _second(first_text(tweet, "created_at"), "%a %b %d %H:%M:%S %z %Y")
                    tweet["note_tweet"] = {"text": second and long_texts.get(second)}
                yield row._replace(fields=tweet)


def _second(time: str, spelling: str) -> str:
    try:
        return f"{datetime.strptime(time, spelling):%F %T}"
    except ValueError:
        return ""
