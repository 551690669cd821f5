"""AdaRNN, a recursive network over the dependency tree.

Dong, Wei, Tan, Tang, Zhou and Xu (2014), "Adaptive Recursive Neural Network for Target-dependent
Twitter Sentiment Classification".

The dependency tree is hung from the target. From the leaves up, each word's vector v takes in the
finished vector u of each word below it, over an edge whose relation is the one-hot vector e:

    v = tanh(Σ_k softmax_k(β S [v; u; e]) (W_k [v; u] + b_k))
    P = softmax(W v_target + b)

The target's tokens are one node. A window has one mention, so B = M.
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import BaselineConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member
from tdsc.records import LABELS

COMPOSITIONS = 10
"""The number of composition functions, over which k runs."""
BETA = 2


class AdaRNN(Member):
    """Composes the words' vectors up the dependency tree, and classifies the target's."""

    def __init__(self, config: BaselineConfig, featuriser: Featuriser) -> None:
        super().__init__()
        assert featuriser.parser
        size = config.hidden_size
        self.dropout = nn.Dropout(config.dropout)
        self.projection = nn.Linear(featuriser.vocabulary.vector_size, size)
        self.compositions = nn.Linear(2 * size, COMPOSITIONS * size)
        # Each starts near the sum of its inputs, so that far words reach the target.
        self.compositions.weight.data.mul_(0.1).add_(0.7 * torch.eye(size).repeat(COMPOSITIONS, 2))
        self.choice = nn.Linear(2 * size, COMPOSITIONS, bias=False)
        self.relations = nn.Embedding(len(featuriser.parser.relations) + 1, COMPOSITIONS)
        nn.init.zeros_(self.relations.weight)
        self.head = nn.Linear(size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3].

        Each step joins one word of every window to its parent, the deepest word first.
        """
        states = self.projection(self.dropout(batch.vectors))[batch.tokens]
        target = masked_mean(states, batch.is_target)
        states = torch.cat([states, target[:, None]], dim=1)  # the target's node comes last
        depths, parents = _tree_rooted_at_target(batch)
        relations_to_parents = batch.relations.gather(2, parents[..., None]).squeeze(2)
        relations = self.relations(relations_to_parents)
        target_node = states.shape[1] - 1
        parents = parents.masked_fill(batch.is_target.gather(1, parents), target_node)
        rows = torch.arange(len(states), device=states.device)
        for word in depths.argsort(dim=1, descending=True, stable=True).unbind(dim=1):
            parent = parents[rows, word]
            pair = torch.cat([states[rows, parent], states[rows, word]], dim=-1)
            weights = (BETA * (self.choice(pair) + relations[rows, word])).softmax(dim=-1)
            composed = weights[:, None] @ self.compositions(pair).unflatten(-1, (COMPOSITIONS, -1))
            joined = composed[:, 0].tanh()
            has_parent = depths[rows, word, None] > 0
            parent_state, _ = pair.chunk(2, dim=-1)
            states = states.index_put((rows, parent), joined.where(has_parent, parent_state))
        return self.head(states[:, -1])


def _tree_rooted_at_target(batch: Batch) -> tuple[Tensor, Tensor]:
    """Return each token's depth in edges from the target, and its parent on the way there, [B, T].

    The depth is 0 in the target, and where no path leads to it.
    """
    edges = batch.edges
    reached = batch.is_target
    depths = torch.zeros_like(batch.tokens)
    parents = torch.zeros_like(batch.tokens)
    for depth in range(1, edges.shape[1]):
        touches, parent = (edges & reached[:, None]).byte().max(dim=-1)
        is_new = touches.bool() & ~reached
        depths = depths.masked_fill(is_new, depth)
        parents = parent.where(is_new, parents)
        reached = reached | is_new
    return depths, parents
