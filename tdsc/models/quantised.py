"""Layers whose weights are small integers.

Each piece's input is scaled by its own largest value and the products are whole numbers, so no
score depends on its batch. Input channels are first evened out (SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Callable, Mapping
from typing import Any, Self

import torch
from torch import Tensor, nn

HAS_VNNI = torch.cpu._is_vnni_supported()
FEWEST_ROWS_FOR_CUDA = 17
LARGEST_INPUT, LARGEST_WEIGHT = 127, 63
"""AVX2's integer kernels add two products of a byte and a weight in 16 bits, which ±63 fits."""
INT4_STEP = 0.335
"""In standard deviations: the step with the least error for normal values (Max 1960)."""


class Int4Embedding(nn.Module):
    """Two values to a byte. It is never trained."""

    codes: Tensor
    scales: Tensor

    def __init__(self, count: int, size: int) -> None:
        super().__init__()
        self.register_buffer("codes", torch.zeros(count, size // 2, dtype=torch.uint8))
        self.register_buffer("scales", torch.zeros(count, 1))

    @classmethod
    def of(cls, vectors: Tensor) -> Self:
        made = cls(*vectors.shape)
        made.scales = INT4_STEP * vectors.square().mean(dim=1, keepdim=True).sqrt().clamp(min=1e-9)
        low, high = (vectors / made.scales + 7.5).round().clamp(0, 15).byte().chunk(2, dim=1)
        made.codes = low | high << 4
        return made

    def forward(self, ids: Tensor) -> Tensor:
        codes = self.codes[ids]
        return (torch.cat([codes & 15, codes >> 4], dim=1) - 7.5) * self.scales[ids]


class Int8Linear(nn.Module):
    codes: Tensor
    scales: Tensor
    smoothing: Tensor
    bias: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("codes", torch.zeros(outputs, inputs, dtype=torch.int8))
        self.register_buffer("scales", torch.ones(outputs))
        self.register_buffer("smoothing", torch.ones(inputs))
        self.register_buffer("bias", torch.zeros(outputs))

    @classmethod
    def of(cls, linear: nn.Linear, input_sizes: Tensor) -> Self:
        """`input_sizes` has the largest size that each input channel takes."""
        made, weight = cls(linear.in_features, linear.out_features), linear.weight.detach()
        weight_sizes = weight.abs().amax(dim=0)
        made.smoothing = (weight_sizes.clamp(min=1e-3) / input_sizes.clamp(min=0.1)).sqrt()
        codes, scales = _int8_rows(weight / made.smoothing, LARGEST_WEIGHT)
        made.codes, made.scales = codes.to(torch.int8), scales[:, 0]
        made.bias = linear.bias.detach()
        return made

    @property
    def weight(self) -> Tensor:
        return self.codes * self.scales[:, None] * self.smoothing

    def forward(self, inputs: Tensor) -> Tensor:
        codes, scales = _int8_rows(inputs * self.smoothing, LARGEST_INPUT)
        products = _products(codes, self.codes)
        return torch.addcmul(self.bias, products.mul_(scales), self.scales, out=products)


@torch.no_grad()
def input_sizes(network: nn.Module, run_sample: Callable[[], object]) -> dict[str, Tensor]:
    """Return, by linear layer, the largest size that each input channel takes in `run_sample`."""
    linears = {name: x for name, x in network.named_modules() if isinstance(x, nn.Linear)}
    sizes = {linear: torch.zeros(linear.in_features) for linear in linears.values()}

    def measure(linear: Any, inputs: tuple[Tensor]) -> None:
        sizes[linear].clamp_(min=inputs[0].abs().amax(dim=0))

    hooks = [linear.register_forward_pre_hook(measure) for linear in linears.values()]
    run_sample()
    for hook in hooks:
        hook.remove()
    return {name: sizes[linear] for name, linear in linears.items()}


@torch.no_grad()
def quantise(network: nn.Module, sizes: Mapping[str, Tensor]) -> None:
    """Make an `Int8Linear` of each linear layer, given its `input_sizes`."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, Int8Linear.of(layer, sizes[name]))


def load_weights(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Each linear layer that was saved in int8 becomes an `Int8Linear`."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear) and f"{name}.codes" in weights:
            network.set_submodule(name, Int8Linear(layer.in_features, layer.out_features))
    network.load_state_dict(weights)


def dequantised_weights(network: nn.Module) -> dict[str, Tensor]:
    """The network's weights, with each `Int8Linear` as the linear layer that it stands for."""
    weights = network.state_dict()
    for name, layer in network.named_modules():
        if isinstance(layer, Int8Linear):
            del weights[f"{name}.codes"], weights[f"{name}.scales"], weights[f"{name}.smoothing"]
            weights[f"{name}.weight"] = layer.weight
    return weights


def _products(codes: Tensor, weight_codes: Tensor) -> Tensor:
    """Floats hold these sums exactly too. Without VNNI, torch's integer kernel is far slower."""
    if HAS_VNNI if codes.is_cpu else len(codes) >= FEWEST_ROWS_FOR_CUDA:
        return torch._int_mm(codes.to(torch.int8), weight_codes.T).float()
    return codes @ weight_codes.float().T


def _int8_rows(values: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Whole numbers within ±`limit`, and a scale for each row. It overwrites `values`."""
    largest = torch.maximum(values.amax(dim=1, keepdim=True), -values.amin(dim=1, keepdim=True))
    scales = largest.clamp(min=1e-9) / limit
    return values.mul_(1 / scales).round_(), scales
