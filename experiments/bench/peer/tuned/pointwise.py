"""The pointwise ops, each in the fastest form that was found. On the CPU, torch.compile wins only in `additive`."""
import ctypes
import functools
import pathlib
import sys

import torch
import torch.nn.functional as F


def dropout(x, rate):
    if rate == 0:
        return x
    if x.is_cuda:
        return F.dropout(x, rate)
    # PyTorch's own draws one number at a time on the CPU. Here one draw of 64 bits decides four elements.
    draws = torch.empty((x.numel() + 3) // 4, dtype=torch.int64).random_(-2**63, None)
    uniform = draws.view(torch.int16)[:x.numel()].view(x.shape).to(x.dtype)
    return x * uniform.ge_(65536 * rate - 32768).mul_(1 / (1 - rate))


def tanh_(x):
    """In place, without autograd. PyTorch's sigmoid is over three times as fast as its tanh on the CPU."""
    return x.add_(x).sigmoid_().mul_(2).sub_(1)


def gated(x):
    value, opening = x.chunk(2, dim=-1)
    if torch.is_grad_enabled() or x.is_cuda:
        return value.tanh() * opening.sigmoid()
    return tanh_(value.contiguous()).mul_(opening.sigmoid())


def eager_additive(queries, keys, v, query_rows, key_rows):
    sums = (2 * queries).index_select(0, query_rows).add_(keys.index_select(0, key_rows), alpha=2)
    return sums.sigmoid_() @ (2 * v) - v.sum()


def traced_additive(queries, keys, v, query_rows, key_rows):
    return ((2 * (2 * (queries[query_rows] + keys[key_rows])).sigmoid() - 1) * v).sum(1)


@functools.cache
def compiled_additive():
    import torch._dynamo
    import torch._inductor.config

    # With no compiler, or no Triton for a card, it warns and runs as it is.
    torch._dynamo.config.suppress_errors = True
    # conda-forge keeps Sleef apart from PyTorch. Unless it is loaded, Inductor silently writes scalar code.
    sleef = pathlib.Path(sys.prefix, "lib", "libsleef.so")
    if sleef.exists():
        ctypes.CDLL(str(sleef), ctypes.RTLD_GLOBAL)
        torch._inductor.config.cpp.vec_isa_ok = True
    return torch.compile(traced_additive, dynamic=True)


# Below this many elements, a compiled function's guards cost more than it saves.
LEAST_COMPILED = 500_000


def additive(queries, keys, v, query_rows, key_rows):
    """v · tanh(query + key) for each pair of rows, as 2 sigmoid(2x) - 1. Its compiled gradient is the slower."""
    is_compiled = not torch.is_grad_enabled() and len(key_rows) * len(v) >= LEAST_COMPILED
    return (compiled_additive() if is_compiled else eager_additive)(queries, keys, v[:, 0], query_rows, key_rows)
