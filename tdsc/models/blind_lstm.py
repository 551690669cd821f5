"""The fast model: an LSTM from each side over a post whose names are hidden, read once.

    x = tanh(W vector + own[word])
    h = [LSTM→(x); LSTM←(x)]
    m = [h→ at the mention's last token; h← at its first]
    a = softmax over tokens of (q(m) · k(h) + b[distance to the mention]), for each of 4 heads
    softmax(MLP([m; Σ a v(h)]))

m knows what is said next to the target, and the attention fetches what is said further off.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

from tdsc.config.models import BlindLSTMConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.features.vocabulary import UNKNOWN_ID
from tdsc.models.member import Member
from tdsc.records import LABELS

HEADS = 4
KEY_SIZE = 16
VALUE_SIZE = 64
MAX_DISTANCE = 24
"""Tokens that are farther than this from a mention share one attention bias."""
WORDS_WITH_OWN_VECTORS = 4_000
"""So many of training's most frequent words also learn a vector. An emoji, say, has no other."""


class BlindLSTM(Member):
    """Two one-way LSTMs over word vectors, and attention from each mention over its post."""

    def __init__(self, config: BlindLSTMConfig, featuriser: Featuriser) -> None:
        super().__init__()
        size = config.hidden_size
        width = config.word_size
        self.word_dropout = config.word_dropout
        self.dropout = nn.Dropout(config.dropout)
        self.shrink = nn.Linear(featuriser.vocabulary.vector_size, width)
        self.own = nn.Embedding(WORDS_WITH_OWN_VECTORS + 1, width, padding_idx=-1)
        nn.init.zeros_(self.own.weight)
        self.sides = nn.ModuleList(nn.LSTM(width, size) for _ in range(2))
        self.keys_and_values = nn.Linear(2 * size, KEY_SIZE + VALUE_SIZE)
        self.queries = nn.Linear(2 * size, HEADS * KEY_SIZE)
        # Each head starts with its own preference for near tokens, from strong to none.
        distances = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1).abs()
        self.nearness = nn.Parameter(-distances[:, None] * torch.tensor([0.4, 0.2, 0.1, 0]))
        self.head = nn.Sequential(
            nn.Linear(2 * size + HEADS * VALUE_SIZE, size), nn.ReLU(), nn.Linear(size, len(LABELS))
        )
        self.passage_head = nn.Linear(VALUE_SIZE, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        left, right, keys, values = self._read(batch)
        row, first, past = batch.mentions.unbind(dim=1)
        last = (past - 1).clamp(min=0)
        mention = torch.cat([left[row, last], right[row, torch.minimum(first, last)]], dim=1)
        queries = self.queries(mention).unflatten(1, (HEADS, KEY_SIZE)) / KEY_SIZE**0.5
        distances = batch.positions - batch.positions.clamp(first[:, None], last[:, None])
        bias_rows = distances.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        nearness = embedding(bias_rows, self.nearness)
        scores = queries @ keys.index_select(0, row).mT + nearness.mT  # [M, HEADS, T]
        attention = scores.masked_fill(~batch.is_token[row, None], -torch.inf).softmax(dim=2)
        fetched = attention @ values.index_select(0, row)
        return self.head(self.dropout(torch.cat([mention, fetched.flatten(1)], dim=1)))

    def passage_logits(self, batch: Batch) -> Tensor:
        """Return the logits for the sentiment of each text as a whole, [B, 3]."""
        *_, values = self._read(batch)
        return self.passage_head(self.dropout(masked_mean(values, batch.is_token)))

    def _read(self, batch: Batch) -> tuple[Tensor, ...]:
        """Run both LSTMs. Return each one's states, and attention's keys and values, [B, T, ·]."""
        words, tokens = self._embed(batch)
        order = batch.backward_order.T
        rows = torch.arange(len(batch.tokens), device=words.device)
        left, _ = self.sides[0](embedding(tokens, words))
        reversed_right, _ = self.sides[1](embedding(tokens.gather(0, order), words))
        right = embedding(order * len(rows) + rows, reversed_right.flatten(0, 1))
        both = self.keys_and_values(torch.cat([left, right], dim=2)).transpose(0, 1)
        keys, values = both.split([KEY_SIZE, VALUE_SIZE], dim=2)
        return left.transpose(0, 1), right.transpose(0, 1), keys, values.relu()

    def _embed(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the LSTMs' input for each distinct word, and each token's row in that, [T, B].

        An unknown word is all zeros, since it may be a name that was not found and hidden. In
        training, word dropout makes some tokens zeros too.
        """
        learned = self.own(batch.words.clamp(max=WORDS_WITH_OWN_VECTORS))
        words = self.dropout(torch.tanh(self.shrink(self.dropout(batch.vectors)) + learned))
        known_mask = batch.words[:, None] != UNKNOWN_ID
        words = words * known_mask
        tokens = batch.tokens.T
        if self.training:
            words = pad(words, (0, 0, 0, 1))  # a last row of zeros
            is_forgotten = torch.rand_like(tokens, dtype=torch.float32) < self.word_dropout
            tokens = tokens.masked_fill(is_forgotten, len(words) - 1)
        return words, tokens
