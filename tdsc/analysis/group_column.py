"""Finds the column that `--by` names, whose values split the posts into groups."""

from tdsc.errors import InputError
from tdsc.readers.formats.column_lookup import find_columns
from tdsc.store.reader import Store
from tdsc.store.tables import kept_column

_COLUMNS_OF_EVERY_STORE = ["platform", "language", "is_retweet"]


def find_group_column(store: Store, name: str) -> tuple[str, str]:
    """Find the column that `--by` names, whose values split the posts into groups.

    Return its name in the table `posts`, and the SQL expression that reads its value from a stored
    record. A column that was not kept with `--keep-column`, and is not one that every store has, is
    refused.
    """
    expressions = {
        kept_column(column): f"nullif(trim(kept ->> {index}), '')"
        for index, column in enumerate(store.settings.keep_columns)
    }
    expressions |= {column: column for column in _COLUMNS_OF_EVERY_STORE}
    matches = find_columns(expressions, [name])
    if not matches:
        raise InputError(
            f"{name}: the store has no such column. Split by one of {', '.join(expressions)}, or "
            f"keep it with `tdsc rescore {store.folder} --output NEW_STORE --keep-column {name}`."
        )
    return matches[0], expressions[matches[0]]
