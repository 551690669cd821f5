"""Word sensitivity (section 4.5 of the MTTDSC paper), and RGAT's attention over the tree."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch

from tdsc.bundle.ensemble import Ensemble
from tdsc.errors import InputError
from tdsc.evaluation.labelled import spans_to_read
from tdsc.features.batches import Window
from tdsc.features.syntax import HEAD, RELATION
from tdsc.features.tokens import Tokens
from tdsc.models.papers.rgat import RGAT
from tdsc.records import LABELS, Span, TargetSpan
from tdsc.text import PlainText, find_name

MAX_MENTIONS = 20
FAINTEST_FULL_COLOUR = 0.1
"""A change of this size or the largest in the text, whichever is more, has the full colour."""


class Word(NamedTuple):
    """The drops are by how much a probability falls when this word is made unknown."""

    text: str
    space_after: bool
    is_target: bool
    negative_drop: float
    positive_drop: float

    @property
    def lean(self) -> float:
        """What the word adds to the net sentiment."""
        return self.positive_drop - self.negative_drop


class Edge(NamedTuple):
    """`weight` is the attention that `word` gets from its neighbour nearer to the target."""

    depth: int
    word: str
    relation: str
    weight: float


class Explanation(NamedTuple):
    """`tree` hangs from the target, depth first. It is empty for a model with no attention."""

    mention: str
    span: Span
    probabilities: dict[str, float]
    words: list[Word]
    tree: list[Edge]

    @property
    def label(self) -> str:
        return max(LABELS, key=self.probabilities.__getitem__)

    def shade(self, word: Word) -> float:
        """From -1, the most negative, to 1."""
        return word.lean / max(FAINTEST_FULL_COLOUR, *(abs(other.lean) for other in self.words))


def explain(ensemble: Ensemble, text: str, target: str) -> list[Explanation]:
    """One explanation for each occurrence of the target."""
    spans = find_name(text, target)
    if not spans:
        raise InputError(f"{target} is not in the text. Give --target as it stands there.")
    if len(spans) > MAX_MENTIONS:
        raise InputError(f"{target} stands over {MAX_MENTIONS} times in the text. Give a part.")
    featuriser = ensemble.featuriser
    given = [TargetSpan(start, end, target=target) for start, end in spans]
    [hidden] = spans_to_read(featuriser, [text], [given])
    windows = featuriser.windows([text], [hidden])
    tokens = featuriser.table([text], [hidden]).tokens_of(0)
    alone = (w._replace(mentions=[mention]) for w in windows for mention in w.mentions)
    return [
        _explain_mention(ensemble, text, tokens, span, window)
        for span, window in zip(spans, alone, strict=False)
    ]


def _explain_mention(
    ensemble: Ensemble, text: str, tokens: Tokens, span: Span, window: Window
) -> Explanation:
    [(first, past)], positions = window.mentions, range(len(window.ids))
    changed = [ensemble.featuriser.with_unknown(window, token) for token in positions]
    whole, *without = ensemble.member_probabilities([window, *changed]).mean(axis=0)
    starts, ends = tokens.starts[window.start :], tokens.ends[window.start :]
    words = [
        Word(
            PlainText(text[start:end]).text,
            text[end : end + 1].isspace(),
            first <= token < past,
            float(whole[0] - without[token][0]),
            float(whole[-1] - without[token][-1]),
        )
        for token, start, end in zip(positions, starts, ends, strict=False)
    ]
    probabilities = dict(zip(LABELS, whole.tolist(), strict=True))
    tree = list(_attention_tree(ensemble, window, words))
    return Explanation(text[slice(*span)], span, probabilities, words, tree)


def _attention_tree(ensemble: Ensemble, window: Window, words: list[Word]) -> Iterator[Edge]:
    """Weights are means over members, layers and heads."""
    members = [member for member in ensemble.members if isinstance(member, RGAT)]
    parser, targets = ensemble.featuriser.parser, range(*window.mentions[0])
    if not (members and parser and targets) or window.tree is None:
        return
    with torch.inference_mode():
        batch = ensemble.featuriser.batch([window])
        weights = torch.cat([member.attention(batch) for member in members]).mean(dim=(0, 1, 2))
    heads, relations = window.tree[:, HEAD], ["unknown", *parser.relations]
    top = next((at for at in targets if heads[at] == at or heads[at] not in targets), targets[0])
    waiting, seen = [(0, top, top, "itself")], {top}
    while waiting:
        depth, token, nearer, relation = waiting.pop()
        yield Edge(depth, words[token].text, relation, float(weights[nearer, token]))
        neighbours = {heads[token], *np.flatnonzero(heads == token)} - seen
        seen |= neighbours
        for other in sorted(neighbours, reverse=True):
            if heads[other] == token:
                name = relations[window.tree[other, RELATION]]
            else:
                name = f"head by {relations[window.tree[token, RELATION]]}"
            waiting.append((depth + 1, other, token, name))
