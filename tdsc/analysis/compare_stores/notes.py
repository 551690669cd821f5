"""The notes on how two stores differ: in settings, in joined targets, and in the neutral share."""

import json
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.compare_stores.matching_targets import TargetMatch
from tdsc.store.reader import Store

LEAST_NEUTRAL_SHIFT_FOR_A_WARNING = 0.1


def notes_on_settings(old: Store, new: Store) -> Iterator[str]:
    """Yield a note that lists the settings in which the stores differ, if any.

    It leaves out the time zone, which has a warning of its own, and any setting that an older store
    did not record.
    """
    before = old.settings.fixed()
    after = new.settings.fixed()
    changes = [
        f"{key} {json.dumps(before[key])} → {json.dumps(after[key])}"
        for key in before
        if key != "timezone" and None not in (before[key], after[key]) and before[key] != after[key]
    ]
    if changes:
        yield f"Settings that differ: {', '.join(changes)}"


def notes_on_joins(matches: list[TargetMatch], chosen: list[TargetMatch]) -> Iterator[str]:
    """Yield a note on each shown target that the new store has merged from several, or split up.

    The note lists the parts. `matches` pairs all old and new targets, and `chosen` are those shown.
    """
    in_both = [match for match in chosen if match.is_in_both]
    for name in dict.fromkeys(match.new for match in in_both):
        parts = [str(match.old) for match in matches if match.new == name]
        if len(parts) > 1:
            yield f"In the new store, {name} combines {', '.join(parts)}."
    for name in dict.fromkeys(match.old for match in in_both):
        parts = [str(match.new) for match in matches if match.old == name]
        if len(parts) > 1:
            yield f"In the new store, {name} is split into {', '.join(parts)}."


def notes_on_neutral_share(
    old_counts: pa.Table, new_counts: pa.Table, matches: list[TargetMatch]
) -> Iterator[str]:
    """Yield a warning if the share of posts read as neutral differs much between the two stores.

    Only targets that both stores have are counted. Any other would move the share even if the
    model's answers were all the same.
    """
    in_both = [match for match in matches if match.is_in_both]
    if not in_both:
        return
    before = _neutral_share(old_counts, {match.old for match in in_both})
    after = _neutral_share(new_counts, {match.new for match in in_both})
    if abs(after - before) >= LEAST_NEUTRAL_SHIFT_FOR_A_WARNING:
        yield (
            "Warning: among the targets that both stores have, the share of posts read as neutral "
            f"goes from {before:.0%} to {after:.0%}. Audit the new store before you switch to it."
        )


def _neutral_share(counts: pa.Table, targets: set[str | None]) -> float:
    """Return the share of the posts on these targets that were read as neutral."""
    rows = counts.filter(pc.field("target").isin(list(targets)))
    return pc.sum(rows["neutral"]).as_py() / pc.sum(rows["posts"]).as_py()
