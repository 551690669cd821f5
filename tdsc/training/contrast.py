"""Makes posts whose targets differ in sentiment, so that a model cannot go by mood alone.

Real posts are joined in twos, and short ones are invented from the phrases in contrast.yaml,
and from those of other languages in files such as contrast-fr.yaml.
"""

import re
import string
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import cycle, islice, product
from typing import Any, TypeVar

import numpy as np
import yaml

from tdsc.config.training import TrainConfig
from tdsc.features.vocabulary import sentiment_lexicon
from tdsc.records import LABELS, MULTILINGUAL_LANGUAGES, TargetKind, TargetSpan
from tdsc.training.examples import MarkedText
from tdsc.training.topics import Topics, plain_topics, swap_topics

SHARES_OF_PAIRS = np.array([[0.11, 0.02, 0.35], [0.02, 0, 0.02], [0.35, 0.02, 0.11]])
"""The share of paired posts with each label in the first clause (row) and the second (column)."""

SHARE_OF_REAL_CLAUSES = 0.5
MAX_CHARACTERS_IN_A_CLAUSE = 80
MIN_SHARE_OF_A_CLEAR_LABEL = 0.75
MIN_VALENCE_OF_A_POLAR_WORD = 1.5
MIN_LETTERS_IN_A_POLAR_WORD = 4
SHARE_OF_PLACES = 0.05
"""The share of invented names that are places.

Real posts so seldom judge a place that a model would otherwise never expect it.
"""

Choice = TypeVar("Choice")

_LETTERS = list(string.ascii_lowercase)
_SLOT = re.compile(r"\{(\w+)\}")


def with_contrasts(
    posts: list[MarkedText], config: TrainConfig, languages: Sequence[str] = ()
) -> list[MarkedText]:
    """Augment the training posts as the config asks, so that a model cannot go by mood alone.

    Topics are swapped between posts, posts are joined in twos, and made-up posts are added. All
    steps draw from one random generator, so their order is part of what a seed gives.
    """
    rng = np.random.default_rng(config.training.seed)
    data = config.data
    about_topics = []
    if data.invented_topic_posts:
        about_topics = invent_about(plain_topics(posts), data.invented_topic_posts, rng)
    if data.swapped_topics:
        posts = swap_topics(posts, data.swapped_topics, rng)
    joined = join_some(posts, data.joined_share, rng) if data.joined_share else posts
    invented = invent(data.invented_posts, rng, languages)
    paired = pair_clauses(posts, data.paired_posts, rng)
    return joined + invented + paired + about_topics


def join_some(
    posts: Sequence[MarkedText], share: float, rng: np.random.Generator
) -> list[MarkedText]:
    """Join a share of the posts in random twos, so that one text's targets can differ in label.

    The other posts are returned with them, unchanged.
    """
    shuffled = [posts[index] for index in rng.permutation(len(posts))]
    pairs = int(share * len(posts) / 2)
    joined = [
        _joined(one, _pick(phrases()["between_posts"], rng), other)
        for one, other in zip(shuffled[:pairs], shuffled[pairs : 2 * pairs], strict=True)
    ]
    return joined + shuffled[2 * pairs :]


def pair_clauses(
    posts: Sequence[MarkedText], count: int, rng: np.random.Generator
) -> list[MarkedText]:
    """Make `count` training posts of two clauses each, most often with opposite labels.

    A clause is a short one of `posts` that is clear about its one target, or a word of a sentiment
    lexicon in a plain sentence, which gives a wider vocabulary than the phrases of contrast.yaml.
    Some pairs agree, or a model would guess one label from the other.
    """
    real = {label: [post for post in posts if _is_clause(post, label)] for label in LABELS}

    def clause(label: str) -> MarkedText:
        """Draw a real clause with this label, or make one up."""
        if real[label] and rng.random() < SHARE_OF_REAL_CLAUSES:
            return _pick(real[label], rng)
        if label == "neutral":
            return _fill_template("{fact}", rng)
        word = _pick(_polar_words()[label], rng)
        ending = next(end for end in phrases()["frames"] if word.endswith(end))
        frame = _pick(phrases()["frames"][ending], rng)
        template = frame.replace("{target}", f"{{{label}}}").replace("{word}", word)
        return _fill_template(template, rng)

    label_pairs = rng.choice(list(product(LABELS, repeat=2)), count, p=SHARES_OF_PAIRS.ravel())
    paired = []
    for first_label, second_label in label_pairs:
        first = clause(first_label)
        conjunction = _pick(phrases()["and" if first_label == second_label else "but"], rng)
        paired.append(_joined(first, conjunction, clause(second_label)))
    return paired


def invent(count: int, rng: np.random.Generator, languages: Sequence[str] = ()) -> list[MarkedText]:
    """Invent posts about made-up names, by turns in each of the languages that has phrases.

    If none of them has, the posts are in English.
    """
    with_phrases = [code for code in languages if code in MULTILINGUAL_LANGUAGES] or ["en"]
    turns = islice(cycle(with_phrases), count)
    return [_fill_template("{post}", rng, language=language) for language in turns]


def invent_about(topics: Topics, count: int, rng: np.random.Generator) -> list[MarkedText]:
    """Invent posts that are for, against or neutral toward topics drawn at random."""
    return [_fill_template("{topic_post}", rng, topics) for _ in range(count)]


def _joined(one: MarkedText, between: str, other: MarkedText) -> MarkedText:
    """Return two posts as one, with `between` in the middle and every mention's label kept."""
    shift = len(one.text) + len(between)
    moved = [span._replace(start=span.start + shift, end=span.end + shift) for span in other.spans]
    return MarkedText(
        one.text + between + other.text,
        [*one.spans, *moved],
        np.concatenate([one.shares, other.shares]),
    )


def _fill_template(
    text: str, rng: np.random.Generator, topics: Topics | None = None, language: str = "en"
) -> MarkedText:
    """Make a labelled post from a template, by filling its {slots} at random from the left.

    A slot that is named for a label becomes a target: one of `topics` if they are given, and
    otherwise a made-up name. A slot such as {actor_negative} always becomes a name, and one such as
    {topic_negative} one of the `topics` among the language's phrases.
    """
    spans = []
    labels = []
    filled_to = 0
    while slot := _SLOT.search(text, filled_to):
        label = slot[1].removeprefix("actor_").removeprefix("topic_")
        if label in LABELS:
            kind: TargetKind
            article = ""
            if slot[1].startswith("topic_"):
                article, filling = _pick(phrases(language)["topics"], rng).split("_")
                kind = "topic"
            elif topics and slot[1] in LABELS:
                filling, kind = topics.draw(rng), "topic"
            else:
                filling, kind = _invent_name(rng)
            start = slot.start() + len(article)
            filled_to = start + len(filling)
            spans.append(TargetSpan(start, filled_to, kind))
            labels.append(LABELS.index(label))
            filling = article + filling
        else:
            filling = _pick(phrases(language)[slot[1]], rng)
        text = text[: slot.start()] + filling + text[slot.end() :]
    return MarkedText.labelled(text, spans, labels)


def _invent_name(rng: np.random.Generator) -> tuple[str, TargetKind]:
    """Return a made-up name for an invented post, and whether it is an actor's or a place's.

    It ends in random letters, so that two names in a post do not pass for one person.
    """
    name = "Name" + "".join(rng.choice(_LETTERS, 3))
    return name, "place" if rng.random() < SHARE_OF_PLACES else "actor"


def _is_clause(post: MarkedText, label: str) -> bool:
    """Return whether the post is short, and has one target that clearly has this label."""
    is_short = len(post.spans) == 1 and len(post.text) <= MAX_CHARACTERS_IN_A_CLAUSE
    return is_short and post.shares[0, LABELS.index(label)] >= MIN_SHARE_OF_A_CLEAR_LABEL


@cache
def _polar_words() -> dict[str, list[str]]:
    """Return the clearly negative and the clearly positive words of VADER's lexicon, by label."""
    valences = {
        word: valence
        for word, valence in sentiment_lexicon().items()
        if word.isalpha() and len(word) >= MIN_LETTERS_IN_A_POLAR_WORD
    }
    return {
        label: [
            word
            for word, valence in valences.items()
            if sign * valence >= MIN_VALENCE_OF_A_POLAR_WORD
        ]
        for label, sign in (("negative", -1), ("positive", 1))
    }


def _pick(choices: Sequence[Choice], rng: np.random.Generator) -> Choice:
    """Return one of the choices at random."""
    return choices[int(rng.integers(len(choices)))]


@cache
def phrases(language: str = "en") -> dict[str, Any]:
    """Load the phrases that posts are invented from: the choices for each {slot} of a template.

    A file has them as a list, or as one string with | between them. English has contrast.yaml.
    Each other language has its own file, and takes its kinds of post from contrast-shared.yaml.
    """
    names = ["contrast"] if language == "en" else ["contrast-shared", f"contrast-{language}"]
    listed: dict[str, Any] = {}
    for name in names:
        listed |= yaml.safe_load((files(__package__) / f"{name}.yaml").read_bytes())
    return {
        slot: re.split(r"\s*\|\s*", choices.strip()) if isinstance(choices, str) else choices
        for slot, choices in listed.items()
    }
