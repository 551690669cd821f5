"""Fingerprints: what is kept of a purged record, so that its post is known if it comes again.

A fingerprint has the record's id and time. Its hashes of text and author are hidden, which means
hashed once more, so that they say nothing to someone who lacks the text.
"""

import pyarrow as pa

from tdsc.identity.record import Record, records_in
from tdsc.identity.record_columns import PURGES, UNKNOWN_AUTHOR
from tdsc.readers.ids import DERIVED_ID_PREFIX
from tdsc.records import short_hash


def hidden_author(author_key: str, text_hash: str) -> str:
    """Return the hash of author and text that the purge list keeps in place of a post's author.

    Retweets that quote that author and text have the same value as their `original_key`.
    """
    return short_hash(author_key + text_hash)


def label_as_author(post_id: str, time_precision: str | None, author_key: str) -> str:
    """Return a stand-in for a purged post's author, made from the untrusted id of its row.

    It is for a post whose author is unknown or cannot be compared. Only a row with the very same
    id, besides the post's text and time, is then taken for that post.
    """
    # An id that is derived from a bare date changes with the store's time zone.
    label = (
        DERIVED_ID_PREFIX
        if post_id.startswith(DERIVED_ID_PREFIX) and time_precision == "day"
        else post_id
    )
    author = "no author" if author_key == UNKNOWN_AUTHOR else "an author"
    return f"{author} and the id {label}"


def is_author_hash(author_key: str) -> bool:
    """Return whether a purged post's author is a real hash, and not "unknown" or a stand-in.

    `label_as_author` makes the stand-ins.
    """
    return author_key != UNKNOWN_AUTHOR and " " not in author_key


def is_countable(fingerprint: Record) -> bool:
    """Return whether a purged post has a trusted id or a known author.

    Either tells it from other posts with its text and time, so that it can be counted among them.
    """
    return fingerprint.is_trusted or is_author_hash(fingerprint.author_key)


def fingerprints_of(records: pa.Table) -> pa.Table:
    """Return each record's fingerprint: the row that the purge list keeps to recognise its post.

    The rows have the columns of `PURGES`, with the hashes of text, author and record hashed again.
    """
    text_hashes = records["text_hash"].to_pylist()

    def hidden_authors(column: str) -> list[str | None]:
        return [
            key if key in (None, UNKNOWN_AUTHOR) else hidden_author(key, text_hash)
            for key, text_hash in zip(records[column].to_pylist(), text_hashes, strict=True)
        ]

    hidden = {
        "author_key": hidden_authors("author_key"),
        "alias_key": hidden_authors("alias_key"),
        "text_hash": list(map(short_hash, text_hashes)),
        "record_hash": list(map(short_hash, records["record_hash"].to_pylist())),
    }
    return pa.table({name: hidden.get(name, records[name]) for name in PURGES.names}, PURGES)


def fingerprints_as_records(
    fingerprints: pa.Table, edit_ids: pa.ChunkedArray | None = None
) -> list[Record]:
    """Convert the purge list's rows for removed posts to `Record`s, to compare them with others.

    They have no edit history unless `edit_ids` are given.
    """
    size = len(fingerprints)
    edits = pa.array([[]] * size, pa.list_(pa.string())) if edit_ids is None else edit_ids
    with_edits = fingerprints.append_column("edit_ids", edits)
    return records_in(with_edits.append_column("author_is_number", pa.nulls(size)))


def hidden_records(records: pa.Table) -> list[Record]:
    """Return records with text and author hashed again, to compare them with the purge list."""
    return fingerprints_as_records(fingerprints_of(records), records["edit_ids"])
