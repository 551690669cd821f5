"""Varies the names and the letter case in training tweets, so that unseen names are found too."""

import random
from collections.abc import Callable

from tdsc.corpora.entities import TaggedText
from tdsc.features.word_vectors import spacy_spellings
from tdsc.records import Entity

SHARE_OF_NAMES_SWAPPED = 0.3
SHARE_OF_HASHTAGS_SWAPPED = 0.5
SHARE_OF_NAMES_INVENTED = 0.5
SHARE_OF_SURNAMES_UNKNOWN = 0.25
"""The share of invented surnames that are spliced from two words, and so have no word vector."""
CHANCES_OF_CASES = (0.92, 0.05, 0.03)
"""The chances that a tweet stays as it is, goes into lower case, and goes into capitals."""
MIN_LETTERS_IN_A_PROPER_NOUN = 4


def vary_tweet(
    tweet: TaggedText,
    names_by_type: dict[str, list[str]],
    proper_nouns: list[str],
    rng: random.Random,
) -> TaggedText:
    """Return the tweet with some names replaced at random, and now and then in another case.

    A name may give way to another of its type, and a person's to an invented one. A name that
    begins a hashtag stays.
    """

    def varied(name: str, entity_type: str, is_hashtag: bool) -> str:
        if rng.random() < SHARE_OF_NAMES_SWAPPED and not is_hashtag:
            name = rng.choice(names_by_type[entity_type])
        is_plain_person = not is_hashtag and entity_type == "person" and name.istitle()
        if rng.random() < SHARE_OF_NAMES_INVENTED and is_plain_person:
            name = _invent_name_like(name, proper_nouns, rng)
        return name

    tweet = _with_names_replaced(tweet, varied)
    text = tweet.text
    [recased] = rng.choices([text, text.lower(), text.upper()], CHANCES_OF_CASES)
    keeps_offsets = len(recased) == len(text)
    return tweet._replace(text=recased) if keeps_offsets else tweet


def swap_hashtags(
    tweet: TaggedText, names_by_type: dict[str, list[str]], rng: random.Random
) -> TaggedText:
    """Return the tweet with some hashtags that hold a name replaced by those of other names."""

    def swapped(name: str, entity_type: str, is_hashtag: bool) -> str:
        if not is_hashtag or rng.random() >= SHARE_OF_HASHTAGS_SWAPPED:
            return name
        return "".join(filter(str.isalnum, rng.choice(names_by_type[entity_type]))) or name

    return _with_names_replaced(tweet, swapped)


def _with_names_replaced(tweet: TaggedText, replace: Callable[[str, str, bool], str]) -> TaggedText:
    """Rewrite each name in a tweet. `replace` is given it, its type, and whether it follows a #."""
    text = ""
    entities = []
    copied_to = 0
    for start, end, entity_type in tweet.entities:
        text += tweet.text[copied_to:start]
        name = replace(tweet.text[start:end], entity_type, text.endswith("#"))
        entities.append(Entity(len(text), len(text) + len(name), entity_type))
        text += name
        copied_to = end
    return tweet._replace(text=text + tweet.text[copied_to:], entities=entities)


def _invent_name_like(name: str, proper_nouns: list[str], rng: random.Random) -> str:
    """Return a person's name with the surname, and some given names, replaced by proper nouns.

    Tomorrow's candidates are in no corpus, so any proper noun has to pass for a person.
    """
    *given, _ = name.split(" ")
    given = [
        rng.choice(proper_nouns) if rng.random() < SHARE_OF_NAMES_INVENTED else word
        for word in given
    ]
    surname = rng.choice(proper_nouns)
    if rng.random() < SHARE_OF_SURNAMES_UNKNOWN:
        surname = rng.choice(proper_nouns)[:3] + surname[-4:].lower()
    return " ".join([*given, surname])


def proper_nouns_of(pipeline: str) -> list[str]:
    """List likely proper nouns: words far more common with a capital in a spaCy model's vectors.

    `pipeline` is that model's name, such as en_core_web_lg. People's names are invented from them.
    """
    spellings, _ = spacy_spellings(pipeline)
    ranks = {spelling: rank for rank, spelling in enumerate(spellings)}
    return [
        word
        for word, rank in ranks.items()
        if word.istitle() and word.isalpha() and len(word) >= MIN_LETTERS_IN_A_PROPER_NOUN
        if 3 * rank < ranks.get(word.lower(), len(ranks))
    ]
