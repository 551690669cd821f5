"""Finds the records that a purge list covers: by their id, as retweets, or by their content."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import as_mask, has_any_among, is_among
from tdsc.identity.by_id import find_twins
from tdsc.identity.fingerprints import (
    fingerprints_as_records,
    hidden_records,
    is_countable,
    label_as_author,
)
from tdsc.identity.purge_list import TIME_MARGIN, Purges
from tdsc.identity.record import Record, accounts_of, all_ids, has_id_in, records_in
from tdsc.identity.record_columns import UNKNOWN_AUTHOR
from tdsc.identity.without_id import (
    MatchKey,
    Tally,
    authors_offered,
    authors_sought,
    keys_offered,
    keys_sought,
    place_of,
)
from tdsc.records import short_hash


def are_purged(purges: Purges, records: pa.Table) -> np.ndarray:
    """Return, for each record, whether it is of a purged post or of a retweet of one."""
    if not (len(purges) and len(records)):
        return np.zeros(len(records), bool)
    return (
        _match_by_id(purges, records)
        | _match_as_retweets(purges, records)
        | _match_by_content(purges, records)
    )


def may_be_purged(purges: Purges, records: pa.Table) -> np.ndarray:
    """Return, for each record, whether it is purged or shares an id with one that is.

    That one may be among these records or, wherever it lies, on the list.
    """
    is_purged = are_purged(purges, records)
    listed = purges.table["post_id"].combine_chunks()
    ids = pa.concat_arrays([all_ids(records.filter(is_purged)), listed])
    return is_purged | has_id_in(records, ids)


def purges_implied_by(purges: Purges, records: pa.Table) -> Purges:
    """Return the rows to add to the purge list, now that some of these records match it.

    Those are the matching records' fingerprints (id, time and hashes), and bans on the other ids of
    their posts. A record that matched only by its text, time and author adds nothing, or one purge
    could spread from post to post.
    """
    if not len(records):
        return Purges()
    is_named = _match_by_id(purges, records)
    is_retweet_of_purged = _match_as_retweets(purges, records)
    is_named_or_twin = is_named.copy()
    for index, twins in find_twins(records_in(records)).items():
        is_named_or_twin[index] |= is_named[list(twins)].any()
    version_ids = [
        (row["platform"], version_id)
        for row in records.filter(is_named_or_twin).filter(pc.field("is_trusted")).to_pylist()
        if row["edit_ids"]
        for version_id in (row["post_id"], *row["edit_ids"])
    ]
    original_ids = [
        (row["platform"], original_id)
        for row in records.filter(is_retweet_of_purged).to_pylist()
        if len(row["original_ids"]) > 1
        for original_id in row["original_ids"]
    ]
    bans = Purges.of_ids([*version_ids, *original_ids])
    fingerprints = Purges.of_records(records.filter(is_named_or_twin | is_retweet_of_purged))
    return (bans | fingerprints) - purges


def _match_by_id(purges: Purges, records: pa.Table) -> np.ndarray:
    """Return, for each record, whether the purge list covers it by its id.

    That is so if the list bans its id or the account that its id names, or has a removed record of
    the same post under that id.
    """
    is_trusted = as_mask(records["is_trusted"])
    accounts = accounts_of(records)
    ids_and_accounts = pa.concat_arrays([all_ids(records), accounts.drop_null()])
    found = np.zeros(len(records), bool)
    for platform, bans in _bans_by_platform(purges, ids_and_accounts):
        banned = bans["post_id"].combine_chunks()
        is_banned = is_trusted & (has_id_in(records, banned) | is_among(accounts, banned))
        # Older formats banned ids of any kind, and kept no fingerprint that could stand in.
        is_banned |= is_among(records["post_id"], banned.filter(~as_mask(bans["is_trusted"])))
        if platform:
            is_banned &= _is_of_platform(records, platform)
        found |= is_banned

    has_an_id = is_among(purges.fingerprints["post_id"], ids_and_accounts)
    fingerprints = purges.fingerprints.filter(has_an_id)
    is_rounded = as_mask(records["rounded_id"].is_valid())
    if (is_trusted & is_rounded).any():
        fingerprints = pa.concat_tables([fingerprints, _fingerprints_near(purges, records)])
    may_match = is_rounded | has_id_in(records, fingerprints["post_id"].combine_chunks())
    candidates = np.flatnonzero(is_trusted & may_match & ~found)
    if len(candidates):
        found[candidates] = _have_twin_among(records.take(candidates), fingerprints)
    return found


def _have_twin_among(records: pa.Table, fingerprints: pa.Table) -> np.ndarray:
    """Return, for each record, whether it is one of the purged posts, going by its id.

    `fingerprints` are the hashes that a purge kept of those posts. Only a trusted id counts: one
    with its platform's real shape, or too long to be a row number.
    """
    found = np.zeros(len(records), bool)
    first_fingerprint = len(records)
    both = [*hidden_records(records), *fingerprints_as_records(fingerprints)]
    for index, twins in find_twins(both).items():
        if index < first_fingerprint and max(twins) >= first_fingerprint:
            found[index] = True
    return found


def _match_as_retweets(purges: Purges, records: pa.Table) -> np.ndarray:
    """Return, for each record, whether it is a retweet of a purged post.

    A retweet is known by its original's id, or else by the author and text that it quotes. One
    from days before the purged post repeats another post, and does not count.
    """
    keys = purges.retweet_keys
    since = keys["since"].take(pc.index_in(records["original_key"], keys["key"]))
    found = as_mask(pc.greater_equal(records["created_at"], since).fill_null(False))
    original_ids = records["original_ids"].combine_chunks()
    for platform, bans in _bans_by_platform(purges, original_ids.flatten()):
        repeats_banned = has_any_among(original_ids, bans["post_id"].combine_chunks())
        if platform:
            # A retweet in a plain table may show no platform, but its original's id is trusted.
            repeats_banned &= _is_of_platform(records, platform) | _is_of_platform(records, None)
        found |= repeats_banned
    return found


def _match_by_content(purges: Purges, records: pa.Table) -> np.ndarray:
    """Return, for each record, whether a purged post has its text, time and author.

    That decides only where the record or the purged post has no trusted id.
    """
    found = np.zeros(len(records), bool)
    near = _fingerprints_near(purges, records)
    are_all_trusted = all(as_mask(rows["is_trusted"]).all() for rows in (records, near))
    if not len(near) or are_all_trusted:
        return found
    hidden_texts = pa.array(map(short_hash, records["text_hash"].to_pylist()), pa.string())
    candidates = np.flatnonzero(is_among(hidden_texts, near["text_hash"]))
    seekers = hidden_records(records.take(candidates))
    tally = Tally(record for record in seekers if not record.is_trusted)
    places_without_id: set[tuple[MatchKey, int]] = set()
    for purged in purges.fingerprints_with_texts({record.text_hash for record in seekers}):
        if is_countable(purged):
            tally.add(purged)
        if not purged.is_trusted:
            keys = keys_offered(purged, authors_offered(purged) or [UNKNOWN_AUTHOR])
            places_without_id.update((key, place_of(purged, key.unit)) for key in keys)
    for index, record in zip(candidates, seekers, strict=True):
        if not record.is_trusted and tally.has_post_of(record):
            found[index] = True
        elif places_without_id:
            found[index] = _has_a_purged_place(record, places_without_id)
    return found


def _has_a_purged_place(record: Record, purged_places: set[tuple[MatchKey, int]]) -> bool:
    """Return whether a record is one of some purged posts that had no trusted id.

    Each of those is given by a key of its text, time and author, and by its place: how many rows
    with that text and time came before it in its file. One with no author matches only the row in
    the same place. It never matches a record that has an author, which may be anyone's.
    """
    keys = keys_sought(record, authors_sought(record) or [UNKNOWN_AUTHOR])
    if any((key, place_of(record, key.unit)) in purged_places for key in keys):
        return True
    same_row = label_as_author(record.post_id, record.time_precision, record.author_key)
    return any((key, 0) in purged_places for key in keys_sought(record, [same_row]))


def _fingerprints_near(purges: Purges, records: pa.Table) -> pa.Table:
    """Return the purged posts from the records' span of time, widened by `TIME_MARGIN`."""
    first, last = pc.min_max(records["created_at"]).as_py().values()
    time = pc.field("created_at")
    return purges.fingerprints.filter((time >= first - TIME_MARGIN) & (time <= last + TIME_MARGIN))


def _bans_by_platform(purges: Purges, ids: pa.Array) -> Iterator[tuple[str | None, pa.Table]]:
    """Yield each platform with the purge list's bans on any of these ids. None is any platform."""
    bans = purges.bans.filter(is_among(purges.bans["post_id"], ids))
    for platform in bans["platform"].unique().to_pylist():
        yield platform, bans.filter(_is_of_platform(bans, platform))


def _is_of_platform(rows: pa.Table, platform: str | None) -> np.ndarray:
    """Return, for each row, whether it has this platform. None matches the rows that have none."""
    return is_among(rows["platform"], pa.array([platform], pa.string()))
