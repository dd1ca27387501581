"""The weights and the mask that a peer starts from, under the kit's names and in its shapes."""
import json
import math

import numpy as np
import torch


def read_checkpoint(path):
    """The source network of one of the kit's checkpoints, which is a safetensors file."""
    with open(path, "rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
    weights = {}
    for name, entry in header.items():
        if name.startswith("source/"):
            values = np.fromfile(path, "<f4", math.prod(entry["shape"]), offset=start + entry["data_offsets"][0])
            weights[name.removeprefix("source/")] = torch.from_numpy(values).reshape(entry["shape"])
    return weights


def draw(name, shape):
    if name.endswith(".gain"):
        return torch.ones(shape)
    bound = shape[0] ** -0.5 if name.endswith((".weight", ".bias", ".v")) else 1
    return torch.empty(shape).uniform_(-bound, bound)


def first_weights(workload):
    if "checkpoint" in workload:
        return read_checkpoint(workload["checkpoint"])
    return {name: draw(name, shape) for name, shape in workload["shapes"].items()}


def mask_of(weights, config):
    """True where the sub-network keeps a weight. Only matrices lose any."""
    mask = {name: torch.ones_like(w, dtype=torch.bool) for name, w in weights.items()}
    matrices = [name for name, w in weights.items() if w.dim() == 2]
    for group in [matrices] if config["threshold"] == "global" else [[name] for name in matrices]:
        # Pruning is not timed. A sample gives the threshold, so that finding it does not add to the peak memory.
        stride = sum(weights[name].numel() for name in group) // 10**6 | 1
        sample = torch.cat([weights[name].flatten()[::stride] for name in group]).abs()
        threshold = sample.kthvalue(int(config["pruningRate"] * len(sample)) + 1).values
        mask.update({name: weights[name].abs() >= threshold for name in group})
    return mask
