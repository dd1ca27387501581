"""Plain and self-consistent training steps, with PyTorch's fused optimisers."""
import torch
from torch.func import functional_call

from symbols import IMPOSSIBLE


def optimizer_for(module, config):
    kind = torch.optim.AdamW if config["optimizer"] == "adamw" else torch.optim.Adam
    return kind(module.parameters(), lr=config["learningRate"], weight_decay=config["weightDecay"], fused=True)


def descend(optimizer, loss):
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    return loss.item()


def likelihood_loss(log_p, targets):
    nodes = [right for target in targets for right in target]
    wrong = torch.full(log_p.shape, IMPOSSIBLE)
    wrong[[i for i, right in enumerate(nodes) for _ in right], [symbol for right in nodes for symbol in right]] = 0
    return -(log_p + wrong.to(log_p.device)).logsumexp(1).mean()


def plain_step(solver, config):
    optimizer = optimizer_for(solver, config)
    return lambda batch: descend(optimizer, likelihood_loss(solver(batch), batch.targets))


def scr_step(solver, config, masks):
    optimizer = optimizer_for(solver, config)
    matrices = {name: w for name, w in solver.named_parameters() if name in masks}

    def subnetwork(batch):
        return functional_call(solver, {name: torch.where(masks[name], w, 0) for name, w in matrices.items()}, (batch,))

    def step(batch):
        for student, peer in [(subnetwork, solver), (solver, subnetwork)]:
            with torch.no_grad():
                log_peer = peer(batch)
            log_p = student(batch)
            kl = 0.5 * ((log_p.exp() - log_peer.exp()) * (log_p - log_peer)).sum()
            loss = descend(optimizer, likelihood_loss(log_p, batch.targets) + config["alpha"] * 16 / len(batch.targets) * kl)
        return loss

    return step
