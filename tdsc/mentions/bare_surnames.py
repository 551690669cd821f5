"""Decides whether a surname on its own counts for a full name that the same post gives.

Only that post is read, as a store's tables may not depend on which other posts came with it. A
surname that is in doubt stays a target of its own, where it counts for nobody wrongly.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from tdsc.mentions.grammar import GRAMMARS
from tdsc.mentions.target_names import fold, surnames_of
from tdsc.mentions.text_language import ENGLISH, UNCLEAR, language_of_text
from tdsc.mentions.well_known_surnames import is_usual_bearer, is_well_known

_RELATIVE = re.compile(
    r"\b(?:wife|husband|spouse|widow|(?:grand|step)?(?:son|daughter|father|mother)|dad|mom|mum"
    r"|brother|sister|uncle|aunt|nephew|niece|cousin|first lady)s?\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")


class FullNames:
    """The full names of the people in one text. All names are normalised, as by `target_name`.

    `people` has the offset and the name of each mention of one. `rivals` are further names, which
    can make a surname ambiguous but never get it.
    """

    def __init__(self, text: str, people: list[tuple[int, str]], rivals: Iterable[str]) -> None:
        self._text = text
        self._first_offsets = {name: start for start, name in sorted(people, reverse=True)}
        self._bearers: dict[str, set[str]] = defaultdict(set)
        for name in (*self._first_offsets, *rivals):
            for surname in surnames_of(name):
                self._bearers[surname].add(name)

    def meant_by(self, surname: str, start: int) -> str | None:
        """Return the full name that the surname at this offset stands for, or None.

        It must be the only one with that surname. A famous surname stands only for its famous
        bearer. Any other stands for a full name that came before it, unless the text speaks of a
        relative, who may share it.
        """
        # A name such as "van dam" is no second bearer of "dam" if it is a longer name's surname.
        bearers = [name for name in self._bearers.get(surname, ()) if name not in self._bearers]
        if len(bearers) != 1 or bearers[0] not in self._first_offsets:
            return None
        [full_name] = bearers
        given_name, *_, last_word = full_name.split()
        if is_well_known(last_word):
            is_meant = is_usual_bearer(given_name, last_word)
        else:
            is_meant = self._first_offsets[full_name] < start and not _has_relative(self._text)
        return full_name if is_meant else None


def _has_relative(text: str) -> bool:
    """Return whether a text speaks of a relative in its own language. "Son" is none in French."""
    words = set(map(fold, _WORD.findall(text)))
    languages = {code for code, grammar in GRAMMARS.items() if grammar.relatives & words}
    if _RELATIVE.search(text):
        languages |= {ENGLISH, UNCLEAR}
    return bool(languages) and language_of_text(text) in languages
