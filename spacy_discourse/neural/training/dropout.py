"""Dropout that costs little on a CPU, where drawing a number for each value takes a tenth of the time."""

from functools import cache

import torch
from torch import Tensor, nn

_POOL = 1 << 21


@cache
def _masks(share: float) -> Tensor:
    return (torch.rand(_POOL, generator=torch.Generator().manual_seed(0)) >= share) / (1 - share)


class PooledDropout(nn.Dropout):
    """Each call takes its mask from a random place in one long mask."""

    def forward(self, input: Tensor) -> Tensor:
        size = input.numel()
        if not (self.training and self.p and input.is_cpu and size < _POOL // 2):
            return super().forward(input)
        start = int(torch.randint(_POOL - size, ()))
        return input * _masks(self.p)[start : start + size].view(input.shape).to(input.dtype)


def pool_dropout(network: nn.Module) -> None:
    for module in list(network.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Dropout:
                setattr(module, name, PooledDropout(child.p))
