"""From a mention to its target, so that "Biden", "BIDEN's" and "#Biden" are one row."""

import re
import unicodedata
from functools import lru_cache

from tdsc.config.watchlist import Watchlist

_TITLES = (
    "president|vice president|president-elect|prime minister|senator|sen|representative|rep|"
    "congressman|congresswoman|governor|gov|mayor|speaker|secretary|judge|mr|mrs|ms|dr"
)
_BEFORE_NAME = re.compile(rf"^(?:the )?(?:(?:{_TITLES}) (?!(?:of|for|and)\b))?")
_POSSESSIVE = re.compile(r"'s?$")


@lru_cache(maxsize=50_000)
def target_name(mention: str) -> str:
    """Lower case, with no article, title, possessive, # or dots. A handle keeps its @."""
    name = unicodedata.normalize("NFKC", mention).casefold().replace("’", "'")
    if name.startswith("@"):
        return name
    name = re.sub(r"(?<=\w\w)\.(?= |$)|(?<=\b\w)\.|#", "", name)
    name = " ".join(name.split())
    return _BEFORE_NAME.sub("", _POSSESSIVE.sub("", name)).strip() or mention.strip()


def by_spelling(watchlist: Watchlist) -> dict[str, str]:
    """Each listed target's name, by the `target_name` of that name and of each alias."""
    return {
        target_name(spelling): target.name
        for target in watchlist.targets
        for spelling in (*target.aliases, target.name)
    }
