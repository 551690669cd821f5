"""Runs the lowest layers of a published encoder, to give each of tdsc's tokens a state in context.

    state of a token = [state of its first word piece, mean state of its word pieces]

Each token is cut into pieces alone, so no piece lies across two tokens, and the encoder reads
#ForaBell as "# Fora Bell".
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from math import ceil
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from tdsc.encoder_download import TOKENIZER, WEIGHTS, PublishedEncoder, encoder_file
from tdsc.features.batches import Batch
from tdsc.features.token_table import TokenTable, lengths_of
from tdsc.features.tokens import HANDLE_WORD, LONGEST_WORD
from tdsc.models.published_weights import published_transformer

MOST_PIECES_IN_A_TOKEN = 6
LONGEST_ACRONYM = 4
TOKENS_AT_ONCE = 600  # so that the states stay in a core's cache

_SPELLINGS_OF_PLACEHOLDERS = {"<link>": "http", HANDLE_WORD: "@user"}
_BARE_SPACE = "▁"  # the piece that SentencePiece puts before most punctuation


class TokenEncoder(nn.Module):
    """A frozen BERT or RoBERTa that reads tokenised lines, each line alone.

    `architecture` is its Hugging Face config. Only as many layers as that names are loaded.
    """

    def __init__(self, published: PublishedEncoder, architecture: dict[str, Any]) -> None:
        super().__init__()
        self.published = published
        self.architecture = architecture
        self.state_size = 2 * architecture["hidden_size"]
        self.transformer = published_transformer(encoder_file(published, WEIGHTS), architecture)
        self.tokenizer = Tokenizer.from_file(str(encoder_file(published, TOKENIZER)))
        self.opening, self.closing = self.tokenizer.encode("").ids
        # RoBERTa spends two positions on padding, and two more open and close a window.
        self.window_size = (architecture["max_position_embeddings"] - 4) // MOST_PIECES_IN_A_TOKEN

    @torch.no_grad()
    def states(self, table: TokenTable) -> Iterator[tuple[np.ndarray, Tensor]]:
        """Yield the numbers of some of the table's tokens and their states, until each has had one.

        Windows of about the same length are read together, which is faster.
        """
        pieces_of_entries = self._cut(table)
        pieces = [pieces_of_entries[entry] for entry in table.entries]
        piece_counts = lengths_of(pieces)
        windows = sorted(self._windows(table), key=lambda window: piece_counts[window].sum())
        for group in _groups(windows):
            tokens = np.concatenate(group)
            piece_states = self._read([[pieces[token] for token in window] for window in group])
            yield tokens, _pooled(piece_states, torch.from_numpy(piece_counts[tokens]))

    def _cut(self, table: TokenTable) -> list[list[int]]:
        """Return the ids of the word pieces, at least one, of each of the table's entries."""
        written = list(map(_as_the_encoder_reads_it, table.words, table.spellings))
        pieces = {}
        for spelling in set(written):
            encoded = self.tokenizer.encode(spelling, add_special_tokens=False)
            ids = [
                number
                for number, piece in zip(encoded.ids, encoded.tokens, strict=True)
                if piece != _BARE_SPACE
            ]
            pieces[spelling] = ids[:MOST_PIECES_IN_A_TOKEN] or [self.closing]
        return [pieces[spelling] for spelling in written]

    def _windows(self, table: TokenTable) -> Iterator[np.ndarray]:
        """Yield the tokens' numbers in each line, or in equal parts of a line that is too long."""
        for first, past in pairwise(table.bounds):
            if first < past:
                parts = ceil((past - first) / self.window_size)
                yield from np.array_split(np.arange(first, past), parts)

    def _read(self, windows: list[list[list[int]]]) -> Tensor:
        """Return the states of the pieces of each token of each window, end to end."""
        rows = [torch.tensor([self.opening, *chain(*window), self.closing]) for window in windows]
        ids = pad_sequence(rows, batch_first=True)
        lengths = torch.tensor([[len(row)] for row in rows])
        positions = torch.arange(ids.shape[1])
        is_piece = positions < lengths
        is_of_a_token = (positions > 0) & (positions < lengths - 1)
        unused = torch.empty(0)
        pieces = torch.stack([ids, torch.zeros_like(ids), is_piece], dim=-1)
        batch = Batch(unused, unused, unused, unused, pieces=pieces)
        return self.transformer(batch, is_of_a_token[is_piece].nonzero()[:, 0])


def _as_the_encoder_reads_it(word: str, spelling: str) -> str:
    """Return a token as it is given to the tokenizer, from its normalised and its written form.

    A long word in capitals goes into lower case, since the tokenizer would cut it into scraps.
    """
    is_shouted = spelling.isupper() and len(spelling) > LONGEST_ACRONYM
    as_written = word == "<number>" or (spelling.isalpha() and not is_shouted)
    written = spelling if as_written else _SPELLINGS_OF_PLACEHOLDERS.get(word, word)
    return written[:LONGEST_WORD].encode(errors="replace").decode()


def _groups(windows: list[np.ndarray]) -> Iterator[list[np.ndarray]]:
    """Yield runs of windows that together have about `TOKENS_AT_ONCE` tokens."""
    group: list[np.ndarray] = []
    for window in windows:
        group.append(window)
        if sum(map(len, group)) >= TOKENS_AT_ONCE:
            yield group
            group = []
    if group:
        yield group


def _pooled(piece_states: Tensor, piece_counts: Tensor) -> Tensor:
    """Return each token's first and mean piece state, side by side, given its number of pieces."""
    firsts = piece_counts.cumsum(dim=0) - piece_counts
    means = torch.segment_reduce(piece_states, "mean", lengths=piece_counts)
    return torch.cat([piece_states[firsts], means], dim=1)
