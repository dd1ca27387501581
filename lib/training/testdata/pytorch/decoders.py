"""The decoders of StackDecoder, Tree-Decoder, Ape and KA-S2T, from their equations, for one decision at a time.

Like model.py's, each gives its decisions, as log-probabilities with the right symbols, and then a state.
"""
import torch
from torch import nn

from baselines import places_of, tree_of
from blocks import positions_of
from model import OPERATORS, Gate, Score


def postfix(node):
    return [*postfix(node[1]), *postfix(node[2]), node[0]] if isinstance(node, tuple) else [node]


class Pointing(nn.Module):
    """What they share: attention over the text, and the operand pointer."""

    def __init__(self, d, query, constants):
        super().__init__()
        self.constants, self.constant = constants, nn.Embedding(len(constants), d)
        self.attention, self.operands = Score(d, d), Score(query, d)

    def context(self, query, h):
        return self.attention(query, h).softmax(0) @ h

    def vectors(self, h, problem):
        return [*self.constant.weight, *(h[i] for i in positions_of(problem))]

    def right(self, item, problem, actions):
        """The symbols are the `actions`, and then the operands."""
        if item in actions:
            return [actions.index(item)]
        return [len(actions) + place for place in places_of(item, self.constants, problem["values"])]


class Stack(Pointing):
    ACTIONS = ["stop", *OPERATORS]  # and then to push

    def __init__(self, config, constants):
        d = config["hiddenSize"]
        super().__init__(d, 4 * d, constants)
        self.cell, self.actionGates, self.operandGates = nn.GRUCell(d, d), nn.Linear(4 * d, 3), nn.Linear(4 * d, 3)
        self.hidden, self.actions = nn.Linear(4 * d, d), nn.Linear(d, len(self.ACTIONS) + 1)
        self.apply1 = nn.ModuleList(nn.Linear(2 * d, d) for _ in OPERATORS)
        self.apply2 = nn.ModuleList(nn.Linear(d, d) for _ in OPERATORS)

    def forward(self, h, s, problem):
        u, zero = self.vectors(h, problem), torch.zeros_like(s)
        decisions, stack, produced = [], [], zero
        for item in [*postfix(tree_of(problem["prefix"])), "stop"]:
            s = self.cell(produced, s)
            parts = [s, torch.cat([*reversed(stack), zero, zero][:2]), self.context(s, h)]

            def f(gates):
                return torch.cat([g * part for g, part in zip(gates(torch.cat(parts)).sigmoid(), parts)])

            action = self.actions(self.hidden(f(self.actionGates)).relu()).log_softmax(0)
            operand = self.operands(f(self.operandGates), u).log_softmax(0)
            right = self.right(item, problem, self.ACTIONS)
            # The sum of the action's and the operand's cross-entropies is that of this one distribution.
            decisions.append((torch.cat([action[:-1], action[-1] + operand]), right))
            if item in OPERATORS:
                b, a, k = stack.pop(), stack.pop(), OPERATORS.index(item)
                produced = self.apply2[k](self.apply1[k](torch.cat([a, b])).relu()).tanh()
            elif item != "stop":
                produced = u[right[0] - len(self.ACTIONS)]
            stack.append(produced)
        return decisions, s


class Prefix(Pointing):
    def __init__(self, config, constants):
        d = config["hiddenSize"]
        super().__init__(d, 2 * d, constants)
        self.symbol, self.cell, self.operators = nn.Embedding(6, d), nn.GRUCell(3 * d, d), nn.Linear(2 * d, 5)

    def forward(self, h, s, problem):
        u, missing = self.vectors(h, problem), self.symbol.weight[5]
        decisions, previous = [], missing

        def write(node, parent, sibling):
            """It gives the subtree's last leaf."""
            nonlocal s, previous
            s = own = self.cell(torch.cat([parent, sibling, previous]), s)
            z = torch.cat([s, self.context(s, h)])
            right = self.right(node[0] if isinstance(node, tuple) else node, problem, OPERATORS)
            decisions.append((torch.cat([self.operators(z), self.operands(z, u)]).log_softmax(0), right))
            previous = [*self.symbol.weight[:5], *u][right[0]]
            return write(node[2], own, write(node[1], own, missing)) if isinstance(node, tuple) else previous

        write(tree_of(problem["prefix"]), missing, missing)
        return decisions, s


class Copying(Pointing):
    GENERATED = ["end", *OPERATORS]

    def __init__(self, config, constants):
        d = config["hiddenSize"]
        super().__init__(d, d, constants)
        self.symbol, self.layer1, self.layer2 = nn.Embedding(6, d), nn.GRUCell(2 * d, d), nn.GRUCell(d, d)
        self.attentional, self.generate = nn.Linear(2 * d, d), nn.Linear(d, 6)

    def forward(self, h, root, problem):
        u = self.vectors(h, problem)
        decisions, y, o, s1, s2 = [], self.symbol.weight[0], torch.zeros_like(root), root, root
        for item in [*postfix(tree_of(problem["prefix"])), "end"]:
            s1 = self.layer1(torch.cat([y, o]), s1)
            s2 = self.layer2(s1, s2)
            o = self.attentional(torch.cat([s2, self.context(s2, h)])).tanh()
            right = self.right(item, problem, self.GENERATED)
            decisions.append((torch.cat([self.generate(o), self.operands(o, u)]).log_softmax(0), right))
            y = [*self.symbol.weight, *u][right[0]]
        return decisions, o


class Aggregating(Pointing):
    def __init__(self, config, constants):
        d = config["hiddenSize"]
        super().__init__(d, 2 * d, constants)
        self.operator, self.operators = nn.Embedding(5, d), nn.Linear(2 * d, 5)
        self.goalLeft, self.goalRight = Gate(d, d), Gate(2 * d, d)
        self.childLeft, self.childRight = nn.Linear(3 * d, d), nn.Linear(3 * d, d)
        self.aggregate1, self.aggregate2 = nn.Linear(d, d), nn.Linear(d, d)

    def forward(self, h, root, problem):
        u, decisions, S = self.vectors(h, problem), [], []
        edges = torch.eye(len(problem["prefix"])).double()

        def write(node, g, parent):
            nonlocal S
            q = self.goalLeft(g) if parent is None else self.goalRight(S[parent], g)
            z = torch.cat([q, self.context(q, h)])
            right = self.right(node[0] if isinstance(node, tuple) else node, problem, OPERATORS)
            decisions.append((torch.cat([self.operators(z), self.operands(z, u)]).log_softmax(0), right))

            own, vector = len(S), [*self.operator.weight, *u][right[0]]
            if parent is not None:
                edges[own, parent] = edges[parent, own] = 1
            A = edges[: own + 1, : own + 1]
            mean = A / A.sum(1, keepdim=True)
            S = self.aggregate2(mean @ self.aggregate1(mean @ torch.stack([*S, vector])).relu()).relu()
            if isinstance(node, tuple):
                write(node[1], self.childLeft(torch.cat([z, vector])).tanh(), own)
                write(node[2], self.childRight(torch.cat([z, vector])).tanh(), own)

        write(tree_of(problem["prefix"]), root, None)
        return decisions, None
