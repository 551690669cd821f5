"""Gives a mention its target's name, so that "Biden", "BIDEN's" and "#Biden" are one row."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import filterfalse

from tdsc.config.watchlist import Watchlist
from tdsc.features.spelling import word_lists
from tdsc.text import unstyled

LONGEST_FULL_NAME = 4  # in words
SHORTEST_SURE_SLOGAN_WORD = 4  # letters, as shorter ones are names too: Mai, Mas, Sim

_TITLES = (
    "president|vice president|president-elect|prime minister|senator|sen|representative|rep|"
    "congressman|congresswoman|governor|gov|mayor|speaker|secretary|judge|mr|mrs|ms|dr|prof|rev"
)
_DOT_OR_HASH = re.compile(r"(?<=\w\w)\.(?= |$)|(?<=\b\w)\.|#")
_ARTICLE_AND_TITLE = re.compile(rf"^(?:the )?(?:(?:{_TITLES}) (?!(?:of|for|and)\b))?")
_POSSESSIVE = re.compile(r"'s?$")
_IN_NO_FULL_NAME = frozenset({"and", "&", "or", "vs", "v", "of", "for", "jr", "sr"})
_ALSO_IN_SLOGANS = frozenset({"fuck", "fck", "fuk", "screw", "dont", "wont"})
PARTICLES = frozenset({"al", "bin", "da", "de", "del", "der", "di", "la", "le", "van", "von"})
_PLAIN_LETTERS = str.maketrans("øłđı’‘`´ʼ", "oldi'''''")


@lru_cache(maxsize=50_000)
def target_name(mention: str) -> str:
    """Return the name under which a mention is counted when no watchlist lists it.

    That is the mention in lower case, with no article, title, possessive, # or dots. A handle keeps
    its @.
    """
    name = unicodedata.normalize("NFKC", unstyled(mention)).casefold().replace("’", "'")
    if name.startswith("@"):
        return name
    name = " ".join(_DOT_OR_HASH.sub("", name).split())
    name = _ARTICLE_AND_TITLE.sub("", _POSSESSIVE.sub("", name))
    return name.strip() or mention.strip()


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """Return the text in lower case without accents. A hashtag also loses its underscores."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    if letters.startswith("#"):
        letters = letters.replace("_", "")
    return letters if letters.isascii() else "".join(filterfalse(unicodedata.combining, letters))


def surnames_of(name: str) -> list[str]:
    """Return the forms of a full name's surname, or an empty list if it is not a full name.

    They are the last word with and without its particles: "le pen" and "pen".
    """
    words = name.split()
    if not 1 < len(words) <= LONGEST_FULL_NAME or words[0] in slogan_words():
        return []
    if not _IN_NO_FULL_NAME.isdisjoint(words):
        return []
    first = len(words) - 1
    while first > 1 and words[first - 1] in PARTICLES:
        first -= 1
    return [" ".join(words[place:]) for place in range(first, len(words))]


@cache
def slogan_words(*languages: str) -> frozenset[str]:
    """Return the words, such as "never" and "crooked", that stand by a name but are not in it.

    They are the English ones and those of the `languages`, without accents.
    """
    lists = word_lists(*languages)
    return frozenset(map(fold, lists["slogan_words"] + lists["epithets"])) | _ALSO_IN_SLOGANS


@cache
def foreign_slogan_words(*languages: str) -> frozenset[str]:
    """Return the slogan words of these languages that English lacks, except short ones."""
    words = slogan_words(*languages) - slogan_words()
    return frozenset(word for word in words if len(word) >= SHORTEST_SURE_SLOGAN_WORD)


def listed_names_by_spelling(watchlist: Watchlist) -> dict[str, str]:
    """Map each name and alias on the watchlist, normalised by `target_name`, to its listed name."""
    return {
        target_name(spelling): target.name
        for target in watchlist.targets
        for spelling in (*target.aliases, target.name)
    }
