"""Scores an entity recogniser by the precision, recall and F1 of its spans."""

from collections.abc import Iterable, Sequence

from tdsc.records import Entity


def entity_scores(
    gold: Iterable[Sequence[Entity]], found: Iterable[Sequence[Entity]]
) -> dict[str, float]:
    """Return the precision, recall and F1 of the entities that were found in each text.

    A span is a hit if its offsets are exactly right, whatever its type.
    """
    hits = n_gold = n_found = 0
    for expected, given in zip(gold, found, strict=True):
        hits += len({entity[:2] for entity in expected} & {entity[:2] for entity in given})
        n_gold += len(expected)
        n_found += len(given)
    return {
        "precision": hits / max(n_found, 1),
        "recall": hits / max(n_gold, 1),
        "f1": 2 * hits / max(n_gold + n_found, 1),
    }
