"""Gathers the tweets that the recogniser is trained on, from all the corpora of names."""

from collections import Counter
from pathlib import Path

from tdsc.corpora.entities import SPLITS, TaggedText, read_entities, read_political_names
from tdsc.features.tokens import text_key
from tdsc.records import Entity


def read_training_tweets(data: Path) -> list[TaggedText]:
    """Read the recogniser's training tweets from every corpus in the folder `data`.

    A text that is also in a dev or test split is left out.
    """
    held_out = {
        text_key(tweet.text) for split in ("dev", "test") for tweet in _read_split(data, split)
    }
    tweets = _read_split(data, "train")
    return with_countries_as_places(
        [tweet for tweet in tweets if tweet.text and text_key(tweet.text) not in held_out]
    )


def _read_split(data: Path, split: str) -> list[TaggedText]:
    """Read the train, dev or test split of all entity corpora, the model-labelled ones last."""
    tweets = []
    for corpus in SPLITS:
        tweets += read_entities(data, corpus, split)
    for file in (split, f"{split}-2"):
        tweets += read_political_names(data, file)
    return tweets


def with_countries_as_places(tweets: list[TaggedText]) -> list[TaggedText]:
    """Retype as a place each organisation whose name is often a place's.

    The corpora call China an organisation in "China lied", but a target should keep one type.
    """
    counts = Counter(
        (text[start:end].lower(), entity_type)
        for text, names, _ in tweets
        for start, end, entity_type in names
    )

    def retyped(text: str, name: Entity) -> Entity:
        """Return the name as a place if it is an organisation that is often marked as a place."""
        spelling = text[name.start : name.end].lower()
        is_place = counts[spelling, "place"] >= max(3, counts[spelling, "organization"] / 4)
        return name._replace(type="place") if is_place and name.type == "organization" else name

    return [
        tweet._replace(entities=[retyped(tweet.text, name) for name in tweet.entities])
        for tweet in tweets
    ]
