"""Trains model.py for a few steps under each variant, in double precision, and writes what pytorch_test.ts expects.

    pip install torch transformers safetensors
    python generate.py [CASE...]
"""
import json
import math
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.func import functional_call

import tagged
from baselines import Model
from layout import from_kit, to_kit
from model import FORMS, QUANTITY
from stacked import Stacked

# Each is a text and its expression in prefix order.
PROBLEMS = [
    ("Mia has 7 pens and buys 3 more", "+ 7 3"),
    ("4 boxes hold 4 pens and 2 boxes hold 4 more", "+ * 4 4 * 2 4"),  # one value, three times
    ("a wheel is 9 wide", "* 3.14 ^ / 9 2 2"),  # constants; 2 is not in the text
    ("Mia has 6", "6"),  # one leaf
    ("5 8 and 1 more 12 hold 0.5 boxes", "- 12 / - 1 * + 5 - 8 ^ 0.5 2 3.14 + 1 12"),  # deep; 1 is a quantity
    ("Mia buys 0.25 and has 30 more pens", "/ 30 - 1 0.25"),  # 1 is a constant
    ("a wheel is a wheel", "* 3.14 2"),  # no quantity
]
CONSTANTS = [1, 3.14, 2]
# The batches of each epoch, and the share of the peak learning rate in each epoch.
EPOCHS = [{"rate": 1.0, "batches": [[0, 1, 2, 3, 4], [5, 6, 1]]}, {"rate": 0.5, "batches": [[4, 0, 5, 2], [3]]}]

SCR = {
    "quantityEmbedding": "rank", "embeddingSize": 5, "layers": 2, "hiddenSize": 6, "operatorSize": 4,
    "encoderDropout": 0, "dropout": 0, "variant": "shared", "alpha": 0.05, "pruningRate": 0.2, "threshold": "per-matrix",
    "learningRate": 0.01, "encoderLearningRate": None, "weightDecay": 0.1, "optimizer": "adamw",
}
SIZES = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 12,
         "max_position_embeddings": 18}
BERT = {"model_type": "bert", **SIZES, "type_vocab_size": 2, "layer_norm_eps": 1e-12}
ROBERTA = {"model_type": "roberta", **SIZES, "type_vocab_size": 1, "layer_norm_eps": 1e-5, "pad_token_id": 1}
CASES = {
    "recurrent-scr": (SCR, None),
    "recurrent-separate": ({**SCR, "variant": "separate", "pruningRate": 0, "layers": 1, "quantityEmbedding": "position"}, None),
    "recurrent-single": ({**SCR, "variant": "single", "alpha": 0, "pruningRate": 0, "optimizer": "adam",
                          "weightDecay": 0.01, "quantityEmbedding": "none"}, None),
    "transformer-scr": ({**SCR, "threshold": "global"}, BERT),
    "transformer-released": ({**SCR, "variant": "released", "threshold": "global"}, {**ROBERTA, "num_hidden_layers": 1}),
    "recurrent-forms": ({**SCR, "quantityForms": True, "layers": 1}, None),
    "adapter-scr": ({**SCR, "adapterRank": 4, "quantityForms": True, "threshold": "global"}, BERT),
    "adapter-single": ({**SCR, "adapterRank": 2, "variant": "single", "alpha": 0, "pruningRate": 0}, ROBERTA),
}
# These take one batch, and keep no final weights.
SHORT_CASES = {
    # The kit masks a frozen weight where this variant overwrites it, so only the passes can be compared.
    "adapter-released": ({**SCR, "adapterRank": 1, "variant": "released"}, {**BERT, "num_hidden_layers": 1}),
    "graph": ({**SCR, "encoder": "graph", "hiddenSize": 8, "layers": 1}, None),
    "deductive": ({**SCR, "decoder": "deductive", "ranker": True, "beamWidth": 2, "layers": 1}, None),
    "deductive-margin": ({**SCR, "decoder": "deductive", "loss": "margin"}, {**BERT, "num_hidden_layers": 1}),
    "sequence": ({**SCR, "decoder": "sequence", "ranker": True, "quantityEmbedding": "position", "layers": 1}, None),
    "ranker": ({**SCR, "ranker": True, "layers": 1}, None),
}
# These take one batch too, of tagged.py's problems.
ONE_LAYER = {**SCR, "layers": 1}
STACKED_CASES = {
    "stack-decoder": {**ONE_LAYER, "decoder": "stack"},
    "tree-decoder": {**ONE_LAYER, "decoder": "prefix"},
    "ape": {**ONE_LAYER, "blocks": "features", "decoder": "copying"},
    "tsn-md": {**ONE_LAYER, "decoder": "twin"},
    "multi-ed": {**ONE_LAYER, "blocks": "syntax", "decoder": "tree-and-sequence"},
    "ka-s2t": {**ONE_LAYER, "blocks": "knowledge", "decoder": "aggregating"},
    "nums2t": {**ONE_LAYER, "blocks": "knowledge+digits"},
    "ns-solver": {**ONE_LAYER, "blocks": "symbolic"},
}
ONE_BATCH = [{"rate": 1.0, "batches": [[0, 1, 2, 3, 4, 5, 6]]}]

WORDS = ["<s>", "<pad>", "</s>"] + sorted({word for text, _ in PROBLEMS for word in text.split() if word.isalpha()})


def read(text, prefix, framed):
    tokens = [WORDS.index(word) if word.isalpha() else QUANTITY for word in text.split()]
    gold = [float(item) if item[0].isdigit() else item for item in prefix.split()]
    return {
        "tokens": [0, *tokens, 2] if framed else tokens,
        "values": [float(word) for word in text.split() if not word.isalpha()],
        "prefix": gold,
        "judged": [[gold, True], [["-", 3.14, *gold], False]],
    }


def with_forms(problem):
    """Any forms will do, as the kit is given the same. A value keeps its own, so some rows are read many times."""
    return {**problem, "forms": [round(4 * value) % FORMS for value in problem["values"]]}


def mask_of(theta, config):
    """1 where the magnitude is at least the (⌊rate · n⌋ + 1)-th smallest.

    Only `released` prunes LayerNorm's gains, and no variant prunes adapters.
    """
    def threshold(tensors):
        magnitudes = torch.cat([tensor.flatten() for tensor in tensors]).abs().sort().values
        return magnitudes[math.floor(config["pruningRate"] * len(magnitudes))]

    kit = to_kit(theta)
    prunable = {name: w for name, w in kit.items() if w.dim() == 2 or (config["variant"] == "released" and name.endswith(".gain"))}
    prunable = {name: w for name, w in prunable.items() if ".adapter" not in name}
    masks = {name: w.abs() >= threshold(prunable.values() if config["threshold"] == "global" else [w]) for name, w in prunable.items()}
    return masks, from_kit({name: masks.get(name, torch.ones_like(w)) for name, w in kit.items()}, theta)


def loss_of(nodes, peer, config, problems):
    """L = (1/N) Σ −log p(y) + α · (16/B) · Σ ½ [KL(p‖peer) + KL(peer‖p)], and its two sums."""
    likelihood = sum(-log_p[right].logsumexp(0) for log_p, right in nodes)
    kl = torch.zeros(())
    for (log_p, _), (log_q, _) in zip(nodes, peer):
        kl = kl + 0.5 * ((log_p.exp() * (log_p - log_q)).sum() + (log_q.exp() * (log_q - log_p)).sum())
    margin = sum(log_p.max() - log_p[right].max() for log_p, right in nodes)
    loss = (margin if config.get("loss") == "margin" else likelihood) / len(nodes) + config["alpha"] * (16 / problems) * kl
    return loss, {"loss": loss.item(), "likelihood": likelihood.item(), "kl": kl.item(), "nodes": len(nodes)}


def loss_of_terms(terms, peer, config, problems):
    """Each term is its weight times its rows' mean. A head's KL is to its likelihood as the decoder's is to its own."""
    loss, sums, first = 0, {"likelihood": 0, "kl": 0, "nodes": 0}, next(iter(terms.values()))
    for (name, weight, kind), rows in terms.items():
        if kind == "loss":
            loss = loss + weight * torch.stack(rows).mean()
            continue
        alpha = config["alpha"] * len(first) / len(rows)
        own, own_sums = loss_of(rows, peer[name, weight, kind], {"alpha": alpha}, problems)
        loss = loss + weight * own
        if kind == "decisions":
            sums = {key: total + own_sums[key] for key, total in sums.items()}
    return loss, {"loss": loss.item(), **sums}


class Network:
    def __init__(self, config, hub_config, seed):
        is_stacked = config in [ONE_LAYER, *STACKED_CASES.values()]
        self.model = (Stacked(config, tagged.WORDS, CONSTANTS) if is_stacked else Model(config, WORDS, CONSTANTS, hub_config)).double()
        self.theta = dict(self.model.named_parameters())
        self.learned = {name: w for name, w in self.theta.items() if w.requires_grad}
        # Every weight is drawn large, biases, gains and the adapters' B too, so that no term of the equations can hide.
        generator = torch.Generator().manual_seed(seed)
        for name, w in self.theta.items():
            w.data.copy_(0.4 * torch.randn(w.shape, generator=generator) + 0.7 * ("LayerNorm.weight" in name))
            # Multi-E/D stacks a dozen ReLUs, and at this width nearly all their units would be dead.
            if name.startswith("syntax.") and name.endswith((".first", ".second", ".join.bias")):
                w.data.add_(0.6 if name.endswith(".bias") else 0.15)
        optimizer = torch.optim.AdamW if config["optimizer"] == "adamw" else torch.optim.Adam
        self.optimizer = optimizer(self.learned.values(), weight_decay=config["weightDecay"])
        self.mask = None
        self.unsteady = {name: torch.zeros_like(w, dtype=torch.bool) for name, w in self.theta.items()}

    def whole(self, batch):
        return self.model(batch)

    def masked(self, batch):
        return functional_call(self.model, {name: self.mask[name] * w for name, w in self.theta.items()}, (batch,))

    def overwritten(self, batch):
        for name, w in self.theta.items():
            w.data.mul_(self.mask[name])
        return self.model(batch)


def run(config, hub_config, epochs):
    a, b = Network(config, hub_config, 1), Network(config, hub_config, 2)
    # Each batch's steps in order: who learns, whose weights move, the learner's pass and the peer's.
    steps = {
        "shared": [("subnetwork", a, a.masked, a.whole), ("source", a, a.whole, a.masked)],
        "separate": [("subnetwork", b, b.whole, a.whole), ("source", a, a.whole, b.whole)],
        "single": [("source", a, a.whole, None)],
        "released": [("source", a, a.whole, a.overwritten), ("subnetwork", a, a.overwritten, a.whole)],
    }[config["variant"]]
    owners = {"source": a, **({"subnetwork": b} if config["variant"] == "separate" else {})}
    is_stacked = isinstance(a.model, Stacked)
    words = tagged.WORDS if is_stacked else WORDS
    problems = tagged.PROBLEMS if is_stacked else [read(text, prefix, framed=hub_config is not None) for text, prefix in PROBLEMS]
    if config.get("quantityForms"):
        problems = [with_forms(problem) for problem in problems]
    tensors, losses = {}, []

    def keep(group, kit):
        for name, tensor in kit.items():
            tensors[f"{group}/{name}"] = tensor.detach().to(torch.uint8 if tensor.dtype == torch.bool else torch.float32).contiguous()

    for role, network in owners.items():
        keep(f"initial/{role}", to_kit(network.theta))
    taught = problems
    if config.get("decoder") == "twin":
        teacher = Network(ONE_LAYER, None, 3)
        keep("teacher", to_kit(teacher.theta))
        taught = [{**problem, "q": [log_q.detach().exp() for log_q, _ in teacher.whole([problem])["first", 1, "decisions"]]}
                  for problem in problems]
    for number, epoch in enumerate(epochs):
        if config["variant"] == "shared" or (config["variant"] == "released" and number == 0):
            masks, a.mask = mask_of(a.theta, config)
            keep(f"mask{number}", masks)
        for indices in epoch["batches"]:
            batch = [taught[i] for i in indices]
            losses.append({})
            for role, network, learner, peer in steps:
                with torch.no_grad():
                    target = peer(batch) if config["alpha"] else []
                loss, losses[-1][role] = (loss_of_terms if is_stacked else loss_of)(learner(batch), target, config, len(batch))
                for w in network.learned.values():
                    w.grad = torch.zeros_like(w)
                loss.backward()
                for name, w in network.learned.items():
                    network.unsteady[name] |= (w.grad != 0) & (w.grad.abs() < 1e-13)
                if len(losses) == 1 and role == steps[0][0]:
                    keep("gradient", to_kit({name: w.grad for name, w in network.learned.items()}))
                network.optimizer.param_groups[0]["lr"] = config["learningRate"] * epoch["rate"]
                network.optimizer.step()
    # Softmax ignores what is added to all of attention's keys, such as their bias. The gradient of such a weight is
    # rounding error, which in single precision Adam scales up to whole steps. NaN marks these as not comparable.
    for role, network in owners.items() if epochs is EPOCHS else []:
        keep(f"final/{role}", to_kit({name: w.masked_fill(network.unsteady[name], math.nan) for name, w in network.theta.items()}))
    return tensors, {"config": config, "hubConfig": hub_config, "vocabulary": len(words), "constants": CONSTANTS,
                     "problems": problems, "words": words, "epochs": epochs, "losses": losses}


if __name__ == "__main__":
    every = {**CASES, **SHORT_CASES, **{case: (config, None) for case, config in STACKED_CASES.items()}}
    for case in sys.argv[1:] or every:
        config, hub_config = every[case]
        tensors, notes = run(config, hub_config and {**hub_config, "vocab_size": len(WORDS)}, EPOCHS if case in CASES else ONE_BATCH)
        save_file(tensors, Path(__file__).with_name(f"{case}.safetensors"), {"case": json.dumps(notes)})
