"""Stores the labels of a filled-in audit sheet."""

from typing import NamedTuple

import pyarrow as pa

from tdsc.audit.match_rows import DrawnPost, check_keys, match_rows, text_hashes_of
from tdsc.audit.read_sheet import label_of, read_sheet
from tdsc.errors import InputError
from tdsc.storage import StoragePath
from tdsc.store.audits import Audits
from tdsc.store.tables import AUDIT_LABELS
from tdsc.store.writer import open_for_writing


class StoredLabels(NamedTuple):
    """What became of the labels in a filled-in audit sheet."""

    labels: int
    """How many were stored."""
    changed: int
    """How many of those replaced a different label."""
    blank: int
    """How many posts of the sheet's draws still have no label."""
    unknown: list[int]
    """The labelled lines that fit no drawn post, and were left out."""
    unchecked: list[int]
    """The labelled lines on which neither the id nor the text confirms the key."""


def keep_labels(folder: StoragePath, sheet: StoragePath, labeller: str | None) -> StoredLabels:
    """Save the labels of a filled-in audit sheet in the store that its posts were drawn from.

    A blank cell keeps the earlier label. If any row is invalid, nothing is stored.
    """
    rows = list(read_sheet(sheet))
    cells = {row.line: label_of(row, sheet) for row in rows}
    labels = {line: label for line, label in cells.items() if label}
    if not labels:
        raise InputError(f"{sheet}: no row has a label. Write negative, neutral or positive.")
    with open_for_writing(folder) as (store, commit):
        audits = Audits.read(store)
        drawn = audits.drawn.to_pylist()
        matches = match_rows(rows, drawn, sheet)
        unchecked = check_keys(rows, matches, drawn, text_hashes_of(store, audits.drawn), sheet)
        labels_by_key = _labels_by_key(labels, matches, sheet)
        if not labels_by_key:
            raise InputError(
                f"{sheet}: none of its labelled rows were drawn from {folder}. Label a sheet that "
                "`tdsc audit --draw` wrote for this store, as only that is a random sample of it."
            )
        changed = _set_labels(drawn, labels_by_key, labeller)
        audits._replace(drawn=pa.Table.from_pylist(drawn, AUDIT_LABELS)).save(commit)
    draws = {post["draw"] for post in matches.values()}
    return StoredLabels(
        labels=len(labels_by_key),
        changed=changed,
        blank=sum(post["draw"] in draws and not post["label"] for post in drawn),
        unknown=[line for line in labels if line not in matches],
        unchecked=[line for line in unchecked if line in labels],
    )


def _labels_by_key(
    labels: dict[int, str], matches: dict[int, DrawnPost], sheet: StoragePath
) -> dict[str, str]:
    """Return an audit sheet's labels by the key that identifies each drawn post and its target.

    Both `labels` and `matches`, the drawn posts, are by line of the sheet. Two lines that give one
    key different labels are refused.
    """
    first_lines: dict[str, int] = {}
    for line, post in matches.items():
        if line not in labels:
            continue
        first_line = first_lines.setdefault(post["key"], line)
        if labels[first_line] != labels[line]:
            raise InputError(
                f"{sheet}, lines {first_line} and {line}: the same post and target has two "
                "different labels. Keep one of them."
            )
    return {key: labels[line] for key, line in first_lines.items()}


def _set_labels(drawn: list[DrawnPost], labels: dict[str, str], labeller: str | None) -> int:
    """Write new labels into the posts drawn for audits. Return how many replace a different one.

    `labels` are by each drawn post's key. A label that stays the same keeps its labeller, unless
    another is named.
    """
    changed = 0
    for post in drawn:
        label = labels.get(post["key"])
        if label is None:
            continue
        if post["label"] not in (None, label):
            changed += 1
        if labeller or post["label"] != label:
            post |= {"label": label, "labeller": labeller}
    return changed
