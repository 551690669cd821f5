"""The accurate model: a published BERT or RoBERTa with low-rank adapters (LoRA, Hu et al. 2022).

    W = W₀ + 2 B A        in each linear layer, where A and B have a small rank

It reads a post as the compact encoder does. Only A, B and the head are trained, so a bundle holds
only those. For scoring they are added into the published weights, which are then rounded to int8.
"""

from collections.abc import Iterable
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from tdsc.config.training import AdaptedEncoderConfig
from tdsc.encoders import encoder_weights
from tdsc.errors import InputError
from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.models.compact_encoder import MentionReader, Transformer
from tdsc.models.published import require_bert_or_roberta, transformer_weights
from tdsc.models.quantised import input_sizes, quantise

ADAPTER_SCALE = 2
_A, _B = "transformer.{}.lora_A.default.weight", "transformer.{}.lora_B.default.weight"
_INPUT_SIZES = "transformer.{}.input_sizes"


class AdaptedEncoder(MentionReader):
    """Built as the published encoder. `add_adapters` readies it to train, and `merge` to score."""

    def __init__(self, config: AdaptedEncoderConfig, featuriser: Featuriser) -> None:
        assert featuriser.tokeniser
        architecture = featuriser.tokeniser.architecture
        require_bert_or_roberta(config.encoder, architecture)
        saved = safetensors.torch.load_file(encoder_weights(config))
        published = transformer_weights(saved, architecture)
        pieces = nn.Embedding.from_pretrained(published["pieces.weight"])
        transformer = Transformer(architecture, pieces, architecture["intermediate_size"])
        transformer.load_state_dict(published, assign=True)
        super().__init__(transformer.requires_grad_(False))
        self.rank = config.rank
        self.linears = [name for name, x in transformer.named_modules() if isinstance(x, nn.Linear)]
        self.adapted = [x for x in self.linears if int(x.split(".")[1]) >= config.frozen_layers]
        if not self.adapted:
            raise InputError(
                f"model.frozen_layers leaves no layer of {config.encoder} to train. Lower it."
            )
        self.merged: dict[str, Tensor] = {}

    def add_adapters(self) -> None:
        from peft import LoraConfig, inject_adapter_in_model

        alpha = ADAPTER_SCALE * self.rank
        adapters = LoraConfig(r=self.rank, lora_alpha=alpha, target_modules=self.adapted)
        inject_adapter_in_model(adapters, self.transformer)
        for name in self.adapted:  # or mixed precision would cast each input there and back
            layer: Any = self.transformer.get_submodule(name)
            layer.cast_input_dtype_enabled = False

    def own_weights(self) -> dict[str, Tensor]:
        """Return all that the published encoder lacks."""
        trained = {name: x.detach() for name, x in self.named_parameters() if x.requires_grad}
        return trained | self.merged

    @torch.no_grad()
    def merge(self, weights: dict[str, Tensor]) -> None:
        """Add the adapters into the layers, and round those if `weights` has their input sizes.

        Adapters are kept in 16 bits, which halves a bundle. Their products are then exact enough
        in 64 bits for every machine to round a weight the same way.
        """
        self.head.load_state_dict({name: weights[f"head.{name}"] for name in ("weight", "bias")})
        for name in self.adapted:
            a, b = weights[_A.format(name)].half(), weights[_B.format(name)].half()
            self.merged |= {_A.format(name): a, _B.format(name): b}
            layer: Any = self.transformer.get_submodule(name)
            layer.weight = nn.Parameter(
                layer.weight + ADAPTER_SCALE * (b.double() @ a.double()).float(),
                requires_grad=False,
            )
        if _INPUT_SIZES.format(self.linears[0]) in weights:
            self._round({name: weights[_INPUT_SIZES.format(name)] for name in self.linears})

    def quantise(self, sample: Iterable[Batch]) -> None:
        self._round(input_sizes(self.transformer, lambda: list(map(self, sample))))

    def _round(self, sizes: dict[str, Tensor]) -> None:
        self.merged |= {_INPUT_SIZES.format(name): size for name, size in sizes.items()}
        quantise(self.transformer, sizes)
