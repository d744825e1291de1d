"""Dropout that costs little on a CPU, where drawing a number for each value takes a tenth of the time."""

from functools import cache

import torch
from torch import Tensor, nn

from .layers import replace_layers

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
    # An encoder's own subclass may do more than drop.
    replace_layers(network, nn.Dropout, lambda old: PooledDropout(old.p) if type(old) is nn.Dropout else old)
