"""Windows: the part of a text that a model reads in one pass, and how a long text is cut."""

from typing import NamedTuple

import numpy as np

from tdsc.features.word_pieces import Pieces
from tdsc.records import Span


class Window(NamedTuple):
    """The tokens that a model reads in one pass, and the mentions among them.

    A window with a tree has one mention.
    """

    ids: np.ndarray  # [T], each token's number in the vocabulary
    mentions: list[Span]  # each mention's first token, and the token past its last
    start: int = 0  # how many tokens of the text come before the window
    tree: np.ndarray | None = None  # [T, 4], for a model that reads dependency trees
    pieces: Pieces | None = None  # for a model with an encoder

    @property
    def length(self) -> int:
        """The number of pieces, or else of tokens, which sets the cost of a pass."""
        return len(self.pieces.ids if self.pieces else self.ids)


def windows_of_at_most(size: int, whole_text: Window) -> list[Window]:
    """Return the text whole if it fits in `size` tokens, or else the part around each mention."""
    if len(whole_text.ids) <= size:
        return [whole_text]
    return [window_around(mention, whole_text.ids, size) for mention in whole_text.mentions]


def window_around(mention: Span, ids: np.ndarray, size: int) -> Window:
    """Return at most `size` of a text's tokens, with the mention as near the middle as it can be.

    A mention that is longer than the window loses its end.
    """
    first = mention[0]
    past = min(mention[1], first + size)
    tokens_on_each_side = (size - (past - first)) // 2
    latest_start = len(ids) - size
    start = max(min(first - tokens_on_each_side, latest_start), 0)
    return Window(ids[start : start + size], [(first - start, past - start)], start)
