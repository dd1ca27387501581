"""The kit's weights, or its mask, in the tuned peer's layout. A network is a dictionary of these."""
import torch


def arrange(weights, device):
    """Matrices stay [inputs, outputs], which is the faster way round. Layers that run together become one."""
    w = dict(weights)
    w["encoder.word"] = torch.cat([w["encoder.word"], w.pop("encoder.quantity")])
    for name in list(w):
        if ".forward." in name:
            directions = [w.pop(name), w.pop(name.replace("forward", "backward"))]
            w[name.replace("forward.", "")] = torch.stack(directions)
        elif ".childLeft." in name:
            sides = [w.pop(name), w.pop(name.replace("Left", "Right"))]
            w[name.replace("childLeft", "children")] = torch.cat(sides, -1)
    return {name: x.to(device) for name, x in w.items()}


def dense(w, name, x):
    weight, bias = w[f"{name}.weight"], w.get(f"{name}.bias")
    return x @ weight if bias is None else torch.addmm(bias, x, weight)
