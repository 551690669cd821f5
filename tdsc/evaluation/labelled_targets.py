"""Reads labelled targets with a watchlist, so that they are found and named as in a store."""

from collections.abc import Sequence
from pathlib import Path

from tdsc.config.watchlist import Watchlist
from tdsc.corpora.formats import read_examples
from tdsc.corpora.paths import locate
from tdsc.mentions.alias_lookup import AliasLookup
from tdsc.mentions.recognisers import load_recogniser
from tdsc.mentions.target_names import target_name
from tdsc.records import Example
from tdsc.text import PlainText


def read_labelled(path: Path, watchlist: str | None) -> list[Example]:
    """Read a file of labelled targets, and find any that a watchlist has by its aliases too.

    Such a target also takes its kind (actor, place or topic) from the watchlist, unless the file
    gives one. `watchlist` is that list's path.
    """
    if not watchlist:
        return read_examples(path)
    aliases = _read_aliases(watchlist)
    recogniser = load_recogniser("default")
    examples = []
    for example in read_examples(path, aliases.find):
        listed = None if example.kind else aliases.target_at(example.text, example.spans[0])
        kind = aliases.kind_of(listed, recogniser) if listed else example.kind
        examples.append(example._replace(kind=kind))
    return examples


def targets_of(examples: Sequence[Example], watchlist: str | None) -> list[str]:
    """Return the name under which a store's tables would show each example's target.

    That is the watchlist's name for the first mention, or else a name made from its words.
    """
    aliases = _read_aliases(watchlist) if watchlist else None
    names = []
    for example in examples:
        start, end = example.spans[0]
        listed = aliases.target_at(example.text, (start, end)) if aliases else None
        names.append(listed or target_name(PlainText(example.text[start:end]).text))
    return names


def _read_aliases(watchlist: str) -> AliasLookup:
    """Read the watchlist at this path, and return the look-up of its targets' names."""
    content = locate(watchlist, "a watchlist").read_bytes()
    return AliasLookup(Watchlist.parse(content, watchlist), watchlist)
