"""Layers whose weights are small integers.

Each piece's input is scaled by its own largest value and the products are whole numbers, so no
score depends on its batch. Input channels are first evened out (SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Callable, Mapping
from typing import Any, Self

import torch
from torch import Tensor, nn

from tdsc.models.integer_matrix import LARGEST_WEIGHT, IntegerMatrix

LARGEST_INPUT = 127
INT4_STEP = 0.335
"""In standard deviations: the step with the least error for normal values (Max 1960)."""


class Int4Embedding(nn.Module):
    """A table of vectors in 4 bits, two values to a byte. It is never trained."""

    codes: Tensor
    scales: Tensor

    def __init__(self, count: int, size: int) -> None:
        super().__init__()
        self.register_buffer("codes", torch.zeros(count, size // 2, dtype=torch.uint8))
        self.register_buffer("scales", torch.zeros(count, 1))

    @classmethod
    def of(cls, vectors: Tensor) -> Self:
        """Round each vector to 16 even steps around zero, which are scaled to its own spread."""
        table = cls(*vectors.shape)
        spreads = vectors.square().mean(dim=1, keepdim=True).sqrt().clamp(min=1e-9)
        table.scales = INT4_STEP * spreads
        steps = (vectors / table.scales + 7.5).round().clamp(0, 15).byte()
        low, high = steps.chunk(2, dim=1)
        table.codes = low | high << 4
        return table

    def forward(self, ids: Tensor) -> Tensor:
        """Return the vector of each id, in floats."""
        codes = self.codes[ids]
        steps = torch.cat([codes & 15, codes >> 4], dim=1)
        return (steps - 7.5) * self.scales[ids]


class Int8Linear(nn.Module):
    """A linear layer for scoring, which multiplies 8-bit inputs by 8-bit weights.

    Its `matrix` is no tensor, so two hooks save and load it under the name `codes`.
    """

    scales: Tensor  # [outputs], the size of one step in each row of `codes`
    smoothing: Tensor  # [inputs], the factor that evens out each input channel
    bias: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.matrix = IntegerMatrix(torch.zeros(1, dtype=torch.int8).expand(outputs, inputs))
        self.register_buffer("scales", torch.ones(outputs))
        self.register_buffer("smoothing", torch.ones(inputs))
        self.register_buffer("bias", torch.zeros(outputs))
        self.register_state_dict_post_hook(_save_codes)
        self.register_load_state_dict_pre_hook(_load_codes)

    @classmethod
    def of(cls, linear: nn.Linear, input_sizes: Tensor) -> Self:
        """Round a linear layer, given the largest absolute value of each of its input channels."""
        layer = cls(linear.in_features, linear.out_features)
        weight = linear.weight.detach()
        weight_sizes = weight.abs().amax(dim=0)
        layer.smoothing = (weight_sizes.clamp(min=1e-3) / input_sizes.clamp(min=0.1)).sqrt()
        codes, scales = _scale_rows(weight / layer.smoothing, LARGEST_WEIGHT)
        layer.matrix = IntegerMatrix(codes.round_().to(torch.int8))
        layer.scales = scales[:, 0]
        layer.bias = linear.bias.detach()
        return layer

    @property
    def codes(self) -> Tensor:
        """The weights as whole numbers, [outputs, inputs]."""
        return self.matrix.codes().to(self.scales.device)

    @property
    def weight(self) -> Tensor:
        """The weights in floats, as the linear layer that this stands for has them."""
        return self.codes * self.scales[:, None] * self.smoothing

    def forward(self, inputs: Tensor) -> Tensor:
        """Round each row of inputs by its own scale, and return the layer's output in floats."""
        rows, scales = _scale_rows(inputs * self.smoothing, LARGEST_INPUT)
        products = self.matrix.multiply(rows)
        return torch.addcmul(self.bias, products.mul_(scales), self.scales, out=products)


@torch.no_grad()
def input_sizes(network: nn.Module, run_sample: Callable[[], object]) -> dict[str, Tensor]:
    """Measure the largest absolute value of each input channel, by the name of its linear layer.

    `run_sample` must run the network on sample data. The result calibrates rounding to int8.
    """
    linears = _linear_layers(network)
    sizes = {linear: torch.zeros(linear.in_features) for linear in linears.values()}

    def record_largest(linear: Any, inputs: tuple[Tensor]) -> None:
        sizes[linear].clamp_(min=inputs[0].abs().amax(dim=0))

    hooks = [linear.register_forward_pre_hook(record_largest) for linear in linears.values()]
    run_sample()
    for hook in hooks:
        hook.remove()
    return {name: sizes[linear] for name, linear in linears.items()}


@torch.no_grad()
def quantise(network: nn.Module, sizes: Mapping[str, Tensor]) -> None:
    """Replace each linear layer of the network by one that is rounded to int8.

    `sizes` has, by layer name, the largest absolute value of each input channel.
    """
    for name, layer in _linear_layers(network).items():
        network.set_submodule(name, Int8Linear.of(layer, sizes[name]))


def load_weights(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Load saved weights. Each linear layer that was saved in int8 becomes an `Int8Linear`."""
    for name, layer in _linear_layers(network).items():
        if f"{name}.codes" in weights:
            network.set_submodule(name, Int8Linear(layer.in_features, layer.out_features))
    network.load_state_dict(weights)


def dequantised_weights(network: nn.Module) -> dict[str, Tensor]:
    """Return the network's weights, with each `Int8Linear` as the float layer it stands for."""
    weights = network.state_dict()
    for name, layer in network.named_modules():
        if isinstance(layer, Int8Linear):
            del weights[f"{name}.codes"], weights[f"{name}.scales"], weights[f"{name}.smoothing"]
            weights[f"{name}.weight"] = layer.weight
    return weights


def _linear_layers(network: nn.Module) -> dict[str, nn.Linear]:
    """Return the network's float linear layers, by name."""
    return {name: layer for name, layer in network.named_modules() if isinstance(layer, nn.Linear)}


def _save_codes(layer: Int8Linear, state: dict[str, Tensor], prefix: str, _: object) -> None:
    """Add a layer's whole-number weights to a state dict."""
    state[f"{prefix}codes"] = layer.codes.contiguous()


def _load_codes(layer: Int8Linear, state: dict[str, Tensor], prefix: str, *_: object) -> None:
    """Take a layer's whole-number weights out of a state dict. Fail unless they fit the layer."""
    codes = state.pop(f"{prefix}codes", None)
    if codes is None or codes.shape != layer.matrix.shape:
        raise RuntimeError(f"{prefix}codes must have the shape {tuple(layer.matrix.shape)}.")
    layer.matrix = IntegerMatrix(codes.to(torch.int8, copy=True))


def _scale_rows(values: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Scale each row in place so that it reaches ±`limit`. Return the rows and each one's step."""
    largest = torch.maximum(values.amax(dim=1, keepdim=True), -values.amin(dim=1, keepdim=True))
    scales = largest.clamp(min=1e-9) / limit
    return values.mul_(1 / scales), scales
