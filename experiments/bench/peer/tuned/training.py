"""Plain and self-consistent training steps, with PyTorch's fused optimisers."""
import torch

from tuned.decoder import Decoder, collate
from tuned.teacher_forcing import Plan, teacher_force


class Learner:
    def __init__(self, weights, config, masks=None):
        self.source = {name: w.requires_grad_() for name, w in weights.items()}
        kind = torch.optim.AdamW if config["optimizer"] == "adamw" else torch.optim.Adam
        self.optimizer = kind(weights.values(), lr=config["learningRate"], weight_decay=config["weightDecay"], fused=True)
        self.masks = {name: mask.view(torch.uint8) for name, mask in (masks or {}).items()}
        # The sub-network keeps its masked copies, and shares the weights that are not pruned.
        self.subnetwork = self.source | {name: torch.empty_like(weights[name], requires_grad=True) for name in self.masks}

    @torch.no_grad()
    def refresh_subnetwork(self):
        for name, mask in self.masks.items():
            torch.mul(self.source[name], mask, out=self.subnetwork[name])

    def descend(self, loss):
        loss.backward()
        for name, mask in self.masks.items():
            pruned = self.subnetwork[name]
            if pruned.grad is not None:
                self.source[name].grad, pruned.grad = pruned.grad.mul_(mask), None
        self.optimizer.step()
        self.optimizer.zero_grad()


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
        learner.refresh_subnetwork()
        with torch.no_grad():
            log_peer = log_probabilities(peer)
        log_p = log_probabilities(student)
        kl = 0.5 * ((log_p.exp() - log_peer.exp()) * (log_p - log_peer)).sum()
        loss = likelihood_loss(log_p) + config["alpha"] * 16 / len(examples) * kl
        learner.descend(loss)
    return loss.item()
