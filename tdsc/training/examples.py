"""Turns labelled examples into texts with labelled mentions, and those into a model's inputs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from tdsc.evaluation.span_completion import completed_spans, guessed_kinds
from tdsc.features.featuriser import Featuriser
from tdsc.features.windows import Window
from tdsc.records import LABELS, Example, Passage, TargetSpan

NOT_OFFERED = -1
"""Stands in place of a label's share where the labellers could not choose that label."""

_ONE_HOT = np.eye(len(LABELS), dtype=np.float32)


class MarkedText(NamedTuple):
    """A training text with its M mentions, and a soft label for each.

    `shares` has the labels, as a share for each class, [M, 3]. A plain label gives its class the
    share 1, and a teacher model's shares are its probabilities. A share is `NOT_OFFERED` if the
    labellers could not choose that class. A row of zeros is an unlabelled name, which is there to
    be hidden, or for the model that is fine-tuned to label. `offset_file` is the number of the
    text's file in `data.offset_files`, counted from 1, or 0 if the file is not there.
    """

    text: str
    spans: Sequence[TargetSpan]
    shares: np.ndarray
    offset_file: int = 0

    @classmethod
    def labelled(cls, text: str, spans: Sequence[TargetSpan], labels: Sequence[int]) -> Self:
        """Build a training text from one class for each span, which becomes a one-hot label."""
        return cls(text, spans, _ONE_HOT[list(labels)])


class LabelledWindow(NamedTuple):
    """The tokens that a model reads in one pass, with the labels that it should give them.

    `shares` has a soft label over the three classes for each mention or, if the text is labelled as
    a whole, just one. It and `offset_file` are as in `MarkedText`.
    """

    window: Window
    shares: np.ndarray
    offset_file: int = 0


def marked_texts(
    examples: Iterable[Example],
    repeats_apart: bool = False,
    lacking: Mapping[Example, int] = {},
    offset_files: Mapping[Example, int] = {},
) -> list[MarkedText]:
    """Group the examples by text, so that those of one text can share a pass through the network.

    An example that is listed again has its mentions twice in its text, and so weighs more. With
    `repeats_apart`, it goes into another copy of the text instead. `lacking` has the class that an
    example's file has no labels of, if any, and `offset_files` that file's number in
    `data.offset_files`.
    """
    by_text: dict[tuple[str, int, int], list[tuple[TargetSpan, np.ndarray]]] = defaultdict(list)
    copies_made: Counter[Example] = Counter()
    for example in examples:
        shares = _ONE_HOT[example.label].copy()
        if example in lacking:
            shares[lacking[example]] = NOT_OFFERED
        key = example.text, copies_made[example], offset_files.get(example, 0)
        by_text[key] += [(span, shares) for span in example.target_spans]
        if repeats_apart:
            copies_made[example] += 1
    return [
        MarkedText(
            text,
            spans=[span for span, _ in mentions],
            shares=np.stack([shares for _, shares in mentions]),
            offset_file=offset_file,
        )
        for (text, _, offset_file), mentions in by_text.items()
    ]


def with_other_names(marked: Sequence[MarkedText], recogniser: str = "default") -> list[MarkedText]:
    """Add to each training text, as mentions with no label, the names that its corpus left out.

    Only mentions are hidden, so a model that must not see names would otherwise read these.
    """
    texts, given = [post.text for post in marked], [post.spans for post in marked]
    completed = completed_spans(texts, given, recogniser)
    posts = []
    for post, spans in zip(marked, completed, strict=True):
        added = len(spans) - len(post.spans)
        posts.append(post._replace(spans=spans, shares=np.pad(post.shares, [(0, added), (0, 0)])))
    return posts


def with_countries_as_places(
    marked: Sequence[MarkedText], recogniser: str = "default"
) -> list[MarkedText]:
    """Change a mention's kind from actor (a person or group) to place if the recogniser says so.

    A corpus calls China an actor in "China lied", but in scoring it will be a place. So the model
    learns that a place too can be blamed.
    """
    # A text that is listed several times is read once.
    posts = {(post.text, *post.spans): post for post in marked}
    texts = [post.text for post in posts.values()]
    guesses = guessed_kinds(texts, [post.spans for post in posts.values()], recogniser)
    new_spans = {}
    for key, post in posts.items():
        # `guesses` runs on through all posts, and each post takes one for each of its spans.
        new_spans[key] = [
            span._replace(kind=guess) if (span.kind, guess) == ("actor", "place") else span
            for span, guess in zip(post.spans, guesses, strict=False)
        ]
    return [post._replace(spans=new_spans[post.text, *post.spans]) for post in marked]


def target_windows(featuriser: Featuriser, marked: Sequence[MarkedText]) -> list[LabelledWindow]:
    """Featurise the training texts into model inputs, each with the labels of its mentions.

    A long text may give several inputs. One that has no labelled mention is left out.
    """
    texts, spans, shares, offset_files = zip(*marked, strict=True)
    windows = featuriser.windows(texts, spans)
    mention_ends = np.cumsum([len(window.mentions) for window in windows])
    window_shares = np.split(np.concatenate(shares), mention_ends[:-1])
    file_of_each_mention = np.repeat(offset_files, list(map(len, spans)))
    file_of_each_window = file_of_each_mention[mention_ends - 1].tolist()
    examples = map(LabelledWindow, windows, window_shares, file_of_each_window)
    return [example for example in examples if example.shares.any()]


def passage_windows(featuriser: Featuriser, passages: Sequence[Passage]) -> list[LabelledWindow]:
    """Featurise texts that are labelled as a whole, each into one input with a one-hot label."""
    windows = featuriser.passages([passage.text for passage in passages])
    shares = (_ONE_HOT[[passage.label]] for passage in passages)
    return list(map(LabelledWindow, windows, shares))
