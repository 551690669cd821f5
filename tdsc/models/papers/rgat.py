"""RGAT, a graph attention network that also reads the tree's relations, and its ablations.

Bai, Liu and Zhang (2020), "Exploiting Typed Syntactic Dependencies for Targeted Sentiment
Classification Using Graph Attention Neural Network".

    α_ij = softmax over j in N(i) of (W_Q h_i) · (W_K h_j + W_Kr r_ij) / √(d/Z)   (eq. 2, 5)
    h_i  = PCT(‖_z σ(Σ_j α_ij (W_V h_j + W_Vr r_ij)))                            (eq. 6, 4)
    P    = softmax(W mean(h of the target's tokens) + b)                          (eq. 7)

N(i) is i, its head and its dependents. GAT-Ratt has no W_Vr, GAT no W_Kr either, and the
Transformer is GAT over all pairs of tokens. With `residual`, as in the authors' program, layer
norms and residual connections take σ's place. A window has one mention, so B = M.
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import GraphConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.dependency_trees import HEAD, RELATION, TAG
from tdsc.features.featuriser import Featuriser
from tdsc.models.hugging_face_encoder import Encoder
from tdsc.models.member import Member
from tdsc.models.papers.layers import read_both_ways
from tdsc.records import LABELS

MAX_DISTANCE = 40
"""Tokens farther from the target share a position embedding."""


class RGAT(Member):
    """RGAT, GAT-Ratt, GAT or the Transformer, whichever the config names."""

    def __init__(self, config: GraphConfig, featuriser: Featuriser) -> None:
        super().__init__()
        assert featuriser.parser
        self.config = config
        size = config.hidden_size
        self.input_layer = InputLayer(config, featuriser, len(featuriser.parser.tags) + 1)
        self.self_loop = len(featuriser.parser.relations) + 1  # a token's relation to itself
        self.relations = nn.Embedding(self.self_loop + 1, config.embedding_size)
        self.layers = nn.ModuleList(GraphLayer(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(size) if config.residual else nn.Identity()
        self.gate = nn.Linear(2 * size, size) if config.gate else None
        self.head = nn.Linear(size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        inputs, outputs, _ = self._encode(batch)
        context = masked_mean(inputs, batch.is_target)
        graph = masked_mean(outputs, batch.is_target)
        if self.gate:
            share_of_graph = self.gate(torch.cat([context, graph], dim=-1)).sigmoid()
            graph = torch.lerp(context, graph, share_of_graph)
        return self.head(graph)

    def attention(self, batch: Batch) -> Tensor:
        """Return the attention weights α of each layer and head, [L, B, Z, T, T]."""
        _, _, attention = self._encode(batch)
        return torch.stack(attention)

    def _encode(self, batch: Batch) -> tuple[Tensor, Tensor, list[Tensor]]:
        """Return token states before and after the graph layers, and each layer's attention."""
        states = inputs = self.input_layer(batch)
        neighbours, labels = self._graph(batch)
        attention = []
        for layer in self.layers:
            states, weights = layer(states, neighbours, labels, self.relations.weight)
            attention.append(weights)
        return inputs, self.norm(states), attention

    def _graph(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return which tokens may attend to which, and the relation between them, [B, T, T]."""
        is_self = batch.positions[:, None] == batch.positions
        if self.config.shuffle_relations:
            batch = with_shuffled_relations(batch)
        labels = batch.relations.masked_fill(is_self, self.self_loop)
        if self.config.name == "transformer":
            return batch.is_token[:, None] | is_self, labels
        return batch.edges, labels


def with_shuffled_relations(batch: Batch) -> Batch:
    """Return the batch with each tree's relations shuffled among its edges, as a control.

    The order is hashed from the tree's heads, so it is the same in any batch.
    """
    prime = 2**31 - 1
    heads = batch.trees[..., HEAD]
    is_fixed = (heads == batch.positions) | ~batch.is_token  # the root, and padding
    seeds = (heads * (batch.positions + 1)).sum(dim=1, keepdim=True)
    keys = ((seeds + batch.positions + 1) * 1_103_515_245 % prime).square() % prime
    sources = keys.masked_fill(is_fixed, prime).argsort(dim=1, stable=True)
    places = is_fixed.long().argsort(dim=1, stable=True)
    relations = batch.trees[..., RELATION]
    trees = batch.trees.clone()
    trees[..., RELATION] = relations.scatter(1, places, relations.gather(1, sources))
    return batch._replace(trees=trees)


class InputLayer(nn.Module):
    """Reads [word; part of speech; position] with a BiLSTM or, after an encoder, a linear map."""

    def __init__(self, config: GraphConfig, featuriser: Featuriser, tag_count: int) -> None:
        super().__init__()
        self.encoder = Encoder(featuriser) if config.encoder else None
        self.tags = nn.Embedding(tag_count, config.embedding_size)
        self.positions = nn.Embedding(2 * MAX_DISTANCE + 1, config.embedding_size)
        self.dropout = nn.Dropout(config.input_dropout)
        word_size = self.encoder.size if self.encoder else featuriser.vocabulary.vector_size
        size = word_size + 2 * config.embedding_size
        if self.encoder:
            self.projection = nn.Linear(size, config.hidden_size)
        else:
            self.from_left = nn.LSTM(size, config.hidden_size // 2, batch_first=True)
            self.from_right = nn.LSTM(size, config.hidden_size // 2, batch_first=True)

    def forward(self, batch: Batch) -> Tensor:
        """Return each token's state before the graph layers, [B, T, d]."""
        distance = batch.distances.clamp(-MAX_DISTANCE, MAX_DISTANCE)
        words = self.encoder.token_vectors(batch) if self.encoder else batch.vectors[batch.tokens]
        parts = [words, self.tags(batch.trees[..., TAG]), self.positions(distance + MAX_DISTANCE)]
        inputs = self.dropout(torch.cat(parts, dim=-1))
        if self.encoder:
            return self.projection(inputs)
        return read_both_ways(self.from_left, self.from_right, inputs, batch.is_token)


class GraphLayer(nn.Module):
    """Attention over each token's neighbours, then a feed-forward network (the paper's PCT)."""

    def __init__(self, config: GraphConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.heads = config.heads
        self.residual = config.residual
        per_relation = config.embedding_size, size // config.heads
        self.query_key_value = nn.Linear(size, 3 * size)
        self.relation_keys = self.relation_values = None
        if config.name in ("rgat", "gat-ratt"):
            self.relation_keys = nn.Linear(*per_relation, bias=False)
        if config.name == "rgat":
            self.relation_values = nn.Linear(*per_relation, bias=False)
        # A convolution of width 1 is a linear map of each token.
        self.pct = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, size))
        norm_count = 2 if config.residual else 0
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(norm_count))

    def forward(
        self, states: Tensor, neighbours: Tensor, labels: Tensor, relations: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the tokens' new states, [B, T, d], and the attention weights α.

        `neighbours` says which tokens may attend to which, and `labels` has the id of the
        dependency relation between them, both [B, T, T]. `relations` has an embedding for each of R
        ids.
        """
        if not self.residual:
            gathered, weights = self._attend(states, neighbours, labels, relations)
            return self.pct(gathered.sigmoid()), weights
        gathered, weights = self._attend(self.norms[0](states), neighbours, labels, relations)
        states = states + gathered
        return states + self.pct(self.norms[1](states)), weights

    def _attend(
        self, states: Tensor, neighbours: Tensor, labels: Tensor, relations: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return what each token gathers from its neighbours, [B, T, d], and the weights α.

        The relation terms go through [B, Z, T, R], so that no r_ij of [B, T, T, d_r] is made.
        """
        split = self.query_key_value(states).unflatten(-1, (3, self.heads, -1))
        query, key, value = split.permute(2, 0, 3, 1, 4)  # each [B, Z, T, d/Z]
        query = query * query.shape[-1] ** -0.5
        scores = query @ key.mT
        labels = labels[:, None].expand_as(scores)
        if self.relation_keys:
            scores = scores + (query @ self.relation_keys(relations).T).gather(-1, labels)
        weights = scores.masked_fill(~neighbours[:, None], -torch.inf).softmax(dim=-1)
        gathered = weights @ value
        if self.relation_values:
            by_label = weights.new_zeros(*weights.shape[:-1], len(relations))
            by_label = by_label.scatter_add(-1, labels, weights)
            gathered = gathered + by_label @ self.relation_values(relations)
        return gathered.transpose(1, 2).flatten(2), weights
