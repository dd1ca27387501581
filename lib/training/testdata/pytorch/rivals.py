"""The losses of R-Drop, label smoothing and mean teacher, with their gradients, for rivals_test.ts.

    python rivals.py

The only dropout is on the embeddings. Its masks are drawn here and stored, and the test gives the kit the same ones.
"""
import json
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import save_file

from generate import CONSTANTS, PROBLEMS, SCR, WORDS, Network, read
from layout import to_kit

CONFIG = {**SCR, "variant": "single", "alpha": 0, "pruningRate": 0, "layers": 1, "encoderDropout": 0.3, "epochs": 4}
BATCH = [read(text, prefix, framed=False) for text, prefix in PROBLEMS]

torch.manual_seed(0)
# For each of two passes: [tokens, problems, the embedding's width]
SHAPE = max(len(problem["tokens"]) for problem in BATCH), len(BATCH), CONFIG["embeddingSize"]
MASKS = [F.dropout(torch.ones(SHAPE, dtype=torch.float64), CONFIG["encoderDropout"]) for _ in range(2)]
student, teacher = Network(CONFIG, None, 1), Network(CONFIG, None, 2)


def decisions(network, mask):
    """Each decision's log-probabilities, over its problem's own symbols, and its right symbols."""
    found = []
    for i, problem in enumerate(BATCH):
        with network.model.encoder.gru.register_forward_pre_hook(lambda _, x: x[0] * mask[:len(x[0]), i]):
            found += network.model([problem])
    return found


def mean(values):
    return torch.stack(values).mean()


def nll(found):
    return mean([-log_p[right].logsumexp(0) for log_p, right in found])


def r_drop(weight):
    first, second = decisions(student, MASKS[0]), decisions(student, MASKS[1])
    kl = mean([(F.kl_div(p, q, reduction="sum", log_target=True) + F.kl_div(q, p, reduction="sum", log_target=True)) / 2
               for (p, _), (q, _) in zip(first, second)])
    return (nll(first) + nll(second)) / 2 + weight * kl


def label_smoothing(epsilon):
    found = decisions(student, MASKS[0])
    # With all of the target spread, the label does not matter.
    spread = mean([F.cross_entropy(log_p, torch.tensor(0), label_smoothing=1.0) for log_p, _ in found])
    return (1 - epsilon) * nll(found) + epsilon * spread


def mean_teacher(weight, rampUp):
    found = decisions(student, MASKS[0])
    with torch.no_grad():
        targets = decisions(teacher, MASKS[1])
    distance = mean([F.mse_loss(p.exp(), q.exp(), reduction="sum") for (p, _), (q, _) in zip(found, targets)])
    in_first_epoch = torch.tensor(-5 * (1 - 1 / (rampUp * CONFIG["epochs"])) ** 2).exp()
    return nll(found) + weight * in_first_epoch * distance


RIVALS = {
    "r-drop": (r_drop, {"weight": 0.7}),
    "label-smoothing": (label_smoothing, {"epsilon": 0.2}),
    "mean-teacher": (mean_teacher, {"weight": 3, "rampUp": 0.5}),
}
groups = {"student": to_kit(student.theta), "teacher": to_kit(teacher.theta), "masks": dict(enumerate(MASKS))}
rivals = {}
for name, (loss_of, options) in RIVALS.items():
    loss = loss_of(**options)
    groups[name] = to_kit(dict(zip(student.theta, torch.autograd.grad(loss, list(student.theta.values())))))
    rivals[name] = {"options": options, "loss": loss.item()}

tensors = {f"{group}/{name}": x.detach().float().contiguous() for group, own in groups.items() for name, x in own.items()}
notes = {"config": CONFIG, "vocabulary": len(WORDS), "constants": CONSTANTS, "problems": BATCH, "rivals": rivals}
save_file(tensors, Path(__file__).with_name("rivals.safetensors"), {"case": json.dumps(notes)})
