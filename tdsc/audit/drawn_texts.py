"""Finds the texts of drawn posts, in the store or in the inputs that its ledger lists."""

from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from tdsc.analysis.votes import Votes
from tdsc.errors import InputError
from tdsc.readers.chunks import read_chunks
from tdsc.records import record_hash
from tdsc.store.history.ledger_inputs import inputs_of

LOST_FILES_NAMED = 3


def texts_of_drawn(votes: Votes) -> dict[str, str]:
    """Return the text of each post that was just drawn for an audit, by its `record_hash`.

    The posts are those in the table `drawn`. The draw is refused unless every post that could have
    been drawn has its text, as the sample would otherwise be biased.
    """
    drawn = votes.database.rows("select day, post_id, record_hash from drawn")
    if not votes.store.settings.keep_text:
        return _texts_from_inputs(votes, {digest for _, _, digest in drawn})
    kept = votes.texts({(day, post_id) for day, post_id, _ in drawn})
    return {digest: kept[day, post_id] for day, post_id, digest in drawn}


def _texts_from_inputs(votes: Votes, wanted: set[str]) -> dict[str, str]:
    """Read the store's input files again, and return the texts of the `wanted` record hashes.

    Refuse if any post in `votes`, wanted or not, is no longer in the inputs, as an audit's sample
    would then be biased.
    """
    database, store = votes.database, votes.store
    sources, lost_files = inputs_of(store)
    texts: dict[str, str] = {}
    database.create_list("in_inputs", [])
    for chunk in read_chunks(sources):
        by_hash = {
            record_hash(post.post_id, post.author, post.text): post.text for post in chunk.posts
        }
        texts |= {digest: by_hash[digest] for digest in by_hash.keys() & wanted}
        database.insert("in_inputs", pa.table({"value": pa.array(list(by_hash), pa.string())}))
    missing_by_day = database.rows("""
        select day, count(distinct post_id) filter (record_hash not in (from in_inputs))
        from votes group by day order by day
    """)
    if not any(count for _, count in missing_by_day):
        return texts
    if not lost_files and store.manifest.has_older_rules:
        raise InputError(
            f"{store.folder}: an older version of tdsc read some of its posts differently, so "
            "their texts cannot be found in the inputs, and a draw would be biased. Run "
            f"`tdsc rescore {store.folder} --output NEW_STORE`, and draw from the new store."
        )
    raise _missing_texts_error(missing_by_day, lost_files)


def _missing_texts_error(
    missing_by_day: list[tuple[str, int]], lost_files: list[str]
) -> InputError:
    """Return the error that refuses an audit's draw because some posts' texts cannot be found.

    It suggests drawing from the longest run of days that lack none. `missing_by_day` has, for each
    day in order, how many of its posts have no text. `lost_files` are the inputs that are gone or
    changed.
    """
    cause = ""
    if lost_files:
        more = ", and more" if len(lost_files) > LOST_FILES_NAMED else ""
        cause = f"{', '.join(lost_files[:LOST_FILES_NAMED])}{more}: gone or changed. "
    complete_runs = [
        [day for day, _ in run]
        for missing, run in groupby(missing_by_day, itemgetter(1))
        if not missing
    ]
    if complete_runs:
        days = max(reversed(complete_runs), key=len)  # the latest, if several are as long
        remedy = (
            "Put the inputs back, or draw from days that lack no post: "
            f"--from {days[0]} --to {days[-1]}"
        )
    else:
        remedy = "Every day lacks some, so put the inputs back where they were scored."
    total = sum(missing for _, missing in missing_by_day)
    return InputError(
        f"{cause}The store keeps no text, and its inputs no longer have {total:,} of these posts, "
        f"so a draw would be biased. {remedy}"
    )
