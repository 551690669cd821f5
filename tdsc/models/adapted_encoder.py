"""The network of `accurate` and `multilingual`: a published BERT or RoBERTa with adapters.

    W = W₀ + 2 B A        in each linear layer, with A and B of small rank (LoRA, Hu et al. 2022)

It reads a post as the compact encoder does. Only A, B and the head are trained, so a bundle holds
only those. For scoring they are added into the published weights, which are then rounded to int8.
"""

from typing import Any

import torch
from torch import Tensor, nn

from tdsc.config.models import AdaptedEncoderConfig
from tdsc.encoder_download import encoder_weights
from tdsc.errors import InputError
from tdsc.features.featuriser import Featuriser
from tdsc.models.mention_reader import MentionReader
from tdsc.models.published_weights import published_transformer, require_bert_or_roberta

ADAPTER_SCALE = 2

# The names under which a linear layer's tensors are saved.
_KEY_OF_A = "transformer.{}.lora_A.default.weight"
_KEY_OF_B = "transformer.{}.lora_B.default.weight"
_KEY_OF_INPUT_SIZES = "transformer.{}.input_sizes"


class AdaptedEncoder(MentionReader):
    """A frozen encoder, which `add_adapters` readies to train and `load_for_scoring` to score."""

    def __init__(self, config: AdaptedEncoderConfig, featuriser: Featuriser) -> None:
        assert featuriser.tokeniser
        architecture = featuriser.tokeniser.architecture
        require_bert_or_roberta(config.encoder, architecture)
        transformer = published_transformer(encoder_weights(config), architecture)
        super().__init__(transformer)
        self.rank = config.rank
        self.linear_names = [
            name for name, module in transformer.named_modules() if isinstance(module, nn.Linear)
        ]
        self.adapted_names = [
            name for name in self.linear_names if _layer_number(name) >= config.frozen_layers
        ]
        if not self.adapted_names:
            raise InputError(
                f"model.frozen_layers leaves no layer of {config.encoder} to train. Lower it."
            )
        # The adapters and input sizes that have gone into the layers, kept so as to be saved.
        self.merged_weights: dict[str, Tensor] = {}

    def add_adapters(self) -> None:
        """Give each linear layer that is not frozen a new adapter to train."""
        from peft import LoraConfig, inject_adapter_in_model

        alpha = ADAPTER_SCALE * self.rank
        adapters = LoraConfig(r=self.rank, lora_alpha=alpha, target_modules=self.adapted_names)
        inject_adapter_in_model(adapters, self.transformer)
        for name in self.adapted_names:
            layer: Any = self.transformer.get_submodule(name)
            # Mixed precision would otherwise cast each input to the adapter's type and back.
            layer.cast_input_dtype_enabled = False

    def weights_to_save(self) -> dict[str, Tensor]:
        """Return only the weights that the published encoder lacks: the head and the adapters.

        A quantised model also saves the range of each layer's inputs, by which it was rounded.
        """
        trained = {
            name: parameter.detach()
            for name, parameter in self.named_parameters()
            if parameter.requires_grad
        }
        return trained | self.merged_weights

    @torch.no_grad()
    def load_for_scoring(self, weights: dict[str, Tensor]) -> None:
        """Load the saved head, and merge the saved adapters into the published layers.

        If the ranges of the layers' inputs were saved too, the layers are then rounded to int8.

        Adapters are kept in 16 bits, which halves a bundle. Their products are then exact enough
        in 64 bits for every machine to round a weight the same way.
        """
        self.head.load_state_dict({name: weights[f"head.{name}"] for name in ("weight", "bias")})
        for name in self.adapted_names:
            a = weights[_KEY_OF_A.format(name)].half()
            b = weights[_KEY_OF_B.format(name)].half()
            self.merged_weights |= {_KEY_OF_A.format(name): a, _KEY_OF_B.format(name): b}
            change = ADAPTER_SCALE * (b.double() @ a.double()).float()
            layer: Any = self.transformer.get_submodule(name)
            layer.weight = nn.Parameter(layer.weight + change, requires_grad=False)
        if _KEY_OF_INPUT_SIZES.format(self.linear_names[0]) in weights:
            sizes = {name: weights[_KEY_OF_INPUT_SIZES.format(name)] for name in self.linear_names}
            self._quantise_for(sizes)

    def weights_to_train_from(self) -> dict[str, Tensor]:
        """Return the saved adapters and head, as training starts anew from the published layers."""
        return self.weights_to_save()

    def load_for_training(self, weights: dict[str, Tensor]) -> None:
        """Load the adapters and the head, and leave the published encoder as it is."""
        self.load_state_dict(weights, strict=False)

    def _quantise_for(self, sizes: dict[str, Tensor]) -> None:
        """Round the layers to int8, and keep their inputs' ranges so that loading rounds alike."""
        for name, size in sizes.items():
            self.merged_weights[_KEY_OF_INPUT_SIZES.format(name)] = size
        super()._quantise_for(sizes)


def _layer_number(module_name: str) -> int:
    """Return the number of the layer that a module is in, as 3 for "layers.3.widen"."""
    return int(module_name.split(".")[1])
