"""The kit's weights, or its mask, in the tuned peer's layout. A network is a dictionary of these."""
import re

import torch

from tuned import products


def arrange(weights, device):
    """Matrices stay [inputs, outputs], which is the faster way round. Layers that run together become one."""
    w = dict(weights)
    if "encoder.position" not in w:
        w["encoder.word"] = torch.cat([w["encoder.word"], w.pop("encoder.quantity")])
    for name in list(w):
        if ".forward." in name:
            directions = [w.pop(name), w.pop(name.replace("forward", "backward"))]
            w[name.replace("forward.", "")] = torch.stack(directions)
        elif ".childLeft." in name:
            sides = [w.pop(name), w.pop(name.replace("Left", "Right"))]
            w[name.replace("childLeft", "children")] = torch.cat(sides, -1)
    return {name: x.to(device) for name, x in w.items()}


def working_type(name):
    """The type in which a pass reads a weight. The encoder's tables and LayerNorm stay float32 in mixed precision."""
    return torch.float32 if re.fullmatch(r"encoder\.\w+|.*[nN]orm\.\w+", name) else products.dtype


def for_inference(weights):
    """Cast and packed once. A GRU packs its own stacks."""
    cast = {name: w.to(working_type(name)) for name, w in weights.items()}
    return {name: products.pack(w) if name.endswith(".weight") and w.dim() == 2 else w for name, w in cast.items()}


def dense(w, name, x):
    weight, bias = w[f"{name}.weight"], w.get(f"{name}.bias")
    if isinstance(weight, products.Frozen):
        return products.Adapted.apply(x, weight, bias, w[f"{name}.adapterIn"], w[f"{name}.adapterOut"])
    return products.linear(x, weight, bias)
