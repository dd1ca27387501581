"""Plain and self-consistent training steps, with PyTorch's fused optimisers."""
import torch

from tuned.decoder import Decoder, collate
from tuned.products import Frozen
from tuned.teacher_forcing import Plan, teacher_force
from tuned.weights import working_type


class Learner:
    """The optimiser moves `masters`. A network has a copy of each one that it reads masked or in another type."""

    def __init__(self, weights, config, masks=None, frozen=()):
        def copy_of(name):
            return torch.empty_like(self.masters[name], dtype=working_type(name), requires_grad=True)

        def fixed(name):
            w = weights.pop(name)
            return Frozen(w.to(working_type(name))) if name.endswith(".weight") else w

        self.source = {name: fixed(name) for name in frozen}
        self.masters = {name: w.requires_grad_() for name, w in weights.items()}
        kind = torch.optim.AdamW if config["optimizer"] == "adamw" else torch.optim.Adam
        self.optimizer = kind(weights.values(), lr=config["learningRate"], weight_decay=config["weightDecay"], fused=True)
        self.casts = [name for name, w in weights.items() if w.dtype != working_type(name)]
        self.masks = {name: mask.to(working_type(name) if name in self.casts else torch.uint8) for name, mask in (masks or {}).items()}
        self.source |= self.masters | {name: copy_of(name) for name in self.casts}
        self.subnetwork = self.source | {name: copy_of(name) for name in self.masks}
        self.refresh_copies()

    @torch.no_grad()
    def refresh_copies(self):
        for name in self.casts:
            self.source[name].copy_(self.masters[name])
        for name, mask in self.masks.items():
            torch.mul(self.source[name], mask, out=self.subnetwork[name])

    def descend(self, loss):
        loss.backward()
        for name, mask in self.masks.items():
            pruned = self.subnetwork[name]
            if pruned.grad is not None:
                self.source[name].grad, pruned.grad = pruned.grad.mul_(mask), None
        for name in self.casts:
            cast = self.source[name]
            if cast.grad is not None:
                self.masters[name].grad, cast.grad = cast.grad.float(), None
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.refresh_copies()


def train_step(learner, model, config, examples, device):
    """The source network's loss, which is the only thing that is read from the device."""
    batch = collate(examples, model)
    plan = Plan(examples, batch, device)

    def log_probabilities(w):
        return teacher_force(Decoder(w, model, batch, config["encoderDropout"], config["dropout"]), plan)

    def likelihood_loss(log_p):
        return -(log_p + plan.only_right).logsumexp(1).mean()

    if config["variant"] == "single":
        loss = likelihood_loss(log_probabilities(learner.source))
        learner.descend(loss)
        return loss.item()

    for student, peer in [(learner.subnetwork, learner.source), (learner.source, learner.subnetwork)]:
        with torch.no_grad():
            log_peer = log_probabilities(peer)
        log_p = log_probabilities(student)
        kl = 0.5 * ((log_p.exp() - log_peer.exp()) * (log_p - log_peer)).sum()
        loss = likelihood_loss(log_p) + config["alpha"] * 16 / len(examples) * kl
        learner.descend(loss)
    return loss.item()
