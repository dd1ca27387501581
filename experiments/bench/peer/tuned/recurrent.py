"""The recurrent encoder, on packed sequences: cuDNN's GRU on a card, and a faster one than PyTorch's on the CPU."""
import numpy as np
import torch
import torch.nn.functional as F

from tuned import products
from tuned.pointwise import dropout, tanh_
from tuned.indices import ranges, spans_of, upload


class Recurrence(torch.autograd.Function):
    """Both directions of a layer at once. Autograd would add up the weight's gradient a step at a time.

    x is [2, tokens, 3d], each direction in the order that it reads, and `sizes` counts the sequences at each step.
    """

    @staticmethod
    def forward(ctx, x, weight, bias, sizes):
        d = weight.shape[1]
        h, steps, packed = x.new_zeros(2, sizes[0], d), [], products.pack(weight)
        for x_rz, x_n in zip(x[..., :2 * d].split(sizes, 1), x[..., 2 * d:].split(sizes, 1)):
            before = h[:, :x_n.shape[1]]
            h_rz, h_n = products.multiply(before, packed, bias).split([2 * d, d], 2)
            r, z = h_rz.add_(x_rz).sigmoid_().chunk(2, 2)
            n = tanh_(torch.addcmul(x_n, r, h_n))
            h = torch.lerp(n, before, z)
            steps.append((h, before, r, z, n, h_n))
        states, *saved = zip(*steps)
        ctx.saved, ctx.weight, ctx.sizes = saved, weight.detach(), sizes
        return torch.cat(states, 1)

    @staticmethod
    def backward(ctx, d_states):
        aten, (_, tokens, d) = torch.ops.aten, d_states.shape
        dx, d_projected = d_states.new_empty(2, tokens, 3 * d), d_states.new_empty(2, tokens, 3 * d)
        transposed = products.pack(ctx.weight.mT)
        dh = d_states.new_zeros(2, ctx.sizes[0], d)
        parts = [d_states, d_projected, *d_projected.chunk(3, 2), dx[..., 2 * d:]]
        steps = list(zip(*ctx.saved, *(part.split(ctx.sizes, 1) for part in parts)))
        for before, r, z, n, h_n, d_state, d_gates, dr, dz, dh_n, dn in reversed(steps):
            running = dh[:, :n.shape[1]]
            dy = running + d_state
            kept = dy * z
            aten.tanh_backward(dy - kept, n, grad_input=dn)
            aten.sigmoid_backward(dn * h_n, r, grad_input=dr)
            aten.sigmoid_backward((before - n).mul_(dy), z, grad_input=dz)
            torch.mul(dn, r, out=dh_n)
            running.copy_(products.add_product_(kept, d_gates, transposed))
        dx[..., :2 * d] = d_projected[..., :2 * d]
        d_weight = products.weight_gradient(torch.cat(ctx.saved[0], 1), d_projected)
        ctx.saved = None
        return dx, d_weight, d_projected.sum(1), None


def own_gru(w, layers, x, sizes, mirror, rate):
    for layer in range(layers):
        name, x = f"encoder.layer{layer}", dropout(x, rate)
        both = torch.stack([x, x.index_select(0, mirror)])
        inputs = products.linear(both, w[f"{name}.input.weight"], w[f"{name}.input.bias"])
        ahead, back = Recurrence.apply(inputs, w[f"{name}.state.weight"], w[f"{name}.state.bias"], sizes)
        back = back.index_select(0, mirror)
        if layer < layers - 1:
            x = torch.cat([ahead, back], 1)
    return ahead, back


def library_gru(w, layers, x, sizes, rate):
    """What nn.GRU calls."""
    weights = []
    for layer in range(layers):
        pairs = [w[f"encoder.layer{layer}.{part}.{kind}"] for kind in ["weight", "bias"] for part in ["input", "state"]]
        weights += [pair[direction].t().contiguous() for direction in range(2) for pair in pairs]
    zeros = x.new_zeros(2 * layers, sizes[0], weights[1].shape[1])
    states, _ = torch.gru(dropout(x, rate), torch.tensor(sizes), zeros, weights, True, layers, rate, torch.is_grad_enabled() or rate > 0, True)
    return states.chunk(2, 1)


def encode_recurrent(w, shape, batch, rate):
    """The state of each token, and each problem's root."""
    device, (starts, lengths) = w["encoder.word"].device, batch.token_spans
    # Packed rows go step by step, and within a step from the longest problem to the shortest.
    ranks = np.argsort(np.argsort(-lengths, kind="stable"))
    problems, steps = ranges(lengths)
    sizes = np.bincount(steps)
    packed = spans_of(sizes).starts[steps] + ranks[problems]
    order = np.argsort(packed)
    mirror = packed[starts[problems] + lengths[problems] - 1 - steps][order]
    ids, mirror, firsts, lasts, packed = upload(device, batch.tokens[order], mirror, packed[starts], packed[starts + lengths - 1], packed)

    x = F.embedding(ids, w["encoder.word"]).to(products.dtype)
    if x.is_cuda:
        ahead, back = library_gru(w, shape["layers"], x, sizes.tolist(), rate)
    else:
        ahead, back = own_gru(w, shape["layers"], x, sizes.tolist(), mirror, rate)
    return (ahead + back).index_select(0, packed), ahead.index_select(0, lasts) + back.index_select(0, firsts)
