"""From the parameters of model.py to the kit's names and layout: matrices [in, out], fused where the kit fuses them."""
import re

import torch

RENAMED = [
    (r"(?<!digits)\.(word|quantity|form|operator|constant|symbol)\.weight$", r".\1"),
    (r"body\.embeddings\.(?:token_)?(word|position|type)_embeddings\.weight", r"\1"),
    (r"body\.embeddings\.LayerNorm", "norm"),
    (r"body\.encoder\.layer\.", "layer"),
    (r"attention\.self\.(query|key|value)", "qkv"),
    (r"attention\.output\.dense", "out"),
    (r"attention\.output\.LayerNorm", "attentionNorm"),
    (r"intermediate\.dense", "up"),
    (r"output\.dense", "down"),
    (r"output\.LayerNorm", "outputNorm"),
    (r"transformer\.self_attn\.in_proj_", "qkv."),
    (r"transformer\.self_attn\.out_proj", "out"),
    (r"transformer\.linear1", "up"),
    (r"transformer\.linear2", "down"),
    (r"transformer\.norm1", "attentionNorm"),
    (r"transformer\.norm2", "outputNorm"),
    (r"(action|operand)Gates", "gates"),
    (r"(apply\d)\.\d", r"\1"),
    (r"child(?:Left|Right)\.(weight|bias)", r"children.\1"),
    (r"writer\.(\w+)_l(\d)$", r"layer\2.\1"),
    (r"([nN]orm)\.weight", r"\1.gain"),
    (r"decoder\.gru\.(\w+)_l(\d)$", r"decoder.layer\2.\1"),
    (r"relation\.ffn\.\d", "relation.product"),
    (r"rationaliser", "update"),
    (r"gru\.(\w+)_l(\d)$", r"layer\2.forward.\1"),
    (r"gru\.(\w+)_l(\d)_reverse", r"layer\2.backward.\1"),
    (r"(weight|bias)_ih", r"input.\1"),
    (r"(weight|bias)_hh", r"state.\1"),
    (r"\.(value|opening)\.", "."),
]


def to_kit(tensors):
    """`tensors` is keyed like named_parameters(), and may hold weights, gradients, masks or anything of their shapes."""
    parts = {}
    for name, tensor in tensors.items():
        for pattern, replacement in RENAMED:
            name = re.sub(pattern, replacement, name)
        parts.setdefault(name, []).append(tensor.T if name.endswith(".weight") else tensor)
    kit = {name: torch.cat(pieces, dim=-1) for name, pieces in parts.items() if pieces[0].numel()}
    if "decoder.operand.v.weight" in kit:
        kit["decoder.operand.v"] = kit.pop("decoder.operand.v.weight")
        for part, W in zip(["first", "second", "product"], kit["decoder.relation.product.weight"].chunk(3)):
            kit[f"decoder.relation.{part}.weight"] = W
    for score in [name.removesuffix(".W.weight") for name in kit if name.endswith(".W.weight")]:
        W = kit.pop(f"{score}.W.weight")
        d = W.shape[1]
        kit[f"{score}.query.weight"], kit[f"{score}.key.weight"] = W[:-d], W[-d:]
        kit[f"{score}.key.bias"], kit[f"{score}.v"] = kit.pop(f"{score}.W.bias"), kit.pop(f"{score}.v.weight")
    return kit


def from_kit(kit, like):
    """The inverse of to_kit, found by sending each value's index through it."""
    sizes = [tensor.numel() for tensor in like.values()]

    def unflatten(flat):
        return {name: part.view(tensor.shape) for (name, tensor), part in zip(like.items(), flat.split(sizes))}

    flat = torch.zeros(sum(sizes), dtype=torch.float64)
    for name, indices in to_kit(unflatten(torch.arange(sum(sizes)))).items():
        flat[indices] = kit[name].double()
    return unflatten(flat)
