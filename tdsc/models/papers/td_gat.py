"""TD-GAT and TD-GAT-BERT: graph attention over the dependency tree, with an LSTM over layers.

Huang and Carley (2019), "Syntax-Aware Aspect Level Sentiment Classification with Graph Attention
Networks".

    α_ij   = softmax over j in N(i) of LeakyReLU(a_z · [W_z h_i; W_z h_j])
    GAT_i  = ‖_z ELU(Σ_j α_ij W_z h_j)
    H, C   = LSTM(X W_p + b_p, (0, 0)), and for each layer  H, C = LSTM(GAT(H), (H, C))
    P      = softmax(W h_target + b)

The target's tokens are one node, with their mean vector and all of their edges. N(i) is i, its
head and its dependents. A window has one mention, so B = M. With a sigmoid in ELU's place,
the network underfits, and loses four points of macro-F1 on Laptop's dev data.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu

from tdsc.config.models import GraphConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.hugging_face_encoder import Encoder
from tdsc.models.member import Member
from tdsc.models.papers.layers import masked_softmax
from tdsc.records import LABELS


class TDGAT(Member):
    """Graph attention layers, between which an LSTM cell carries each node's state."""

    def __init__(self, config: GraphConfig, featuriser: Featuriser) -> None:
        super().__init__()
        self.encoder = Encoder(featuriser) if config.encoder else None
        width = self.encoder.size if self.encoder else featuriser.vocabulary.vector_size
        size = config.hidden_size
        self.dropout = nn.Dropout(config.input_dropout)
        self.projection = nn.Linear(width, size)
        self.layers = nn.ModuleList(GAT(size, config.heads) for _ in range(config.layers))
        self.lstm = nn.LSTMCell(size, size)
        nn.init.constant_(self.lstm.bias_ih[size : 2 * size], 2)  # the forget gate starts open
        self.head = nn.Linear(size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        words = self.encoder.token_vectors(batch) if self.encoder else batch.vectors[batch.tokens]
        # Half precision gains nothing on so small a network.
        with torch.autocast("cuda", enabled=False), torch.autocast("cpu", enabled=False):
            return self._propagate(self.projection(self.dropout(words.float())), batch)

    def _propagate(self, inputs: Tensor, batch: Batch) -> Tensor:
        """Merge the target's tokens into one node, run the layers, and return that one's logits."""
        is_target = batch.is_target
        is_target_node = is_target & (is_target.cumsum(dim=1) == 1)  # at its first token
        is_self = batch.positions[:, None] == batch.positions
        in_target_node = is_target_node[..., None] & is_target[:, None]
        in_node = is_self.where(~is_target[..., None], in_target_node).float()  # [B, node, token]
        neighbours = (in_node @ batch.edges.float() @ in_node.mT > 0) | is_self
        inputs = in_node @ inputs / in_node.sum(dim=-1, keepdim=True).clamp(min=1)
        states, cells = self.lstm(inputs.flatten(0, 1))
        for layer in self.layers:
            gathered = layer(states.view_as(inputs), neighbours)
            states, cells = self.lstm(gathered.flatten(0, 1), (states, cells))
        return self.head(masked_mean(states.view_as(inputs), is_target_node))


class GAT(nn.Module):
    """One graph attention layer."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.linear = nn.Linear(size, size, bias=False)
        self.scores = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, size // heads, 2)))

    def forward(self, states: Tensor, neighbours: Tensor) -> Tensor:
        """Return what each node gathers from its `neighbours`, [B, T, d]."""
        values = self.linear(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        of_node, of_neighbour = (values @ self.scores).split(1, dim=-1)  # each [B, Z, T, 1]
        weights = masked_softmax(leaky_relu(of_node + of_neighbour.mT, 0.2), neighbours[:, None])
        return elu(weights @ values).transpose(1, 2).flatten(2)
