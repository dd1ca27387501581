"""The field peer's round for each kind of workload."""
import torch

from field.encoders import bert
from field.solver import Solver, collate
from field.training import descend, optimizer_for, plain_step, scr_step
from field.weights import solver_state
from weights import first_weights, mask_of


def solver_for(workload, weights, device):
    solver = Solver(workload["model"], workload["config"])
    solver.load_state_dict(solver_state(weights, workload["model"]))
    return solver.to(device)


def step(workload, device):
    model, config, weights = workload["model"], workload["config"], first_weights(workload)
    solver = solver_for(workload, weights, device).train()
    if config["variant"] == "single":
        train = plain_step(solver, config)
    else:
        masks = solver_state(mask_of(weights, config), model)
        masks = {name: mask.contiguous().to(device) for name, mask in masks.items() if mask.dim() == 2}
        train = scr_step(solver, config, masks)
    return lambda number: train(collate(workload["batches"][number], model["encoder"]["vocabulary"], device))


def encoder(workload, device):
    model, config = workload["model"], workload["config"]
    module = bert(model, config["encoderDropout"]).to(device).train()
    optimizer = optimizer_for(module, config)

    def train(number):
        tokens = collate(workload["batches"][number], model["encoder"]["vocabulary"], device).tokens
        return descend(optimizer, module(tokens).last_hidden_state.square().mean())

    return train


def beam(workload, device):
    config, vocabulary = workload["config"], workload["model"]["encoder"]["vocabulary"]
    solver = solver_for(workload, first_weights(workload), device).eval()

    @torch.inference_mode()
    def decode(number):
        problems = (collate([example], vocabulary, device) for example in workload["batches"][number])
        return [solver.search(problem, config["beamWidth"], config["maxNodes"]) for problem in problems]

    return decode
