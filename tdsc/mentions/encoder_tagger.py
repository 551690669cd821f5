"""The multilingual entity recogniser: the English one's network, over a published encoder's states.

    word vector of a token = W₂ GELU(W₁ state)        the state is that of `TokenEncoder`

The encoder's layers and these two are rounded to int8, so no name depends on the batch.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from tdsc.features.token_table import token_table
from tdsc.mentions.recogniser_encoder import read_encoder, write_encoder
from tdsc.mentions.recogniser_network import STEPS_OF_A_WORD, WIDTH, Features
from tdsc.mentions.tagger import Tagger
from tdsc.mentions.token_encoder import TokenEncoder
from tdsc.models.quantised import load_weights, quantise
from tdsc.records import Entity, Span

INNER_SIZE = 256


def shrinking_layers(state_size: int) -> nn.Sequential:
    """Return untrained layers that take a token's state down to the width of a word vector."""
    return nn.Sequential(nn.Linear(state_size, INNER_SIZE), nn.GELU(), nn.Linear(INNER_SIZE, WIDTH))


class EncoderTagger:
    """tdsc's recogniser for several languages: called with texts, it returns each one's entities.

    `encoder` is rounded to int8 already. `weights` has three parts, whose names begin with:

    - `input_sizes.`: the ranges of the encoder's inputs, by which it was rounded;
    - `shrink.`: the weights of `shrinking_layers`, in int8;
    - `network.`: those of the network that scores spans.
    """

    def __init__(self, encoder: TokenEncoder, weights: dict[str, Tensor]) -> None:
        self.encoder = encoder
        self.weights = weights
        with torch.random.fork_rng(devices=[]):
            self.shrink = shrinking_layers(encoder.state_size)
        load_weights(self.shrink, _part(weights, "shrink."))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Load the recogniser that `save` wrote to this folder. Its encoder may be downloaded."""
        weights = safetensors.torch.load((folder / "weights.safetensors").read_bytes())
        encoder = TokenEncoder(*read_encoder(folder))
        quantise(encoder, _part(weights, "input_sizes."))
        return cls(encoder, weights)

    def save(self, folder: Path) -> None:
        """Write the trained weights, and the name of the encoder, to this folder."""
        (folder / "weights.safetensors").write_bytes(safetensors.torch.save(self.weights))
        write_encoder(folder, self.encoder.published, self.encoder.architecture)

    def __call__(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Return each text's entities, from left to right. Each line is read alone."""
        return self._tagger_for(texts)(texts)

    def types_at(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> list[str]:
        """Return the likeliest entity type of each span of each text, even if it is no name."""
        return self._tagger_for(texts).types_at(texts, spans)

    @torch.inference_mode()
    def _tagger_for(self, texts: Sequence[str]) -> Tagger:
        """Return a tagger for these very texts, which has a vector for each of their tokens."""
        table = token_table("\n".join(texts).split("\n"))
        codes = torch.empty(len(table.entries), WIDTH, dtype=torch.int8)
        for tokens, states in self.encoder.states(table):
            steps = self.shrink(states) * STEPS_OF_A_WORD
            codes[tokens] = steps.round().clamp(-127, 127).to(torch.int8)
        return _TaggerOfTokens([], codes, _part(self.weights, "network."))


class _TaggerOfTokens(Tagger):
    """A tagger whose `codes` have a row for each token of certain texts, not for each word."""

    def _token_outputs(self, features: Features) -> Tensor:
        return super()._token_outputs(features._replace(words=np.arange(len(self.codes))))


def _part(weights: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    """Return the weights whose names begin with the prefix, named without it."""
    return {
        name.removeprefix(prefix): weight
        for name, weight in weights.items()
        if name.startswith(prefix)
    }
