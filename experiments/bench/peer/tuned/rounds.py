"""The tuned peer's round for each kind of workload."""
import ctypes
import platform
import re

import torch

from tuned import products
from tuned.beam import search
from tuned.decoder import Decoder, collate
from tuned.training import Learner, train_step
from tuned.transformer import hidden_states
from tuned.weights import arrange, for_inference
from weights import first_weights, mask_of

# As the kit does, have glibc reuse freed memory. Otherwise each large tensor's pages are faulted in afresh.
if platform.libc_ver()[0] == "glibc":
    M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
    ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, -1)
    ctypes.CDLL(None).mallopt(M_MMAP_MAX, 0)


def rehearsed(prepare):
    """oneDNN compiles a kernel for each new shape, and a long run soon has them all. So the rounds' are made first."""

    def prepare_rehearsed(workload, device):
        if products.uses_onednn:
            rehearse = prepare(with_one_layer(workload), device)
            for number in {workload["batches"].index(batch) for batch in workload["batches"]}:
                rehearse(number)
            del rehearse
        return prepare(workload, device)

    return prepare_rehearsed


def with_one_layer(workload):
    """A transformer's layers all have the same shapes. A search's shapes depend on all the weights."""
    model = workload["model"]
    if model["encoder"]["modelType"] == "recurrent" or workload["kind"] == "beam":
        return workload
    shapes = {name: shape for name, shape in workload["shapes"].items() if not re.match(r"encoder\.layer[1-9]", name)}
    return workload | {"model": model | {"encoder": model["encoder"] | {"layers": 1}}, "shapes": shapes,
                       "frozen": [name for name in workload["frozen"] if name in shapes]}


def product(workload, device):
    x = torch.randn(workload["size"], workload["size"], device=device, dtype=products.dtype)
    packed = products.pack(x)

    def multiply(_number):
        for _ in range(workload["repeats"]):
            products.multiply(x, packed)
        return {"version": torch.__version__, "products": products.available(device)}

    return multiply


@rehearsed
def step(workload, device):
    config, weights, masks = workload["config"], first_weights(workload), {}
    if config["variant"] != "single":
        masks = {name: mask for name, mask in arrange(mask_of(weights, config), device).items() if not mask.all()}
    # The learner takes the only reference, so that frozen weights are freed as they are packed.
    weights = arrange(weights, device)
    learner = Learner(weights, config, masks, workload["frozen"])
    return lambda number: train_step(learner, workload["model"], config, workload["batches"][number], device)


@rehearsed
def encoder(workload, device):
    model, config = workload["model"], workload["config"]
    unused = ("decoder.", "encoder.projection.")
    weights = arrange({name: w for name, w in first_weights(workload).items() if not name.startswith(unused)}, device)
    learner = Learner(weights, config, frozen=workload["frozen"])

    def train(number):
        batch = collate(workload["batches"][number], model)
        loss = hidden_states(learner.source, model["encoder"], batch, config["encoderDropout"]).float().square().mean()
        learner.descend(loss)
        return loss.item()

    return train


@rehearsed
def beam(workload, device):
    model, config, w = workload["model"], workload["config"], for_inference(arrange(first_weights(workload), device))

    @torch.inference_mode()
    def decode(number):
        decoder = Decoder(w, model, collate(workload["batches"][number], model))
        return search(decoder, config["beamWidth"], config["maxNodes"])

    return decode
