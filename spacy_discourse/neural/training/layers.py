"""Layers that replace an encoder's own to train faster on a CPU."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

Layer = TypeVar("Layer", bound=nn.Module)


def replace_layers(network: nn.Module, kind: type[Layer], replacement: Callable[[Layer], nn.Module]) -> None:
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, kind):
                setattr(module, name, replacement(child))


_POOL = 1 << 21


@cache
def _masks(share: float) -> Tensor:
    return (torch.rand(_POOL, generator=torch.Generator().manual_seed(0)) >= share) / (1 - share)


class PooledDropout(nn.Dropout):
    """Each call takes its mask from a random place in one long mask: drawing is a tenth of the time."""

    def forward(self, input: Tensor) -> Tensor:
        size = input.numel()
        if not (self.training and self.p and input.is_cpu and size < _POOL // 2):
            return super().forward(input)
        start = int(torch.randint(_POOL - size, ()))
        return input * _masks(self.p)[start : start + size].view(input.shape).to(input.dtype)


def pool_dropout(network: nn.Module) -> None:
    # An encoder's own subclass may do more than drop.
    replace_layers(network, nn.Dropout, lambda old: PooledDropout(old.p) if type(old) is nn.Dropout else old)


RANK = 32
GAIN = 2.0
_LEVELS = 127


def _quantized(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = (
        torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-20) / _LEVELS
    )
    return (rows * (1 / scales)).round_().to(torch.int8), scales


def _product(rows: Tensor, levels: Tensor, scales: Tensor) -> Tensor:
    """`rows` times the transpose of a quantized matrix."""
    own_levels, own_scales = _quantized(rows)
    return torch.mul(torch._int_mm(own_levels, levels.T), own_scales).mul_(scales.T)


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: "AdaptedLinear") -> Tensor:
        context.layer = layer
        return _product(rows, *layer.forward_matrix).add_(layer.bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _product(gradients[0].contiguous(), *context.layer.backward_matrix), None


class AdaptedLinear(nn.Module):
    """A layer that stays frozen as int8, and a low-rank change to it that is learned.

    Both passes multiply 8-bit integers, and no gradient of a full matrix is needed (Hu et al. 2021 for the
    change; Wortsman et al. 2023 for scaling each row by itself).
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        # Plain attributes, so that a checkpoint holds only what is learned.
        self.weight = layer.weight.detach()
        self.bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias.detach()
        self.forward_matrix = _quantized(self.weight)
        self.backward_matrix = _quantized(self.weight.T.contiguous())
        self.down = nn.Parameter(torch.randn(layer.in_features, RANK) / (3 * layer.in_features) ** 0.5)
        self.up = nn.Parameter(torch.zeros(RANK, layer.out_features))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        frozen = _FrozenProduct.apply(rows, self)
        return frozen.addmm_(rows @ self.down, self.up, alpha=GAIN).view(*inputs.shape[:-1], -1)

    def merged(self) -> nn.Linear:
        layer = nn.Linear(*self.weight.T.shape).requires_grad_(False)
        layer.weight.copy_(self.weight + GAIN * (self.down @ self.up).detach().T)
        layer.bias.copy_(self.bias)
        return layer


def add_adapters(encoder: nn.Module) -> None:
    replace_layers(encoder, nn.Linear, AdaptedLinear)


def merge_adapters(encoder: nn.Module) -> None:
    replace_layers(encoder, AdaptedLinear, AdaptedLinear.merged)
