"""How the compact and the adapted encoder turn a transformer's states into each mention's logits.

softmax(W [mean of the mention's states; the post's first state] + b)
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from tdsc.features.batches import Batch
from tdsc.models.member import Member
from tdsc.models.quantised import input_sizes, quantise
from tdsc.models.transformer import Transformer
from tdsc.records import LABELS


class MentionReader(Member):
    """A transformer that reads a post once, and a layer that classifies each mention in it."""

    def __init__(self, transformer: Transformer) -> None:
        super().__init__()
        self.transformer = transformer
        self.head = nn.Linear(2 * transformer.positions.shape[1], len(LABELS))

    def quantise(self, sample: Iterable[Batch]) -> None:
        """Round the transformer to int8, calibrated on its inputs in a sample of batches."""
        self._quantise_for(input_sizes(self.transformer, lambda: list(map(self, sample))))

    def _quantise_for(self, sizes: dict[str, Tensor]) -> None:
        """Round the weights of the transformer's linear layers to int8.

        `sizes` has, for each layer, the largest value seen in each of its input features. These set
        the scales, so that a feature with large values does not swamp the others.
        """
        quantise(self.transformer, sizes)

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        rows = batch.mentions[:, 0]
        first, past = _pieces_of_mentions(batch)
        positions = torch.arange(batch.pieces.shape[1], device=rows.device)
        in_mention = (first[:, None] <= positions) & (positions < past[:, None])  # [M, P]
        mention_numbers, piece_positions = in_mention.nonzero().T

        # The transformer lays the posts end to end, and works out only the states that are wanted.
        lengths = batch.pieces[..., 2].sum(dim=1)
        post_starts = lengths.cumsum(dim=0) - lengths
        mention_pieces = post_starts[rows[mention_numbers]] + piece_positions
        states = self.transformer(batch, torch.cat([post_starts, mention_pieces]))
        post_states, piece_states = states.split([len(post_starts), len(mention_pieces)])

        zeros = piece_states.new_zeros(len(rows), piece_states.shape[1])
        sums = zeros.index_add(0, mention_numbers, piece_states)
        mention_states = sums / (past - first).clamp(min=1)[:, None]
        return self.head(torch.cat([mention_states, post_states[rows]], dim=1))


def _pieces_of_mentions(batch: Batch) -> tuple[Tensor, Tensor]:
    """Return the index of each mention's first word piece, and the one past its last, both [M]."""
    rows, first_token, past_token = batch.mentions.unbind(dim=1)
    last_token = (past_token - 1).clamp(min=0)
    first = batch.pieces_of_tokens[rows, torch.minimum(first_token, last_token), 0]
    past = batch.pieces_of_tokens[rows, last_token, 1]
    return first, past
