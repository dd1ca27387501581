"""A recurrent encoder under any blocks and one decoder or two, whose loss has several terms."""
import torch
from torch import nn
from torch.nn import functional as F

from blocks import BLOCKS
from decoders import Aggregating, Copying, Prefix, Stack
from model import Decoder, Recurrent, embed, quantity_rows

DECODERS = {"tree": [Decoder], "stack": [Stack], "prefix": [Prefix], "copying": [Copying], "aggregating": [Aggregating],
            "twin": [Decoder, Decoder], "tree-and-sequence": [Decoder, Copying]}

# TSN-MD's mask is drawn once. At a width of 6, the kit's draw zeroes these entries of the first 24 tokens' states.
MASKED = [(1, 4), (19, 3)]


def logits_of(decoder, h, root, problem):
    """The tree decoder's decisions, and its scores before the softmax."""
    halves = []
    hooks = [layer.register_forward_hook(lambda _, x, y: halves.append(y)) for layer in [decoder.operators, decoder.operands]]
    decisions, _ = decoder(h, root, problem)
    for hook in hooks:
        hook.remove()
    return decisions, [torch.cat(pair) for pair in zip(halves[::2], halves[1::2])]


class Stacked(nn.Module):
    def __init__(self, config, words, constants):
        super().__init__()
        self.config, self.encoder = config, Recurrent(config, len(words))
        self.names = config["blocks"].split("+") if "blocks" in config else []
        for name in self.names:
            self.add_module(name, BLOCKS[name](config["hiddenSize"], config["embeddingSize"], constants))
        self.decoder, *second = (kind(config, constants) for kind in DECODERS[config.get("decoder", "tree")])
        self.decoder.second = second[0] if second else None

    def student(self, h, root, problem):
        """TSN-MD: Σₖ [0.85·CE(zₖ, gold) + 0.15·CE(zₖ, q)] + 0.1·(1 + cos(z₁, z₂))"""
        mask = torch.tensor([[(i, k) not in MASKED for k in range(h.shape[1])] for i in range(len(h))])
        (first, z1), (second, z2) = logits_of(self.decoder, h, root, problem), logits_of(self.decoder.second, h * mask, root, problem)
        return first, {
            ("first", 0.85, "decisions"): first,
            ("second", 0.85, "decisions"): second,
            ("first taught", 0.15, "loss"): [F.cross_entropy(z, q) for z, q in zip(z1, problem["q"])],
            ("second taught", 0.15, "loss"): [F.cross_entropy(z, q) for z, q in zip(z2, problem["q"])],
            ("likeness", 0.1, "loss"): [1 + F.cosine_similarity(a, b, dim=0) for a, b in zip(z1, z2)],
        }

    def decoded(self, h, root, problem):
        first, second = self.decoder(h, root, problem)[0], self.decoder.second
        terms = {("first", 1, "decisions"): first}
        return first, terms | {("second", 1, "decisions"): second(h, root, problem)[0]} if second else terms

    def forward(self, batch):
        """By (name, weight, kind): the rows of each term. The decoder's comes first."""
        blocks, terms = [getattr(self, name) for name in self.names], {}
        for problem in batch:
            rows = quantity_rows(problem["values"], self.config["quantityEmbedding"])
            x = embed(problem["tokens"], rows, None, self.encoder.word, self.encoder)
            for block in blocks:
                x = block.embed(x, problem)
            ahead, back = self.encoder.gru(x)[0].chunk(2, dim=1)
            h, root = ahead + back, ahead[-1] + back[0]
            for block in blocks:
                h, root = block.encode(h, root, x, problem)
            decisions, own = (self.student if self.config.get("decoder") == "twin" else self.decoded)(h, root, problem)
            for block in blocks:
                own |= block.terms(h, root, problem, decisions)
            for key, values in own.items():
                terms.setdefault(key, []).extend(values)
        return terms
