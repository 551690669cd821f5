"""RGAT: Bai, Liu and Zhang (2020), "Exploiting Typed Syntactic Dependencies for Targeted
Sentiment Classification Using Graph Attention Neural Network".

    α_ij = softmax over j in N(i) of (W_Q h_i) · (W_K h_j + W_Kr r_ij) / √(d/Z)   (eq. 2, 5)
    h_i  = PCT(‖_z σ(Σ_j α_ij (W_V h_j + W_Vr r_ij)))                            (eq. 6, 4)
    P    = softmax(W mean(h of the target's tokens) + b)                          (eq. 7)

N(i) is i, its head and its dependents. GAT-Ratt has no W_Vr, GAT no W_Kr either, and the
Transformer is GAT over all pairs of tokens. With `residual`, as in the authors' program, layer
norms and residual connections take σ's place. A window has one mention, so B = M.
"""

import torch
from torch import Tensor, nn

from tdsc.config.training import GraphConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.features.syntax import HEAD, RELATION, TAG
from tdsc.models.encoder import Encoder
from tdsc.models.papers.layers import both_ways
from tdsc.records import LABELS

FARTHEST = 40
"""Tokens farther from the target share a position embedding."""


class RGAT(nn.Module):
    def __init__(self, config: GraphConfig, featuriser: Featuriser) -> None:
        super().__init__()
        assert featuriser.parser
        self.config, size = config, config.hidden_size
        self.input_layer = InputLayer(config, featuriser, len(featuriser.parser.tags) + 1)
        self.self_loop = len(featuriser.parser.relations) + 1
        self.relations = nn.Embedding(self.self_loop + 1, config.embedding_size)
        self.layers = nn.ModuleList(GraphLayer(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(size) if config.residual else nn.Identity()
        self.gate = nn.Linear(2 * size, size) if config.gate else None
        self.head = nn.Linear(size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Logits for each mention, [M, 3]."""
        inputs, outputs, _ = self._encode(batch)
        context, graph = masked_mean(inputs, batch.is_target), masked_mean(outputs, batch.is_target)
        if self.gate:
            graph = torch.lerp(context, graph, self.gate(torch.cat([context, graph], -1)).sigmoid())
        return self.head(graph)

    def attention(self, batch: Batch) -> Tensor:
        """α for each layer and head, [L, B, Z, T, T]."""
        return torch.stack(self._encode(batch)[2])

    def _encode(self, batch: Batch) -> tuple[Tensor, Tensor, list[Tensor]]:
        states = inputs = self.input_layer(batch)
        neighbours, labels = self._graph(batch)
        attention = []
        for layer in self.layers:
            states, weights = layer(states, neighbours, labels, self.relations.weight)
            attention.append(weights)
        return inputs, self.norm(states), attention

    def _graph(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Whether j is in N(i), and the relation between them, which holds both ways: [B, T, T]."""
        is_self = batch.positions[:, None] == batch.positions
        if self.config.shuffle_relations:
            batch = with_shuffled_relations(batch)
        labels = batch.relations.masked_fill(is_self, self.self_loop)
        if self.config.name == "transformer":
            return batch.is_token[:, None] | is_self, labels
        return batch.edges, labels


def with_shuffled_relations(batch: Batch) -> Batch:
    """Deal each tree's relations out anew among its edges, in an order hashed from its heads."""
    prime, heads = 2**31 - 1, batch.trees[..., HEAD]
    is_fixed = (heads == batch.positions) | ~batch.is_token
    seeds = (heads * (batch.positions + 1)).sum(dim=1, keepdim=True)
    keys = ((seeds + batch.positions + 1) * 1_103_515_245 % prime).square() % prime
    sources = keys.masked_fill(is_fixed, prime).argsort(dim=1, stable=True)
    places = is_fixed.long().argsort(dim=1, stable=True)
    trees, relations = batch.trees.clone(), batch.trees[..., RELATION]
    trees[..., RELATION] = relations.scatter(1, places, relations.gather(1, sources))
    return batch._replace(trees=trees)


class InputLayer(nn.Module):
    """[word; part of speech; position], through a BiLSTM or, after an encoder, a linear map."""

    def __init__(self, config: GraphConfig, featuriser: Featuriser, tags: int) -> None:
        super().__init__()
        self.encoder = Encoder(featuriser) if config.encoder else None
        self.tags = nn.Embedding(tags, config.embedding_size)
        self.positions = nn.Embedding(2 * FARTHEST + 1, config.embedding_size)
        self.dropout = nn.Dropout(config.input_dropout)
        word_size = self.encoder.size if self.encoder else featuriser.vocabulary.vector_size
        size = word_size + 2 * config.embedding_size
        if self.encoder:
            self.projection = nn.Linear(size, config.hidden_size)
        else:
            self.from_left = nn.LSTM(size, config.hidden_size // 2, batch_first=True)
            self.from_right = nn.LSTM(size, config.hidden_size // 2, batch_first=True)

    def forward(self, batch: Batch) -> Tensor:
        """[B, T, d]"""
        distance = batch.distances.clamp(-FARTHEST, FARTHEST)
        words = self.encoder.token_vectors(batch) if self.encoder else batch.vectors[batch.tokens]
        parts = [words, self.tags(batch.trees[..., TAG]), self.positions(distance + FARTHEST)]
        inputs = self.dropout(torch.cat(parts, dim=-1))
        if self.encoder:
            return self.projection(inputs)
        return both_ways(self.from_left, self.from_right, inputs, batch.is_token)


class GraphLayer(nn.Module):
    def __init__(self, config: GraphConfig) -> None:
        super().__init__()
        size, self.heads, self.residual = config.hidden_size, config.heads, config.residual
        per_relation = config.embedding_size, size // config.heads
        self.query_key_value = nn.Linear(size, 3 * size)
        self.relation_keys = self.relation_values = None
        if config.name in ("rgat", "gat-ratt"):
            self.relation_keys = nn.Linear(*per_relation, bias=False)
        if config.name == "rgat":
            self.relation_values = nn.Linear(*per_relation, bias=False)
        # A convolution of width 1 is a linear map of each token.
        self.pct = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, size))
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(2 * config.residual))

    def forward(
        self, states: Tensor, neighbours: Tensor, labels: Tensor, relations: Tensor
    ) -> tuple[Tensor, Tensor]:
        """New states, [B, T, d], and α. `relations` has an embedding for each of R labels."""
        if not self.residual:
            gathered, weights = self._attend(states, neighbours, labels, relations)
            return self.pct(gathered.sigmoid()), weights
        gathered, weights = self._attend(self.norms[0](states), neighbours, labels, relations)
        states = states + gathered
        return states + self.pct(self.norms[1](states)), weights

    def _attend(
        self, states: Tensor, neighbours: Tensor, labels: Tensor, relations: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The relation terms go through [B, Z, T, R], so that no r_ij of [B, T, T, d_r] is made."""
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
