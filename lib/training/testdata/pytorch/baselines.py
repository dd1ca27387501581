"""The baselines in PyTorch, written from their equations: one problem and one decision at a time, with no dropout."""
import itertools

import torch
from torch import nn

from model import OPERATORS, QUANTITY, Decoder, Recurrent, Score, Transformer, quantity_rows

FUNCTION_WORDS = {"a", "and", "has", "is"}


class Convolution(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.first, self.second = nn.Linear(d, d), nn.Linear(d, d // 4)

    def forward(self, A, H):
        return self.second(A @ self.first(A @ H).relu())


class Graph(Recurrent):
    def __init__(self, config, words):
        super().__init__(config, len(words))
        d, self.words = config["hiddenSize"], words
        self.comparison0, self.comparison1, self.cell0, self.cell1 = (Convolution(d) for _ in range(4))
        self.graphNorm, self.up, self.down = nn.LayerNorm(d, eps=1e-6), nn.Linear(d, d), nn.Linear(d, d)

    def graphs(self, tokens, values):
        """The texts have one clause each, so a cell is all of a text's content words, if it has a quantity."""
        value = dict(zip((i for i, token in enumerate(tokens) if token == QUANTITY), values))
        content = {i for i, token in enumerate(tokens) if value and token != QUANTITY and self.words[token] not in FUNCTION_WORDS}
        comparison, cell = torch.eye(len(tokens)).double(), torch.eye(len(tokens)).double()
        for i, j in itertools.permutations(range(len(tokens)), 2):
            comparison[i, j] = i in value and j in value and value[i] > value[j]
            near = abs(i - j) < 4 and (i in value and j in content or j in value and i in content)
            cell[i, j] = near or (i in content and j in content and tokens[i] == tokens[j])
        return comparison, cell

    def forward(self, tokens, rows, values):
        H, root = super().forward(tokens, rows)
        comparison, cell = self.graphs(tokens, values)
        heads = [self.comparison0(comparison, H), self.comparison1(comparison, H), self.cell0(cell, H), self.cell1(cell, H)]
        Z = self.graphNorm(torch.cat(heads, dim=1)) + H
        return self.down(self.up(Z).relu()) + Z, root


def tree_of(prefix):
    items = iter(prefix)

    def node():
        item = next(items)
        return (item, node(), node()) if item in OPERATORS else item

    return node()


def places_of(number, constants, values):
    return [len(constants) + i for i, value in enumerate(values) if value == number] or [constants.index(number)]


class Deductive(nn.Module):
    OPERATIONS = [*OPERATORS, "reversed -", "reversed /", "reversed ^"]

    def __init__(self, config, constants):
        super().__init__()
        d, self.constants = config["hiddenSize"], constants
        self.constant = nn.Embedding(len(constants), d)
        ffn = nn.ModuleList(nn.Linear(3 * d, d) for _ in self.OPERATIONS)
        self.relation = nn.ModuleDict({"ffn": ffn, "norm": nn.LayerNorm(d, eps=1e-12)})
        self.score = nn.Linear(d, 2)
        self.operand = nn.ModuleDict({"hidden": nn.Linear(d, d), "norm": nn.LayerNorm(d, eps=1e-12), "v": nn.Linear(d, 1, bias=False)})
        self.rationaliser = nn.GRUCell(d, d)

    def gold_steps(self, problem):
        """For each step, the (i, j, operation) that compute it."""
        tree, values = tree_of(problem["prefix"]), problem["values"]
        steps, known = [], {}

        def step(operator, lefts, rights):
            commutes = operator in "+*"
            steps.append([(min(a, b), max(a, b), operator if a <= b or commutes else f"reversed {operator}") for a in lefts for b in rights])
            return [len(self.constants) + len(values) + len(steps) - 1]

        def visit(node):
            if not isinstance(node, tuple):
                return places_of(node, self.constants, values)
            if node not in known:
                known[node] = step(node[0], visit(node[1]), visit(node[2]))
            return known[node]

        whole = visit(tree)
        if not steps:
            step("*", whole, [self.constants.index(1)])
        return steps

    def forward(self, h, root, problem):
        e = [*self.constant.weight, *(h[i] for i, token in enumerate(problem["tokens"]) if token == QUANTITY)]
        steps, decisions = self.gold_steps(problem), []
        for number, right in enumerate(steps):
            s = [self.operand["v"](self.operand["norm"](self.operand["hidden"](x).relu())) for x in e]
            results, scores = {}, {}
            for i, j in itertools.combinations_with_replacement(range(len(e)), 2):
                for operation, ffn in zip(self.OPERATIONS, self.relation["ffn"]):
                    r = results[i, j, operation] = self.relation["norm"](ffn(torch.cat([e[i], e[j], e[i] * e[j]])).relu())
                    for stops, score in enumerate(self.score(r) + s[i] + s[j]):
                        scores[i, j, operation, stops] = score
            order = list(scores)
            indices = {order.index((*step, number == len(steps) - 1)) for step in right}
            decisions.append((torch.stack(list(scores.values())).log_softmax(0), sorted(indices)))
            r = results[right[0]]
            e = [*(self.rationaliser(x, r) for x in e), r]
        return decisions, r


class Sequence(nn.Module):
    """The symbols are the end, the operators, the constants and 32 positions."""

    def __init__(self, config, constants):
        super().__init__()
        d, o, self.constants = config["hiddenSize"], config["operatorSize"], constants
        symbols = 6 + len(constants) + 32
        self.symbol, self.gru = nn.Embedding(symbols, o), nn.GRU(o + d, d, 2)
        self.attention, self.combine, self.output = Score(d, d), nn.Linear(2 * d, d), nn.Linear(d, symbols)

    def forward(self, h, root, problem):
        def postfix(node):
            if isinstance(node, tuple):
                return [*postfix(node[1]), *postfix(node[2]), [1 + OPERATORS.index(node[0])]]
            return [[6 + place for place in places_of(node, self.constants, problem["values"])]]

        decisions, previous, state = [], 0, None
        for right in [*postfix(tree_of(problem["prefix"])), [0]]:
            (s,), state = self.gru(torch.cat([self.symbol.weight[previous], root])[None], state)
            o = self.combine(torch.cat([s, self.attention(s, h).softmax(0) @ h])).tanh()
            decisions.append((self.output(o)[: 6 + len(self.constants) + len(problem["values"])].log_softmax(0), right))
            previous = right[0]
        return decisions, o


class Model(nn.Module):
    """Any encoder with any decoder, and perhaps a ranker, whose verdicts are decisions too."""

    def __init__(self, config, words, constants, hub_config):
        super().__init__()
        self.config = config
        if config.get("encoder") == "graph":
            self.encoder = Graph(config, words)
        else:
            self.encoder = Transformer(config, hub_config) if hub_config else Recurrent(config, len(words))
        self.decoder = {"tree": Decoder, "deductive": Deductive, "sequence": Sequence}[config.get("decoder", "tree")](config, constants)
        if config.get("ranker"):
            d = config["hiddenSize"]
            self.ranker = nn.ModuleDict({"hidden": nn.Linear(3 * d, d), "verdict": nn.Linear(d, 2)})

    def forward(self, batch):
        decisions = []
        for problem in batch:
            more = problem["values"] if isinstance(self.encoder, Graph) else problem.get("forms")
            h, root = self.encoder(problem["tokens"], quantity_rows(problem["values"], self.config["quantityEmbedding"]), more)
            decisions += self.decoder(h, root, problem)[0]
            for prefix, is_right in problem["judged"] if self.config.get("ranker") else []:
                _, s = self.decoder(h, root, {**problem, "prefix": prefix})
                verdict = self.ranker["verdict"](self.ranker["hidden"](torch.cat([s, root, s * root])).tanh())
                decisions.append((verdict.log_softmax(0), [int(is_right)]))
        return decisions
