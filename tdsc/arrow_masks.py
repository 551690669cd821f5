"""Tests on Arrow columns that give a NumPy mask, which `&`, `|` and `~` can combine."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def as_mask(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Return a column of booleans as a NumPy array that may be changed in place."""
    return np.array(column, bool)


def is_among(column: pa.Array | pa.ChunkedArray, values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Return, for each item of `column`, whether it is one of `values`. A null matches a null."""
    return as_mask(pc.is_in(column, values))


def has_any_among(lists: pa.ListArray, values: pa.Array) -> np.ndarray:
    """Return, for each of the lists, whether it holds at least one of `values`."""
    is_wanted = pc.is_in(lists.flatten(), values)
    rows = lists.value_parent_indices().filter(is_wanted).to_numpy()
    found = np.zeros(len(lists), bool)
    found[rows] = True
    return found
