"""Finds the texts of drawn posts, in the store or in the inputs that its ledger lists."""

from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from tdsc.analysis.votes import Votes
from tdsc.errors import InputError
from tdsc.readers.chunks import read_chunks
from tdsc.records import record_hash
from tdsc.store.ledger_inputs import inputs_of

FILES_NAMED = 3


def texts_of_drawn(votes: Votes) -> dict[str, str]:
    """By `record_hash`. Refused unless every post that could have been drawn has its text."""
    database, store = votes.database, votes.store
    drawn = database.rows("select day, post_id, record_hash from drawn")
    if store.settings.keep_text:
        kept = votes.texts({(day, post_id) for day, post_id, _ in drawn})
        return {digest: kept[day, post_id] for day, post_id, digest in drawn}
    wanted, texts = {digest for _, _, digest in drawn}, dict[str, str]()
    sources, lost = inputs_of(store)
    database.create_list("at_hand", [])
    for chunk in read_chunks(sources):
        own = {record_hash(post.post_id, post.author, post.text): post.text for post in chunk.posts}
        texts |= {digest: own[digest] for digest in own.keys() & wanted}
        database.insert("at_hand", pa.table({"value": pa.array(list(own), pa.string())}))
    missing = database.rows("""
        select day, count(distinct post_id) filter (record_hash not in (from at_hand))
        from votes group by day order by day
    """)
    if any(count for _, count in missing):
        if not lost and store.manifest.has_older_rules:
            raise InputError(
                f"{store.folder}: an older tdsc read some of its posts otherwise, so their texts "
                "are not found, and a draw would be biased. Draw from the store that "
                f"`tdsc rescore {store.folder} --output NEW_STORE` makes."
            )
        raise _biased(missing, lost)
    return texts


def _biased(missing: list[tuple[str, int]], files: list[str]) -> InputError:
    """`missing` has, for each day in order, how many of its posts have no text."""
    named = ", ".join(files[:FILES_NAMED]) + ", and more" * (len(files) > FILES_NAMED)
    cause = f"{named}: gone or changed. " if files else ""
    runs = [[day for day, _ in run] for count, run in groupby(missing, itemgetter(1)) if not count]
    remedy = "No day is whole, so put the inputs back where they were scored."
    if whole := max(reversed(runs), key=len, default=None):
        remedy = f"Put the inputs back, or draw from whole days: --from {whole[0]} --to {whole[-1]}"
    return InputError(
        f"{cause}The store keeps no text, and its inputs no longer have "
        f"{sum(count for _, count in missing):,} of these posts, so a draw would be biased. "
        + remedy
    )
