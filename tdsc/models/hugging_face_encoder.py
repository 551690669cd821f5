"""Any encoder of the Hugging Face library, as a part of a network."""

from typing import Any

import torch
from torch import Tensor, nn

from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser


class Encoder(nn.Module):
    """A Hugging Face encoder, built from the config that the featuriser's tokeniser keeps.

    It is built with random weights: training loads the published ones, and a bundle has its own.
    """

    def __init__(self, featuriser: Featuriser) -> None:
        from transformers import AutoConfig, AutoModel

        super().__init__()
        assert featuriser.tokeniser
        config = AutoConfig.for_model(**_without_remote_code(featuriser.tokeniser.architecture))
        self.transformer = AutoModel.from_config(
            config, dtype=torch.float32, trust_remote_code=False
        )
        self.size: int = config.hidden_size
        self.has_segments = getattr(config, "type_vocab_size", 0) > 1

    def start_from(self, published: dict[str, Tensor] | None) -> None:
        """Load the published weights from which training starts.

        If they have no pooler, this encoder's pooler keeps the random weights that it was built
        with, which follow the network's own seed.
        """
        self.transformer.load_state_dict(published, strict=False)

    def forward(self, batch: Batch) -> Any:
        """Encode the batch's pieces, and return the library's output with `last_hidden_state`."""
        ids, segments, is_piece = batch.pieces.unbind(dim=-1)
        segment_input = {"token_type_ids": segments} if self.has_segments else {}
        return self.transformer(input_ids=ids, attention_mask=is_piece, **segment_input)

    def token_vectors(self, batch: Batch) -> Tensor:
        """Encode the batch, and return the mean state of each token's pieces, [B, T, H]."""
        first, past = batch.pieces_of_tokens[..., None].unbind(dim=2)
        positions = torch.arange(batch.pieces.shape[1], device=first.device)
        in_token = (first <= positions) & (positions < past)  # [B, T, P]
        shares = in_token / in_token.sum(dim=2, keepdim=True).clamp(min=1)
        return shares @ self(batch).last_hidden_state


def _without_remote_code(architecture: dict[str, Any]) -> dict[str, Any]:
    """Return an encoder's config without the keys that could make it run code from the Hub.

    Those keys can name classes and attention kernels, which the library would fetch.
    """
    return {
        key: _without_remote_code(value) if isinstance(value, dict) else value
        for key, value in architecture.items()
        if key != "auto_map" and "_implementation" not in key
    }
