"""A Hugging Face encoder over [CLS] text [SEP] target [SEP], and the sentence-pair baseline.

BERT-SPC (Song et al. 2019):  softmax(W pooled + b)
"""

from typing import Any

import torch
from torch import Tensor, nn

from tdsc.config.training import PairConfig
from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.features.pieces import encoder_error
from tdsc.records import LABELS


class Encoder(nn.Module):
    """Built with random weights: training loads the published ones, and a bundle has its own."""

    def __init__(self, featuriser: Featuriser) -> None:
        from transformers import AutoConfig, AutoModel

        super().__init__()
        assert featuriser.tokeniser
        config = AutoConfig.for_model(**_without_code(featuriser.tokeniser.architecture))
        self.transformer = AutoModel.from_config(
            config, dtype=torch.float32, trust_remote_code=False
        )
        self.size: int = config.hidden_size
        self.has_segments = getattr(config, "type_vocab_size", 0) > 1

    def start_from(self, published: dict[str, Tensor] | None) -> None:
        """Where a pooler was not published, this one keeps the random start of its own seed."""
        self.transformer.load_state_dict(published, strict=False)

    def forward(self, batch: Batch) -> Any:
        ids, segments, is_piece = batch.pieces.unbind(dim=-1)
        more = {"token_type_ids": segments} if self.has_segments else {}
        return self.transformer(input_ids=ids, attention_mask=is_piece, **more)

    def token_vectors(self, batch: Batch) -> Tensor:
        """The mean of each token's pieces, [B, T, H]."""
        first, past = batch.pieces_of_tokens[..., None].unbind(dim=2)
        positions = torch.arange(batch.pieces.shape[1], device=first.device)
        own = (first <= positions) & (positions < past)  # [B, T, P]
        return own / own.sum(dim=2, keepdim=True).clamp(min=1) @ self(batch).last_hidden_state


class SentencePair(nn.Module):
    def __init__(self, config: PairConfig, featuriser: Featuriser) -> None:
        super().__init__()
        self.encoder = Encoder(featuriser)
        self.dropout = nn.Dropout(config.output_dropout)
        self.head = nn.Linear(self.encoder.size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Logits for each mention, [M, 3]. An encoder with no pooler gives its first state."""
        encoded = self.encoder(batch)
        pooled = encoded.get("pooler_output", encoded.last_hidden_state[:, 0])
        return self.head(self.dropout(pooled))


def _without_code(architecture: dict[str, Any]) -> dict[str, Any]:
    """These keys can name classes and attention kernels, which would be fetched from the Hub."""
    return {
        key: _without_code(value) if isinstance(value, dict) else value
        for key, value in architecture.items()
        if key != "auto_map" and "_implementation" not in key
    }


def published_weights(encoder: str) -> dict[str, Tensor]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = transformers.AutoModel.from_pretrained(
            encoder, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
    except (OSError, ValueError) as error:
        raise encoder_error(encoder, error) from error
    missing = set(report["missing_keys"])
    if lacking := sorted(name for name in missing if not name.startswith("pooler.")):
        raise encoder_error(encoder, ValueError(f"its weights lack {lacking[0]}"))
    return {name: tensor for name, tensor in model.state_dict().items() if name not in missing}
