"""BERT on the problems' tokens end to end. Only attention sees padding."""
import numpy as np
import torch
import torch.nn.functional as F

from tuned import products
from tuned.indices import ranges, upload
from tuned.pointwise import dropout
from tuned.weights import dense


def attend(q, k, v, mask, rate):
    """On the CPU, SDPA has no fused kernel with dropout, and falls back on these ops with a slower dropout."""
    if q.is_cuda:
        return F.scaled_dot_product_attention(q, k, v, mask, rate)
    scores = (q * q.shape[-1] ** -0.5) @ k.mT
    return dropout((scores if mask is None else scores.add_(mask)).softmax(-1), rate) @ v


def embed(w, vocabulary, batch):
    """The quantities' tables are apart from the words', which may be frozen."""
    is_quantity = batch.tokens >= vocabulary
    ids, places, rows, forms = upload(
        w["encoder.word"].device, np.where(is_quantity, 0, batch.tokens), np.flatnonzero(is_quantity),
        batch.tokens[is_quantity] - vocabulary, batch.forms)
    quantities = F.embedding(rows, w["encoder.quantity"])
    if "encoder.form" in w:
        quantities = quantities + F.embedding(forms, w["encoder.form"])
    return F.embedding(ids, w["encoder.word"]).index_copy_(0, places, quantities)


def hidden_states(w, shape, batch, rate):
    device, (starts, lengths) = w["encoder.word"].device, batch.token_spans
    count, longest, heads, epsilon = len(lengths), int(lengths.max()), shape["heads"], shape["epsilon"]
    problems, places = ranges(lengths)
    is_real = np.arange(longest) < lengths[:, None]
    padded_rows = np.where(is_real, starts[:, None] + np.arange(longest), 0)
    positions, rows, slots, is_real = upload(
        device, places + shape["positionOffset"], padded_rows.ravel(), problems * longest + places, is_real.ravel())
    has_padding = len(batch.tokens) < count * longest
    mask = torch.where(is_real.bool(), 0.0, -torch.inf).to(products.dtype).view(count, 1, 1, longest) if has_padding else None

    def attention(qkv):
        if has_padding:
            qkv = qkv.index_select(0, rows)
        q, k, v = (part.transpose(1, 2) for part in qkv.view(count, longest, 3, heads, -1).unbind(2))
        mixed = attend(q, k, v, mask, rate).transpose(1, 2).reshape(count * longest, -1)
        return mixed.index_select(0, slots) if has_padding else mixed

    def norm(name, x):
        return F.layer_norm(x, x.shape[1:], w[f"{name}.gain"], w[f"{name}.bias"], epsilon)

    def residual(name, x, branch):
        return norm(name, x + dropout(branch, rate))

    x = embed(w, shape["vocabulary"], batch) + w["encoder.type"][0] + F.embedding(positions, w["encoder.position"])
    x = dropout(norm("encoder.norm", x.to(products.dtype)), rate)
    for layer in range(shape["layers"]):
        name = f"encoder.layer{layer}"
        x = residual(f"{name}.attentionNorm", x, dense(w, f"{name}.out", attention(dense(w, f"{name}.qkv", x))))
        x = residual(f"{name}.outputNorm", x, dense(w, f"{name}.down", F.gelu(dense(w, f"{name}.up", x))))
    return x


def encode_transformer(w, shape, batch, rate):
    """The state of each token, and each problem's root."""
    h = dense(w, "encoder.projection", hidden_states(w, shape, batch, rate).relu())
    return h, h.index_select(0, *upload(h.device, batch.token_spans.starts))
