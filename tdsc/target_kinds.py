"""The table from a target's type, such as "party", to its kind: actor, place or topic.

Types are the words that watchlists, recognisers and labelled files give.
"""

from tdsc.records import TargetKind

_TYPES_OF_KINDS: dict[TargetKind, str] = {
    "actor": "person people candidate politician leader party organization organisation group "
    "company institution media handle account",
    "place": "place location country state region province county city town",
    "topic": "topic issue policy cause subject theme event law bill disease",
}
KINDS = {word: kind for kind, words in _TYPES_OF_KINDS.items() for word in words.split()}


def kind_of_type(target_type: object) -> TargetKind | None:
    """Return "actor", "place" or "topic" for a type such as "party", or None if it is unknown."""
    return KINDS.get(str(target_type).strip().lower())
