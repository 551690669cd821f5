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
    """Return the hash of author and text that a fingerprint has in place of the author.

    The retweets of that post have the same value as their `original_key`.
    """
    return short_hash(author_key + text_hash)


def label_as_author(post_id: str, time_precision: str | None, author_key: str) -> str:
    """Return a stand-in for a fingerprint's author, made from its row's label.

    Only a row with the very same label matches such a fingerprint.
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
    """Return whether a fingerprint names its author: not unknown, and not a `label_as_author`."""
    return author_key != UNKNOWN_AUTHOR and " " not in author_key


def is_countable(fingerprint: Record) -> bool:
    """Return whether its id or author tells a purged post from others with its text and time."""
    return fingerprint.is_trusted or is_author_hash(fingerprint.author_key)


def fingerprints_of(records: pa.Table) -> pa.Table:
    """Return the fingerprint of each record, with the columns of `PURGES`."""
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
    """Return each fingerprint as a `Record`, with no edit history unless `edit_ids` are given."""
    size = len(fingerprints)
    edits = pa.array([[]] * size, pa.list_(pa.string())) if edit_ids is None else edit_ids
    with_edits = fingerprints.append_column("edit_ids", edits)
    return records_in(with_edits.append_column("author_is_number", pa.nulls(size)))


def hidden_records(records: pa.Table) -> list[Record]:
    """Return records with their hashes hidden, so that they can be compared to fingerprints."""
    return fingerprints_as_records(fingerprints_of(records), records["edit_ids"])
