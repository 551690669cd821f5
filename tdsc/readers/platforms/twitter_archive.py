"""The reader of an X account's archive, zipped or not.

Likes, followers and private messages are not read.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from tdsc.readers.formats.column_lookup import first_text, first_value
from tdsc.readers.formats.rows import BadRow, ReadMember, Row

FILE_OF_TWEETS = re.compile(
    r"(?<!note-)(?<!circle-)(?<!community-)\b(?P<deleted>deleted-)?tweets?"
    r"(?:-part\d+)?(?: \(\d+\))?\.js\b",
    re.IGNORECASE,
)
"""Finds the names of the unzipped files with tweets, also after a browser has numbered them."""

_FILE_IN_ZIP = re.compile(r"(?:.*/)?(?P<kind>[a-z-]+?)s?(?:-part\d+)?\.js")
_TIME_FORMAT_OF_NOTES = "%Y-%m-%dT%H:%M:%S.%f%z"
_TIME_FORMAT_OF_TWEETS = "%a %b %d %H:%M:%S %z %Y"


def archived_tweets(names: Sequence[str], read: ReadMember) -> Iterator[Row | BadRow] | None:
    """Return the tweets in a zip that has these files, or None if it is not an X archive.

    `read` gives the rows of a file in the zip, by name.
    """
    files_by_kind: dict[str, list[str]] = {}
    for name in sorted(names):
        if match := _FILE_IN_ZIP.fullmatch(name):
            files_by_kind.setdefault(match["kind"], []).append(name)
    return _read_tweets(files_by_kind, read) if "tweet" in files_by_kind else None


def unzipped_tweets(name: str, read: ReadMember) -> Iterator[Row | BadRow] | None:
    """Return the tweets in a file of an unzipped X archive, or None if it is no file of tweets.

    They are as the zip would give them, with their author and long texts from the files beside it.
    `read` gives the rows of a file in that folder, by name.
    """
    match = FILE_OF_TWEETS.search(name)
    if not match:
        return None
    if match["deleted"]:
        return _read_tweets({"deleted-tweet": [name]}, read)
    files_by_kind = {"account": ["account.js"], "note-tweet": ["note-tweet.js"], "tweet": [name]}
    return _read_tweets(files_by_kind, read)


def _read_tweets(files_by_kind: dict[str, list[str]], read: ReadMember) -> Iterator[Row | BadRow]:
    """Yield an archive's tweets with their author and whole text, then its deletion notices.

    The author and the long texts stand in files of their own, so those are read first.
    """
    author: dict[str, Any] = {}
    long_texts_by_time: dict[str, str] = {}
    for kind in ("account", "note-tweet", "tweet", "deleted-tweet"):
        for row in (row for name in files_by_kind.get(kind, ()) for row in read(name)):
            if isinstance(row, BadRow):
                yield row
            elif kind == "account":
                author = {"author_id": first_text(row.fields, "account.accountId")}
            elif kind == "note-tweet":
                created_at = first_text(row.fields, "noteTweet.createdAt")
                second = _time_to_the_second(created_at, _TIME_FORMAT_OF_NOTES)
                long_texts_by_time[second] = first_text(row.fields, "noteTweet.core.text")
            else:
                wrapped = first_value(row.fields, ("tweet",))
                tweet = author | (wrapped if isinstance(wrapped, dict) else row.fields)
                if kind == "deleted-tweet":
                    yield row._replace(fields={"delete": {"status": tweet}})
                else:
                    yield row._replace(fields=_with_long_text(tweet, long_texts_by_time))


def _with_long_text(tweet: dict[str, Any], long_texts_by_time: dict[str, str]) -> dict[str, Any]:
    """Return an archive's tweet with its whole text under `note_tweet`, if its own is cut off.

    The archive keeps the whole text in another file and under another id, so the two are matched by
    their time.
    """
    if not long_texts_by_time or "…" not in first_text(tweet, "full_text"):
        return tweet
    second = _time_to_the_second(first_text(tweet, "created_at"), _TIME_FORMAT_OF_TWEETS)
    return tweet | {"note_tweet": {"text": second and long_texts_by_time.get(second)}}


def _time_to_the_second(time: str, time_format: str) -> str:
    """Return a time in the form 2026-05-04 09:30:00, or "" if it is not in `time_format`."""
    try:
        return f"{datetime.strptime(time, time_format):%F %T}"
    except ValueError:
        return ""
