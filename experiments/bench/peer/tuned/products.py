"""Matrix products, in each of the ways that the benchmark's trial chooses among. A process uses one way.

- `BLAS` is PyTorch's default: float32, by the library that it was built with.
- `oneDNN` is float32 too, by the ops that torch.compile calls.
- `bfloat16` is mixed precision, by oneDNN. Activations are bfloat16, and the optimiser keeps float32 weights.
"""
import torch

uses_onednn, dtype = False, torch.float32


def available(device):
    if device.type == "cuda" or not hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        return ["BLAS"]
    return ["BLAS", "oneDNN", *["bfloat16"] * torch.ops.mkldnn._is_mkldnn_bf16_supported()]


def use(way):
    global uses_onednn, dtype
    uses_onednn, dtype = way != "BLAS", torch.bfloat16 if way == "bfloat16" else torch.float32


def pack(weight):
    """A matrix, or a stack of them, laid out once for many calls of `multiply`."""
    if not uses_onednn:
        return weight.contiguous()
    if weight.dim() == 3:
        return [pack(each) for each in weight]
    return torch.ops.mkldnn._reorder_linear_weight(weight.detach().T)


def multiply(x, weight, bias=None):
    """x · weight + bias, or that for each of a stack. Under oneDNN it has no gradient."""
    if not uses_onednn:
        if bias is None:
            return x @ weight
        return torch.addmm(bias, x, weight) if x.dim() == 2 else torch.baddbmm(bias[:, None], x, weight)
    if x.dim() == 3:
        return torch.stack([multiply(x[i], weight[i], None if bias is None else bias[i]) for i in range(len(x))])
    return torch.ops.mkldnn._linear_pointwise(x, weight if weight.is_mkldnn else weight.T, bias, "none", [], "")


def add_product_(y, x, weight):
    if uses_onednn and (dtype == torch.float32 or x.dim() == 3):
        return y.add_(multiply(x, weight))
    return y.addmm_(x, weight) if x.dim() == 2 else y.baddbmm_(x, weight)


def weight_gradient(x, dy):
    """In bfloat16 PyTorch's own product is oneDNN's already, and takes a transposed x without a copy."""
    return x.mT @ dy if dtype == torch.bfloat16 else multiply(x.mT, dy)


class Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, weight, bias):
        ctx.save_for_backward(x, weight)
        return multiply(x, weight, bias)

    @staticmethod
    def backward(ctx, dy):
        x, weight = ctx.saved_tensors
        return multiply(dy, weight.mT), weight_gradient(x, dy), dy.sum(-2) if ctx.needs_input_grad[2] else None


def linear(x, weight, bias=None):
    """`multiply`, with its gradient."""
    return (Linear.apply if uses_onednn and torch.is_grad_enabled() else multiply)(x, weight, bias)


class Frozen:
    """A matrix that never changes, packed for the forward and for the backward pass."""

    def __init__(self, weight):
        self.forward = pack(weight)
        self.backward = pack(weight.T) if uses_onednn else self.forward.T


class Adapted(torch.autograd.Function):
    """LoRA: x·W + b + (x·A)·B with a `Frozen` W. The thin products are added in place, in both directions."""

    @staticmethod
    def forward(ctx, x, frozen, bias, a, b):
        thin = multiply(x, a)
        ctx.save_for_backward(x, thin, a, b)
        ctx.frozen = frozen
        return add_product_(multiply(x, frozen.forward, bias), thin, b)

    @staticmethod
    def backward(ctx, dy):
        x, thin, a, b = ctx.saved_tensors
        d_thin = multiply(dy, b.T)
        dx = add_product_(multiply(dy, ctx.frozen.backward), d_thin, a.T)
        return dx, None, dy.sum(0), weight_gradient(d_thin, x).T, weight_gradient(thin, dy)
