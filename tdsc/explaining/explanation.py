"""Explains a mention's label by how it changes when each word in turn is made unknown.

This is the word sensitivity of section 4.5 of the MTTDSC paper.
"""

from typing import NamedTuple

from tdsc.bundle.ensemble import Ensemble
from tdsc.errors import InputError
from tdsc.evaluation.span_completion import spans_to_read
from tdsc.explaining.attention_tree import TreeEdge, attention_tree
from tdsc.features.tokens import Tokens
from tdsc.features.windows import Window
from tdsc.records import LABELS, Span, TargetSpan
from tdsc.text import PlainText, find_name

MAX_MENTIONS = 20
SMALLEST_LEAN_IN_FULL_COLOUR = 0.1
"""A lean of this size or the largest in the text, whichever is more, has the full colour."""


class WordEffect(NamedTuple):
    """A word, and how far the negative and positive probabilities fall when it is made unknown."""

    text: str
    space_after: bool
    is_target: bool
    negative_drop: float
    positive_drop: float

    @property
    def lean(self) -> float:
        """What the word adds to the net sentiment."""
        return self.positive_drop - self.negative_drop


class Explanation(NamedTuple):
    """One mention's probabilities, and what each word around it does to them."""

    mention: str
    span: Span
    probabilities: dict[str, float]  # by label
    words: list[WordEffect]
    tree: list[TreeEdge]  # from the target, depth first; empty for a model with no such attention

    @property
    def label(self) -> str:
        """The most probable label."""
        return max(LABELS, key=self.probabilities.__getitem__)

    def shade(self, word: WordEffect) -> float:
        """Return how strongly to colour a word, from -1, the most negative, to 1.

        This is the word's effect on the net sentiment, relative to the largest effect in the text
        or to a fixed minimum, whichever is more.
        """
        largest = max(SMALLEST_LEAN_IN_FULL_COLOUR, *(abs(other.lean) for other in self.words))
        return word.lean / largest


def explain(ensemble: Ensemble, text: str, target: str) -> list[Explanation]:
    """Show how each word affects the label, for each occurrence of the target in the text."""
    spans = find_name(text, target)
    if not spans:
        raise InputError(
            f"{target} is not in the text. Give --target the name as the text spells it."
        )
    if len(spans) > MAX_MENTIONS:
        raise InputError(
            f"{target} occurs over {MAX_MENTIONS} times in the text, which is too many to explain. "
            "Give a shorter part of the text."
        )
    featuriser = ensemble.featuriser
    given = [TargetSpan(start, end, target=target) for start, end in spans]
    [all_spans] = spans_to_read(featuriser, [text], [given])  # any other names come last
    windows = featuriser.windows([text], [all_spans])
    tokens = featuriser.table([text], [all_spans]).tokens_of(0)
    window_of_each_mention = (
        window._replace(mentions=[mention]) for window in windows for mention in window.mentions
    )
    return [
        _explain_mention(ensemble, text, tokens, span, window)
        for span, window in zip(spans, window_of_each_mention, strict=False)
    ]


def _explain_mention(
    ensemble: Ensemble, text: str, tokens: Tokens, span: Span, window: Window
) -> Explanation:
    """Explain one mention, by scoring its text as it is and with each token in turn made unknown.

    `window` is the part of the text that the model reads, with this as its only mention.
    """
    [(first, past)] = window.mentions
    positions = range(len(window.ids))
    changed = [ensemble.featuriser.with_unknown(window, token) for token in positions]
    unchanged, *without_token = ensemble.member_probabilities([window, *changed]).mean(axis=0)
    starts = tokens.starts[window.start :]
    ends = tokens.ends[window.start :]
    words = []
    for token, start, end in zip(positions, starts, ends, strict=False):
        negative_drop, _, positive_drop = (unchanged - without_token[token]).tolist()
        words.append(
            WordEffect(
                text=PlainText(text[start:end]).text,
                space_after=text[end : end + 1].isspace(),
                is_target=first <= token < past,
                negative_drop=negative_drop,
                positive_drop=positive_drop,
            )
        )
    probabilities = dict(zip(LABELS, unchanged.tolist(), strict=True))
    tree = attention_tree(ensemble, window, [word.text for word in words])
    return Explanation(text[slice(*span)], span, probabilities, words, tree)
