"""AEN and AEN-BERT, which encode the text and the target by attention alone.

Song, Wang, Jiang, Liu and Rao (2019), "Attentional Encoder Network for Targeted Sentiment
Classification".

    MHA(k, q)_j = W [‖_z Σ_i softmax_i(tanh(w · [W_k k_i; W_q q_j])) W_k k_i]
    PCT(h)      = W_2 ELU(W_1 h + b_1) + b_2
    h_c = PCT(MHA(text, text))        h_t = PCT(MHA(text, target))
    P   = softmax(W [mean(h_c); mean(h_t); mean(MHA(h_c, h_t))] + b)

Labels are smoothed toward the uniform distribution. An encoder reads [CLS] text [SEP] and
[CLS] target [SEP] apart.
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import AENConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.hugging_face_encoder import Encoder
from tdsc.models.member import Member
from tdsc.models.papers.layers import masked_softmax, target_words
from tdsc.records import LABELS

SMOOTHING = 0.2
"""ε, the share of each label that is spread evenly over all classes."""


class AEN(Member):
    """The attentional encoder network, over word vectors or over an encoder's states."""

    def __init__(self, config: AENConfig, featuriser: Featuriser) -> None:
        super().__init__()
        self.encoder = Encoder(featuriser) if config.encoder else None
        width = self.encoder.size if self.encoder else featuriser.vocabulary.vector_size
        size = config.hidden_size
        self.dropout = nn.Dropout(config.dropout)
        self.intra = MHA(width, config)
        self.inter = MHA(width, config)
        self.text_pct, self.target_pct = (
            nn.Sequential(nn.Linear(size, size), nn.ELU(), nn.Linear(size, size)) for _ in range(2)
        )
        self.specific = MHA(size, config)
        self.head = nn.Linear(3 * size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        if self.encoder:
            apart = text_and_target_apart(batch)
            text, target = (
                self.dropout(self.encoder(batch._replace(pieces=pieces)).last_hidden_state)
                for pieces in apart
            )
            in_text, in_target = (pieces[..., 2].bool() for pieces in apart)
        else:
            rows = batch.mentions[:, 0]
            text = self.dropout(batch.vectors)[batch.tokens[rows]]
            in_text = batch.is_token[rows]
            target, in_target = target_words(batch)
            target = self.dropout(target)
        target = self.dropout(self.target_pct(self.inter(text, in_text, target)))
        text = self.dropout(self.text_pct(self.intra(text, in_text, text)))
        specific = self.specific(text, in_text, target)
        parts = (text, in_text), (target, in_target), (specific, in_target)
        return self.head(torch.cat([masked_mean(*part) for part in parts], dim=-1))

    def logits_and_penalty(self, batch: Batch, shares: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits, and the term of the loss that smooths the labels.

        Added to the cross-entropy, it gives the loss on smoothed labels, divided by 1 - ε, where ε
        is the amount of smoothing. It does not depend on the labels, `shares`.
        """
        logits = self(batch)
        mean_log_probability = logits.float().log_softmax(dim=-1).mean()
        return logits, -SMOOTHING / (1 - SMOOTHING) * mean_log_probability


class MHA(nn.Module):
    """The paper's multi-head attention, which is additive and uses its keys as values."""

    def __init__(self, width: int, config: AENConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.heads = config.heads
        self.key = nn.Linear(width, size)
        self.query = nn.Linear(width, size)
        self.key_score = nn.Linear(size // config.heads, 1, bias=False)
        self.query_score = nn.Linear(size // config.heads, 1, bias=False)
        self.output = nn.Linear(size, size)

    def forward(self, keys: Tensor, is_key: Tensor, queries: Tensor) -> Tensor:
        """Return what each query gathers from the keys that are no padding, [M, S, d]."""
        keys = self.key(keys).unflatten(-1, (self.heads, -1)).transpose(1, 2)  # [M, Z, T, d/Z]
        queries = self.query(queries).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        scores = (self.query_score(queries) + self.key_score(keys).mT).tanh()
        gathered = masked_softmax(scores, is_key[:, None, None]) @ keys
        return self.output(gathered.transpose(1, 2).flatten(2))


def text_and_target_apart(batch: Batch) -> list[Tensor]:
    """Split the pieces [CLS] text [SEP] target [SEP] into [CLS] text [SEP] and [CLS] target [SEP].

    Each is laid out as `batch.pieces` is, [B, P, 3].
    """
    rows, first, past = batch.mentions.T[..., None]
    text_end = batch.pieces_of_tokens[..., 1].amax(dim=1, keepdim=True)
    target_start = batch.pieces_of_tokens[rows, first.clamp(max=batch.tokens.shape[1] - 1), 0]
    target_end = batch.pieces_of_tokens[rows, (past - 1).clamp(min=0), 1]
    return [
        _as_a_sentence(batch.pieces, torch.ones_like(target_start), text_end),
        _as_a_sentence(batch.pieces, target_start, target_end),
    ]


def _as_a_sentence(pieces: Tensor, start: Tensor, end: Tensor) -> Tensor:
    """Return each row's pieces from `start` up to `end`, [B, 1], between its [CLS] and [SEP]."""
    ids = pieces[..., 0]
    positions = torch.arange(ids.shape[1], device=ids.device)
    separator = pieces[..., 2].sum(dim=1, keepdim=True) - 1
    count = (end - start).clamp(min=0)
    sources = (start + positions - 1).where(positions <= count, separator)
    sources = sources.where(positions > 0, 0)
    is_piece = positions <= count + 1
    segments = torch.zeros_like(sources)
    sentence = torch.stack([ids.gather(1, sources), segments, is_piece.long()], dim=-1)
    return sentence[:, is_piece.any(dim=0)]
