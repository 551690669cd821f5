"""Groups the names of each organisation: a party, its members and its initials."""

import re

from tdsc.mentions.drafting.counted_names import CountedName, NameGroup
from tdsc.mentions.german_cases import plain_party_name

_NOT_IN_INITIALS = ("of", "for", "and")
_OPTIONAL_WORDS = ("the", "party", "uk", "us")
_ARTICLES_OF_PARTIES = ("die", "les")
_CHAMBER = re.compile("^(?:house|senate)")
_SAME_PARTY = {
    **dict.fromkeys(["democrat", "dem", "democratic"], "democrat"),
    **dict.fromkeys(["republican", "gop"], "republican"),
    **dict.fromkeys(["tory", "torie"], "conservative"),
}


def group_organisations(names: list[CountedName]) -> list[NameGroup]:
    """Group the names that seem to mean one organisation. `names` have the most frequent first.

    An acronym joins the most frequent of the names that it may stand for.
    """
    groups: dict[str, NameGroup] = {}
    free_acronyms = {name.words[0] for name in names if name.written.isupper()}
    for name in names:
        initials = "".join(word[0] for word in name.words if word not in _NOT_IN_INITIALS)
        if len(initials) > 2 and initials in free_acronyms:
            free_acronyms.remove(initials)
            stem = initials
        else:
            stem = _stem(name)
        party = _SAME_PARTY.get(_CHAMBER.sub("", stem), stem)
        groups.setdefault(party, NameGroup("organization")).names.append(name)
    return list(groups.values())


def _stem(name: CountedName) -> str:
    """Return the name's words run together, without words such as "party" or a plural s."""
    words = name.words[1:] if name.words[0] in _ARTICLES_OF_PARTIES else name.words
    stem = "".join(word for word in words if word not in _OPTIONAL_WORDS)
    stem = plain_party_name(stem or "".join(name.words))
    return stem if name.written.isupper() else stem.removesuffix("s")
