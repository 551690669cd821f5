"""The columns in which a merge notes what becomes of each record."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import as_mask, is_among
from tdsc.identity.record_columns import DATED_RECORDS

TIME = pa.struct(map(DATED_RECORDS.field, ["created_at", "utc_offset", "time_precision", "day"]))
VERDICTS = pa.schema(
    {"row": pa.int64(), "fate": pa.string(), "replaces": pa.int64(), "new_time": TIME}
)
"""What is decided about a record, which has its number in `row`.

- `fate` is "wins", "moves", "loses", "repeats", or the reason for which the record is dropped. It
  is null while the record is undecided, and stays so if it simply keeps its place or is a new post.
- `replaces` is the `row` of the stored post that is this post, with this text.
- `new_time` is the surer time of another of its records, which a post that "moves" takes.
"""

IN_A_MERGE = pa.schema([*DATED_RECORDS, ("origin", pa.string()), *VERDICTS])
"""A record with its verdict. Its `origin` is "staged" if it is new, or else "won" or "lost"."""


def in_schema(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """Return exactly these columns of a table. Those that it lacks are null."""
    given = dict(zip(rows.column_names, rows.columns, strict=True))
    columns = [
        given[field.name] if field.name in given else pa.nulls(len(rows), field.type)
        for field in schema
    ]
    return pa.Table.from_arrays(columns, schema=schema)


def with_columns(rows: pa.Table, **columns: pa.Array | pa.ChunkedArray) -> pa.Table:
    """Return a table with new values in some of its columns."""
    for name, values in columns.items():
        rows = rows.set_column(rows.schema.get_field_index(name), rows.field(name), values)
    return rows


def has_origin(records: pa.Table, *origins: str) -> np.ndarray:
    """Return, for each record, whether it has one of these origins."""
    return is_among(records["origin"], pa.array(origins))


def has_fate(records: pa.Table, *fates: str) -> np.ndarray:
    """Return, for each record, whether it has one of these fates."""
    return is_among(records["fate"], pa.array(fates))


def are_undecided(records: pa.Table) -> np.ndarray:
    """Return, for each record, whether it has no fate yet."""
    return as_mask(records["fate"].is_null())


def are_new_posts(decided: pa.Table) -> np.ndarray:
    """Return, for each record with its final fate, whether it adds a post that the store lacked."""
    replaces_none = as_mask(decided["replaces"].is_null())
    return has_origin(decided, "staged") & has_fate(decided, "wins", "moves") & replaces_none


def with_fate(records: pa.Table, applies: np.ndarray, fate: str) -> pa.Table:
    """Give a fate to the records that it applies to, unless they have one already."""
    if not applies.any():
        return records
    fates = pc.coalesce(records["fate"], pc.if_else(applies, fate, None))
    return with_columns(records, fate=fates)


def with_verdicts(records: pa.Table, verdicts: pa.Table | None) -> pa.Table:
    """Give records the values that `verdicts` has for their `row`, in any columns, except nulls."""
    if not verdicts:
        return records
    found = verdicts.drop_columns("row").take(pc.index_in(records["row"], verdicts["row"]))
    columns = {name: pc.coalesce(found[name], records[name]) for name in found.column_names}
    return with_columns(records, **columns)


def with_final_fates(records: pa.Table) -> pa.Table:
    """Give each undecided record its fate: a stored duplicate stays one, and any other wins."""
    by_default = pc.if_else(has_origin(records, "lost"), "loses", "wins")
    return with_columns(records, fate=pc.coalesce(records["fate"], by_default))


def trusted_ids(records: pa.Table) -> pa.Table:
    """Return each trusted `id` of the undecided records and their edits, with its `row`."""
    is_wanted = are_undecided(records) & as_mask(records["is_trusted"])
    trusted = records.select(["post_id", "edit_ids", "row"]).filter(is_wanted)
    rows_of_edits = trusted["row"].take(pc.list_parent_indices(trusted["edit_ids"]))
    firsts = pa.table({"id": trusted["post_id"], "row": trusted["row"]})
    edits = pa.table({"id": pc.list_flatten(trusted["edit_ids"]), "row": rows_of_edits})
    return pa.concat_tables([firsts, edits])


def are_repeated(values: pa.ChunkedArray) -> np.ndarray:
    """Return, for each of these values, whether it occurs more than once among them."""
    numbers = values.combine_chunks().dictionary_encode().indices.to_numpy()
    return np.bincount(numbers)[numbers] > 1
