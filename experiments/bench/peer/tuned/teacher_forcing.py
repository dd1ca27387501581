"""Scores known trees a level at a time: subtrees are merged bottom-up, and then goals are handed top-down."""
from dataclasses import dataclass

import numpy as np
import torch

from symbols import IMPOSSIBLE, OPERATORS
from tuned.indices import pairs_of, upload


@dataclass(slots=True)
class Node:
    problem: int
    # The right symbols. The first is the one that is taken.
    symbols: list
    left: "Node" = None
    right: "Node" = None
    height: int = 0
    # Its subtree's row in the table of all subtrees, which starts with the operands.
    t: int = -1


class Plan:
    """The indices of a batch's trees. They are worked out once for all the passes over it."""

    def __init__(self, examples, batch, device):
        by_height = {}

        def read(problem, symbols, is_needed):
            node = Node(problem, next(symbols))
            if node.symbols[0] >= OPERATORS:
                node.t = batch.operand_spans.starts[problem] + node.symbols[0] - OPERATORS
                return node
            node.left, node.right = read(problem, symbols, True), read(problem, symbols, is_needed)
            node.height = 1 + max(node.left.height, node.right.height)
            if is_needed:
                by_height.setdefault(node.height, []).append(node)
            return node

        level = [read(problem, iter(example["target"]), False) for problem, example in enumerate(examples)]

        self.merges, rows = [], len(batch.operand_rows)
        for _, nodes in sorted(by_height.items()):
            for row, node in enumerate(nodes, rows):
                node.t = row
            rows += len(nodes)
            self.merges.append(upload(device, *zip(*((n.symbols[0], n.left.t, n.right.t) for n in nodes))))

        self.levels, nodes = [], []
        while level:
            nodes += level
            pairs = pairs_of(batch.token_spans, [node.problem for node in level], device)
            operators = [(row, node.symbols[0], node.left.t) for row, node in enumerate(level) if node.left]
            self.levels.append((pairs, upload(device, *zip(*operators)) if operators else None))
            level = [node.left for node in level if node.left] + [node.right for node in level if node.right]

        self.operand_pairs = pairs_of(batch.operand_spans, [node.problem for node in nodes], device)
        only_right = np.full((len(nodes), OPERATORS + self.operand_pairs.shape[1]), IMPOSSIBLE, np.float32)
        for row, node in enumerate(nodes):
            only_right[row, node.symbols] = 0
        self.only_right = torch.from_numpy(only_right).to(device, non_blocking=True)


def teacher_force(decoder, plan):
    """Log-probabilities for every node, level by level: [nodes, symbols]"""
    t = decoder.u
    for operators, lefts, rights in plan.merges:
        t = torch.cat([t, decoder.merge(operators, t.index_select(0, lefts), t.index_select(0, rights))])

    q, levels = decoder.left_goal(decoder.roots), []
    for pairs, parents in plan.levels:
        levels.append(torch.cat([q, decoder.context(q, pairs)], 1))
        if parents:
            rows, operators, lefts = parents
            g_left, g_right = decoder.children(levels[-1].index_select(0, rows), operators)
            q = torch.cat([decoder.left_goal(g_left), decoder.right_goal(t.index_select(0, lefts), g_right)])
    return decoder.log_probabilities(torch.cat(levels), plan.operand_pairs)
