"""Exporting an encoder's self-attention as one fused operator of onnxruntime, not a dozen small ones."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, vectors: Tensor, weight: Tensor, bias: Tensor, heads: int) -> Tensor:
        query, key, value = (vectors @ weight + bias).unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
        return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, vectors: Any, weight: Any, bias: Any, heads: int) -> Any:
        output = graph.op("com.microsoft::Attention", vectors, weight, bias, num_heads_i=heads)
        return output.setType(vectors.type())


class _FusedAttention(nn.Module):
    """A window has no padding, so it needs no mask."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        layers = (attention.query, attention.key, attention.value)
        self.weight = nn.Parameter(torch.cat([layer.weight for layer in layers]).T.contiguous(), False)
        self.bias = nn.Parameter(torch.cat([layer.bias for layer in layers]), False)
        self.heads = attention.num_attention_heads

    def forward(self, vectors: Tensor, *_: object, **__: object) -> tuple[Tensor, None]:
        return _Attention.apply(vectors, self.weight, self.bias, self.heads), None


def fuse_attention(encoder: nn.Module) -> None:
    """Only where attention is known to be plain: other encoders add positions inside it."""
    config: Any = encoder.config
    is_plain = getattr(config, "position_embedding_type", "absolute") == "absolute"
    if is_plain and config.model_type in ("bert", "roberta", "xlm-roberta"):
        for layer in encoder.get_submodule("encoder.layer").children():
            attention = layer.get_submodule("attention")
            attention.self = _FusedAttention(attention.self)
