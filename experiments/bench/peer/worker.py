"""PyTorch's worker. ../job.ts describes its jobs and replies."""
import json
import os
import sys
import time

import torch

import checkpoint
from encoders import bert
from solver import Solver, collate
from training import descend, optimizer_for, plain_step, scr_step


def solver_for(job):
    solver = Solver(job["model"], job["config"])
    if "checkpoint" in job:
        checkpoint.load(solver, job["checkpoint"])
    return solver


def step(job):
    config = job["config"]
    train = {"single": plain_step, "shared": scr_step}[config["variant"]](solver_for(job).train(), config)
    return lambda number: train(collate(job["batches"][number], job["model"]["encoder"]["vocabulary"]))


def encoder(job):
    module = bert(job["model"], job["config"]["encoderDropout"]).train()
    optimizer = optimizer_for(module, job["config"])

    def train(number):
        tokens = collate(job["batches"][number], job["model"]["encoder"]["vocabulary"]).tokens
        return descend(optimizer, module(tokens).last_hidden_state.square().mean())

    return train


def beam(job):
    config, vocabulary = job["config"], job["model"]["encoder"]["vocabulary"]
    solver = solver_for(job).eval()

    @torch.inference_mode()
    def decode(number):
        problems = (collate([example], vocabulary) for example in job["batches"][number])
        return [solver.search(problem, config["beamWidth"], config["maxNodes"]) for problem in problems]

    return decode


def product(job):
    x = torch.randn(job["size"], job["size"])

    def multiply(_):
        x @ x
        return f"PyTorch {torch.__version__}"

    return multiply


if __name__ == "__main__":
    torch.set_num_threads(int(os.environ["SCR_THREADS"]))
    torch.manual_seed(1)
    with open(sys.argv[1], encoding="utf-8") as file:
        job = json.load(file)
    do_round = {"step": step, "encoder": encoder, "beam": beam, "product": product}[job["kind"]](job)
    for line in sys.stdin:
        start = time.perf_counter()
        result = do_round(int(line))
        print(json.dumps({"seconds": time.perf_counter() - start, "result": result}), flush=True)
