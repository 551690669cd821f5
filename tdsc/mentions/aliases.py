"""Finds a labelled target in its text, by its own name or by a watchlist's other names for it."""

from tdsc.config.watchlist import Watchlist
from tdsc.mentions.names import target_name
from tdsc.mentions.watching import Watcher
from tdsc.records import Span
from tdsc.text import PlainText, find_name


class Aliases:
    def __init__(self, watchlist: Watchlist, where: str) -> None:
        self._watcher = Watcher(watchlist, where)
        self._listed = {
            target_name(spelling): target.name
            for target in watchlist.targets
            for spelling in (*target.aliases, target.name)
        }

    def find(self, text: str, name: str) -> list[Span]:
        if not (listed := self._listed.get(target_name(name))):
            return find_name(text, name)
        plain = PlainText(text)
        matches, _ = self._watcher.find(plain.text, ())
        spans = (match[:2] for match in matches if match.target.name == listed)
        found = sorted((plain.given_offset(start), plain.given_offset(end)) for start, end in spans)
        return found or find_name(text, name)
