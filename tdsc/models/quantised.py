"""Layers whose weights are small integers.

Each piece's input is scaled by its own largest value and the products are whole numbers, so no
score depends on its batch. Input channels are first evened out (SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Callable, Mapping
from typing import Any, Self

import torch
from torch import Tensor, nn

HAS_VNNI = torch.cpu._is_vnni_supported()
"""Whether this processor has the instructions that make int8 products fast."""
FEWEST_ROWS_FOR_CUDA = 17
"""The integer kernel for CUDA refuses a matrix with fewer rows."""
LARGEST_INPUT = 127
LARGEST_WEIGHT = 63
"""AVX2's integer kernels add two products of a byte and a weight in 16 bits, which ±63 fits."""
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
    """A linear layer for scoring, which multiplies 8-bit inputs by 8-bit weights."""

    codes: Tensor  # [outputs, inputs], the weights as whole numbers
    scales: Tensor  # [outputs], the size of one step in each row of `codes`
    smoothing: Tensor  # [inputs], the factor that evens out each input channel
    bias: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("codes", torch.zeros(outputs, inputs, dtype=torch.int8))
        self.register_buffer("scales", torch.ones(outputs))
        self.register_buffer("smoothing", torch.ones(inputs))
        self.register_buffer("bias", torch.zeros(outputs))

    @classmethod
    def of(cls, linear: nn.Linear, input_sizes: Tensor) -> Self:
        """Round a linear layer, given the largest absolute value of each of its input channels."""
        layer = cls(linear.in_features, linear.out_features)
        weight = linear.weight.detach()
        weight_sizes = weight.abs().amax(dim=0)
        layer.smoothing = (weight_sizes.clamp(min=1e-3) / input_sizes.clamp(min=0.1)).sqrt()
        codes, scales = _int8_rows(weight / layer.smoothing, LARGEST_WEIGHT)
        layer.codes = codes.to(torch.int8)
        layer.scales = scales[:, 0]
        layer.bias = linear.bias.detach()
        return layer

    @property
    def weight(self) -> Tensor:
        """The weights in floats, as the linear layer that this stands for has them."""
        return self.codes * self.scales[:, None] * self.smoothing

    def forward(self, inputs: Tensor) -> Tensor:
        """Round each row of inputs by its own scale, and return the layer's output in floats."""
        codes, scales = _int8_rows(inputs * self.smoothing, LARGEST_INPUT)
        products = _integer_products(codes, self.codes)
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


def _integer_products(codes: Tensor, weight_codes: Tensor) -> Tensor:
    """Multiply rounded inputs by rounded weights, and return the exact sums as floats.

    Without VNNI, torch's integer kernel is far slower than floats, which hold the sums exactly too.
    """
    use_integer_kernel = HAS_VNNI if codes.is_cpu else len(codes) >= FEWEST_ROWS_FOR_CUDA
    if use_integer_kernel:
        return torch._int_mm(codes.to(torch.int8), weight_codes.T).float()
    return codes @ weight_codes.float().T


def _int8_rows(values: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Round `values` in place to whole numbers within ±`limit`. Return them and the row scales."""
    largest = torch.maximum(values.amax(dim=1, keepdim=True), -values.amin(dim=1, keepdim=True))
    scales = largest.clamp(min=1e-9) / limit
    return values.mul_(1 / scales).round_(), scales
