"""The tuned peer's round for each kind of workload."""
import ctypes
import platform

import torch

from tuned.beam import search
from tuned.decoder import Decoder, collate
from tuned.training import Learner, train_step
from tuned.transformer import hidden_states
from tuned.weights import arrange
from weights import first_weights, mask_of

# As the kit does, have glibc reuse freed memory. Otherwise each large tensor's pages are faulted in afresh.
if platform.libc_ver()[0] == "glibc":
    M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
    ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, -1)
    ctypes.CDLL(None).mallopt(M_MMAP_MAX, 0)


def step(workload, device):
    config, weights, masks = workload["config"], first_weights(workload), {}
    if config["variant"] != "single":
        masks = {name: mask for name, mask in arrange(mask_of(weights, config), device).items() if not mask.all()}
    learner = Learner(arrange(weights, device), config, masks)
    return lambda number: train_step(learner, workload["model"], config, workload["batches"][number], device)


def encoder(workload, device):
    model, config = workload["model"], workload["config"]
    unused = ("decoder.", "encoder.projection.")
    weights = {name: w for name, w in first_weights(workload).items() if not name.startswith(unused)}
    learner = Learner(arrange(weights, device), config)

    def train(number):
        batch = collate(workload["batches"][number], model)
        states = hidden_states(learner.source, model["encoder"], batch.tokens, batch.token_spans, config["encoderDropout"])
        loss = states.square().mean()
        learner.descend(loss)
        return loss.item()

    return train


def beam(workload, device):
    model, config, w = workload["model"], workload["config"], arrange(first_weights(workload), device)

    @torch.inference_mode()
    def decode(number):
        decoder = Decoder(w, model, collate(workload["batches"][number], model))
        return search(decoder, config["beamWidth"], config["maxNodes"])

    return decode
