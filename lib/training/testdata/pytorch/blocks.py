"""The blocks of Ape, KA-S2T, NumS2T, Multi-E/D and NS-Solver, from their equations, for one problem at a time."""
import math
from collections import Counter

import torch
from torch import nn
from torch.nn import functional as F

from model import FORMS, OPERATORS, QUANTITY, Score, quantity_rows
from tagged import FORM_AND_KIND, PROBLEMS, TAGS


def table(rows, width):
    return nn.Parameter(torch.empty(rows, width))


def positions_of(problem):
    return [i for i, token in enumerate(problem["tokens"]) if token == QUANTITY]


def binary(two, holds):
    """Binary cross-entropy as a decision. The kit has two logits, and their difference is the one that counts."""
    logit = two[1] - two[0]
    return torch.stack([F.logsigmoid(-logit), F.logsigmoid(logit)]), [int(holds)]


class Block(nn.Module):
    def embed(self, x, problem):
        return x

    def encode(self, h, root, x, problem):
        return h, root

    def terms(self, h, root, problem, decisions):
        """By (name, weight, kind): this problem's rows of each term of the loss."""
        return {}


class Features(Block):
    def __init__(self, d, e, constants):
        super().__init__()
        self.form, self.rank, self.isBelowOne = table(1 + FORMS, e), table(33, e), table(3, e)
        self.resize, self.gru = nn.Linear(e, d), nn.GRU(d, d // 2, 2, bidirectional=True)
        self.summary, self.hidden, self.used = Score(d, d), nn.Linear(d, d), nn.Linear(d, 2)

    def embed(self, x, problem):
        rows = torch.zeros(len(x), 3, dtype=torch.long)  # Row 0 says that a token is no number.
        ranks = quantity_rows(problem["values"], "rank")
        for i, number, value, rank in zip(positions_of(problem), problem["numbers"], problem["values"], ranks):
            rows[i] = 1 + torch.tensor([FORM_AND_KIND[number][0], rank, 0 < value < 1])
        return x + self.form[rows[:, 0]] + self.rank[rows[:, 1]] + self.isBelowOne[rows[:, 2]]

    def encode(self, h, root, x, problem):
        states, final = self.gru(h + self.resize(x) / 2)
        return states, final[-2:].flatten()

    def terms(self, h, root, problem, decisions):
        summary = self.summary(root, h).softmax(0) @ h
        return {("used", 0.2, "auxiliary"): [binary(self.used(self.hidden(h[i] * summary).relu()), value in problem["prefix"])
                                             for i, value in zip(positions_of(problem), problem["values"])]}


class Knowledge(Block):
    def __init__(self, d, e, constants):
        super().__init__()
        self.u, self.v, self.join = table(d, 8), table(d, 8), nn.Linear(2 * d, d)
        self.transformer = nn.TransformerEncoderLayer(d, 1, 2 * d, dropout=0, norm_first=True, layer_norm_eps=1e-6)

    def graph(self, problem):
        words, tags, categories = problem["words"], problem["tags"], {}
        for i, (word, tag) in enumerate(zip(words, tags)):
            if i > 0 and tags[i - 1] == "quantity" and tag != "punctuation":
                categories.setdefault("units", []).append(i)
            if tag == "noun":
                categories.setdefault(word.removesuffix("s") if word.isascii() else word[-1], []).append(i)
        shared = [members for members in categories.values() if len({words[i] for i in members}) > 1]
        A = torch.eye(len(words) + len(shared), dtype=torch.bool)
        for node, members in enumerate(shared, len(words)):
            A[node, members] = A[members, node] = True
        categorised = sum(categories.values(), [])
        for i in categorised:
            A[i, [j for j in categorised if words[j] == words[i]]] = True
        return shared, A

    def encode(self, h, root, x, problem):
        shared, A = self.graph(problem)
        nodes = torch.stack([*h, *(h[members].mean(0) for members in shared)])
        heads = [F.leaky_relu((nodes @ u)[:, None] + (nodes @ v)[None], 0.1).masked_fill(~A, -math.inf).softmax(1) @ nodes
                 for u, v in zip(self.u.T, self.v.T)]
        d = h.shape[1]
        angles = torch.arange(len(nodes)).double()[:, None] / 10000 ** (torch.arange(0, d, 2).double() / d)
        position = torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)
        states = self.transformer(self.join(torch.cat([torch.stack(heads).mean(0), position], dim=1)))[: len(h)]
        return states, states.amax(0)


class Digits(Block):
    CHARACTERS = "0123456789.(/)%-"

    def __init__(self, d, e, constants):
        super().__init__()
        width = math.ceil(d / 4)
        self.character, self.gru = table(len(self.CHARACTERS), width), nn.GRU(width, width, 2, bidirectional=True)
        self.word, self.attention, self.join = nn.Linear(e, width), Score(width, width), nn.Linear(d + 2 * width, d)
        self.used, self.kind, self.size = nn.Linear(d, 2), nn.Linear(d, 5), table(d, 1)

    def encode(self, h, root, x, problem):
        def number(written):
            return self.gru(self.character[[self.CHARACTERS.index(character) for character in written]])[1][-2:].sum(0)

        n = torch.stack([number(word) if tag == "quantity" else self.word(row) for word, tag, row in zip(problem["words"], problem["tags"], x)])
        attended = torch.stack([self.attention(row, n).softmax(0) @ n for row in n])
        states = self.join(torch.cat([h, n, attended], dim=1))
        return states, states.amax(0)

    def terms(self, h, root, problem, decisions):
        value = dict(zip(positions_of(problem), problem["values"]))
        kinds = [FORM_AND_KIND[word][1] if value.get(i) in problem["prefix"] else 0 for i, word in enumerate(problem["words"])]
        s = (h @ self.size).flatten()
        return {
            ("used", 1, "auxiliary"): [binary(self.used(row), kind > 0) for row, kind in zip(h, kinds)],
            ("kind", 1, "auxiliary"): [(self.kind(row).log_softmax(0), [kind]) for row, kind in zip(h, kinds)],
            ("order", 1, "loss"): [(s[i] - s[j]).clamp(min=0) for i in value for j in value if value[i] < value[j]],
        }


class Convolution(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.first, self.second = table(d, d), table(d, d)

    def G(self, A, H):
        return (A @ (A @ H @ self.first).relu() @ self.second).relu()


class WordStage(Convolution):
    def __init__(self, d):
        super().__init__(d)
        self.join = nn.Linear(2 * d, d)

    def forward(self, A, H):
        return self.join(torch.cat([H, self.G(A, H)], dim=1)).relu()


class QuantityStage(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.greater, self.other, self.gate, self.join = Convolution(d), Convolution(d), nn.Linear(4 * d, d), nn.Linear(2 * d, d)

    def forward(self, greater, other, N):
        a, b = self.greater.G(greater, N), self.other.G(other, N)
        g = self.gate(torch.cat([a, b, a + b, a - b], dim=1)).sigmoid()
        return self.join(torch.cat([N, g * a + (1 - g) * b], dim=1)).relu()


class Syntax(Block):
    def __init__(self, d, e, constants):
        super().__init__()
        self.tag, self.words0, self.words1 = table(len(TAGS), e), WordStage(d), WordStage(d)
        self.quantities0, self.quantities1 = QuantityStage(d), QuantityStage(d)

    def embed(self, x, problem):
        return x + self.tag[[TAGS.index(tag) for tag in problem["tags"]]]

    def encode(self, H, root, x, problem):
        tags, index = problem["tags"], torch.arange(len(H))
        A = ((index[:, None] - index).abs() <= 1).double()
        clauses = [tags[:i].count("punctuation") for i in range(len(H))]
        for i, clause in enumerate(clauses):
            for verb in [j for j, tag in enumerate(tags) if tag == "verb" and clauses[j] == clause][:1]:
                A[i, verb] = A[verb, i] = 1
        D = torch.diag(A.sum(1) ** -0.5)
        H = self.words1(D @ A @ D, self.words0(D @ A @ D, H))

        positions, values = torch.tensor(positions_of(problem), dtype=torch.long), torch.tensor(problem["values"])
        is_greater, loops = values[:, None] > values, torch.eye(len(values), dtype=torch.bool)
        greater, other = (F.normalize((edges | loops).double(), p=1) for edges in [is_greater, ~is_greater])
        H = H.index_add(0, positions, self.quantities1(greater, other, self.quantities0(greater, other, H[positions])))
        return H, H.amax(0)


def tags_of(problem):
    return [TAGS.index(tag) for tag in problem["tags"]]


def nodes_of(problem):
    """The reverse model's symbols: five operators, one for any constant, and ten places."""
    values = problem["values"]
    return [OPERATORS.index(item) if item in OPERATORS else 6 + values.index(item) if item in values else 5 for item in problem["prefix"]]


def log_prior(sequence_of, symbols, problem):
    """Under a bigram model of all the problems, with add-one smoothing."""
    def bigrams(problem):
        return zip(["start", *sequence_of(problem)], sequence_of(problem))

    pairs = Counter(pair for each in PROBLEMS for pair in bigrams(each))
    firsts = Counter(a for a, _ in pairs.elements())
    return sum(math.log((pairs[a, b] + 1) / (firsts[a] + symbols)) for a, b in bigrams(problem))


class Reverse(nn.Module):
    def __init__(self, d):
        super().__init__()
        self.node, self.reader = table(16, d), nn.ModuleDict({"gru": nn.GRU(d, d, bidirectional=True)})
        self.tag, self.writer = table(len(TAGS) + 1, d), nn.GRU(d, d, 2)
        self.attention, self.combine, self.output = Score(d, d), nn.Linear(2 * d, d), nn.Linear(d, len(TAGS))

    def forward(self, problem):
        tree = sum(self.reader["gru"](self.node[nodes_of(problem)])[0].chunk(2, dim=1))
        decisions, previous, state = [], len(TAGS), None
        for tag in tags_of(problem):
            (s,), state = self.writer(self.tag[previous][None], state)
            o = self.combine(torch.cat([s, self.attention(s, tree).softmax(0) @ tree])).tanh()
            decisions.append((self.output(o).log_softmax(0), [tag]))
            previous = tag
        return decisions


class Symbolic(Block):
    def __init__(self, d, e, constants):
        super().__init__()
        self.known = constants
        self.count, self.positions, self.constants = nn.Linear(d, 2 * 16), nn.Linear(d, 2 * 64), nn.Linear(d, 2 * len(constants))
        self.reverse = Reverse(math.ceil(d / 2))

    def terms(self, h, root, problem, decisions):
        def asked(layer, holds):
            return [binary(two, holds(k)) for k, two in enumerate(layer(h.mean(0).sigmoid()).split(2))]

        def cross_entropy(decisions):
            return -sum(log_p[right].logsumexp(0) for log_p, right in decisions)

        def consistency(decisions):
            steps = [log_p[right].exp().sum() * math.prod(1 - p for k, p in enumerate(log_p.exp()) if k not in right) for log_p, right in decisions]
            return -torch.stack(steps).mean().log()

        reverse, values = self.reverse(problem), problem["values"]
        dual = log_prior(nodes_of, 16, problem) - cross_entropy(reverse) - log_prior(tags_of, len(TAGS), problem) + cross_entropy(decisions)
        return {
            ("count", 1, "auxiliary"): asked(self.count, lambda k: k == len(values)),
            ("positions", 1, "auxiliary"): asked(self.positions, lambda k: k in positions_of(problem)),
            ("constants", 1, "auxiliary"): asked(self.constants, lambda k: self.known[k] in problem["prefix"] and self.known[k] not in values),
            ("reverse", 1, "auxiliary"): reverse,
            ("dual", 0.0005, "loss"): [dual ** 2],
            ("consistency", 0.01, "loss"): [consistency(decisions)],
            ("reverse consistency", 0.1, "loss"): [consistency(reverse)],
        }


BLOCKS = {"features": Features, "knowledge": Knowledge, "digits": Digits, "syntax": Syntax, "symbolic": Symbolic}
