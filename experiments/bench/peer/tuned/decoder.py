"""The tree decoder's equations. Each method takes a row for each of any number of nodes, from any problems."""
from collections import namedtuple
from itertools import chain

import numpy as np
import torch
import torch.nn.functional as F

from symbols import IMPOSSIBLE, QUANTITY
from tuned.pointwise import additive, dropout, gated
from tuned.indices import ranges, spans_of, upload
from tuned.recurrent import encode_recurrent
from tuned.transformer import encode_transformer
from tuned.weights import dense

# `operand_rows` are rows of [constants ; states].
Batch = namedtuple("Batch", "tokens forms token_spans operand_rows operand_spans")


def collate(examples, model):
    tokens = np.fromiter(chain.from_iterable(example["tokens"] for example in examples), np.int64)
    places = np.flatnonzero(tokens == QUANTITY)
    tokens[places] = [model["encoder"]["vocabulary"] + row for example in examples for row in example["quantityRows"]]
    forms = np.array([form for example in examples for form in example.get("quantityForms", [])], np.int64)
    constants = len(model["constants"])
    operand_spans = spans_of([constants + len(example["quantityRows"]) for example in examples])
    _, operand_rows = ranges(operand_spans.counts)
    operand_rows[operand_rows >= constants] = constants + places
    return Batch(tokens, forms, spans_of([len(example["tokens"]) for example in examples]), operand_rows, operand_spans)


class Decoder:
    """Encodes a batch, and computes the keys of its tokens and operands once."""

    def __init__(self, w, model, batch, encoder_rate=0.0, rate=0.0):
        encode = encode_recurrent if model["encoder"]["modelType"] == "recurrent" else encode_transformer
        self.w, self.batch, self.rate = w, batch, rate
        self.h, self.roots = encode(w, model["encoder"], batch, encoder_rate)
        self.device = self.h.device
        candidates = torch.cat([w["decoder.constant"], self.h]) if model["constants"] else self.h
        self.u = candidates.index_select(0, *upload(self.device, batch.operand_rows))
        self.h_keys = dense(w, "decoder.attention.key", self.h)
        self.u_keys = dense(w, "decoder.operands.key", dropout(self.u, rate))

    def layer(self, name, *parts):
        x = torch.cat(parts, 1) if len(parts) > 1 else parts[0]
        return dense(self.w, f"decoder.{name}", dropout(x, self.rate))

    def padded_scores(self, name, queries, keys, pairs):
        scores = additive(queries, keys, self.w[f"decoder.{name}.v"], pairs.queries, pairs.keys)
        return scores.new_full((pairs.shape[0] * pairs.shape[1],), IMPOSSIBLE).scatter_(0, pairs.slots, scores).view(pairs.shape)

    def left_goal(self, g):
        return gated(self.layer("goalLeft", g))

    def right_goal(self, t_left, g):
        return gated(self.layer("goalRight", t_left, g))

    def context(self, q, pairs):
        scores = self.padded_scores("attention", self.layer("attention.query", q), self.h_keys, pairs)
        a = scores.softmax(1).view(-1).gather(0, pairs.slots)
        return F.embedding_bag(pairs.keys, self.h, pairs.firsts, mode="sum", per_sample_weights=a)

    def log_probabilities(self, qc, pairs):
        z = dropout(qc, self.rate)
        operands = self.padded_scores("operands", dense(self.w, "decoder.operands.query", z), self.u_keys, pairs)
        return torch.cat([dense(self.w, "decoder.operators", z), operands], 1).log_softmax(1, torch.float32)

    def children(self, qc, operators):
        both = self.layer("children", qc, F.embedding(operators, self.w["decoder.operator"]))
        return gated(both.view(2 * len(both), -1)).view(len(both), 2, -1).unbind(1)

    def merge(self, operators, t_left, t_right):
        return gated(self.layer("merge", F.embedding(operators, self.w["decoder.operator"]), t_left, t_right))
