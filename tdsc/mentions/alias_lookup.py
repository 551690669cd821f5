"""Finds one given target in a text, by any of the names that a watchlist has for it."""

from collections.abc import Iterator

from tdsc.config.watchlist import Watchlist
from tdsc.mentions.kind_guessing import kind_of_listed
from tdsc.mentions.recognisers import Recogniser
from tdsc.mentions.target_names import listed_names_by_spelling, target_name
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import Span, TargetKind
from tdsc.text import PlainText, find_name, unstyled


class AliasLookup:
    """Resolves a name or a span that the user gives to the target of a watchlist that it means.

    `where` names the watchlist in error messages.
    """

    def __init__(self, watchlist: Watchlist, where: str) -> None:
        self.matcher = WatchlistMatcher(watchlist, where)
        self._listed_names = listed_names_by_spelling(watchlist)
        self._types = {target.name: target.type for target in watchlist.targets}

    def kind_of(self, name: str, recogniser: Recogniser) -> TargetKind | None:
        """Return whether the target with this name or alias is an actor, a place or a topic.

        Return None if the watchlist has no such target.
        """
        listed = self._listed_names.get(target_name(name))
        return kind_of_listed(listed, self._types[listed], recogniser) if listed else None

    def find(self, text: str, name: str) -> list[Span]:
        """Return the spans at which the text mentions the target `name`, by any of its aliases.

        If no listed target has that name, or nothing matches, look for the name itself.
        """
        listed = self._listed_names.get(target_name(name))
        if not listed:
            return find_name(text, name)
        spans = sorted(span for span, target in self._matches(text) if target == listed)
        return spans or find_name(text, name)

    def target_at(self, text: str, span: Span) -> str | None:
        """Return the name of the listed target that is mentioned at this span, or None."""
        span_start, span_end = span
        for (start, end), target in self._matches(text):
            if start < span_end and span_start < end:
                return target
        return self._listed_names.get(target_name(text[span_start:span_end]))

    def _matches(self, text: str) -> Iterator[tuple[Span, str]]:
        """Yield the span and target name of each watchlist match, with offsets in the raw text."""
        plain = PlainText(text)
        matches, _ = self.matcher.find(unstyled(plain.text), ())
        for start, end, target in matches:
            yield (plain.given_offset(start), plain.given_offset(end)), target.name
