"""Draws posts at random for each target, into a sheet that does not show the model's answer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from tdsc.analysis.time_range import TimeRange, When
from tdsc.analysis.votes import Votes, load_votes
from tdsc.audit.texts import texts_of_drawn
from tdsc.errors import InputError
from tdsc.identity.purge_list import is_among
from tdsc.records import short_hash
from tdsc.spreadsheet import as_spreadsheet
from tdsc.storage import StoragePath
from tdsc.store.audits import Audits, Draw
from tdsc.store.tables import AUDIT_LABELS
from tdsc.store.writer import open_for_writing


class Sheet(NamedTuple):
    """By target, how many posts were `drawn` and how many there are."""

    content: bytes
    drawn: dict[str, int]
    posts: dict[str, int]
    notes: list[str]


def draw_sheet(
    folder: StoragePath, size: int, names: Sequence[str], start: When, end: When, seed: int
) -> Sheet:
    """Posts that have a label are not drawn again. The store records the draw."""
    with open_for_writing(folder) as (store, commit):
        if not (names := names or [target.name for target in store.watchlist.targets]):
            raise InputError(f"{folder}: it has no watchlist. Name what to audit with --target.")
        audits = Audits.read(store)
        times = TimeRange.between(start, end, store.settings.timezone)
        with load_votes(store, times, names) as votes:
            draw = _draw(votes, audits, size, seed)
            drawn = votes.database.table("from drawn order by target, lot").to_pylist()
            texts = texts_of_drawn(votes)
        name = short_hash(draw.model_dump_json() + "".join(row["lot"] for row in drawn))
        for row in drawn:  # the letter keeps a spreadsheet from taking a key for a number
            row |= {"draw": name, "key": f"k{short_hash(name + row['lot'])[:12]}"}
        fresh = pa.Table.from_pylist(drawn, AUDIT_LABELS)
        fresh = fresh.filter(~is_among(fresh["key"], audits.drawn["key"]))
        Audits(audits.draws | {name: draw}, pa.concat_tables([audits.drawn, fresh])).save(commit)
    rows = ([x["post_id"], x["target"], texts[x["record_hash"]], "", x["key"]] for x in drawn)
    counts = Counter(row["target"] for row in drawn)
    return Sheet(
        as_spreadsheet(["post_id", "target", "text", "label", "key"], rows),
        {target: counts[target] for target in votes.targets},
        {target: sum(draw.posts.get(target, {}).values()) for target in votes.targets},
        votes.notes,
    )


def _draw(votes: Votes, audits: Audits, size: int, seed: int) -> Draw:
    """Fill the table `drawn` with each target's posts of the smallest lots."""
    database, (start, end, _) = votes.database, votes.times
    database.create("labels", audits.labelled)
    database.create_list("seed", [f"{seed} {start} {end} {len(audits.labelled)}"])
    database.run(f"""
        create view candidates as
        select day, post_id, record_hash, created_at, target,
            md5(concat_ws(' ', (from seed), target, record_hash, epoch_us(created_at))) as lot
        from votes anti join labels using (record_hash, created_at, target);

        create table drawn as from candidates
        qualify row_number() over (partition by target order by lot) <= {min(size, 2**62):d}
    """)
    posts: dict[str, dict[str, int]] = defaultdict(dict)
    for target, day, count in database.rows(
        "select target, day, count(*) from votes group by all order by all"
    ):
        posts[target][day] = count
    candidates = database.rows("select target, count(*) from candidates group by all order by all")
    if not candidates:
        cause = "every post has a label" if posts else "no post names these targets"
        raise InputError(f"There is nothing to draw: in that range, {cause}.")
    return Draw(start=start, end=end, posts=posts, candidates=dict(candidates))
