"""The model in PyTorch, written from the equations and sharing nothing with the kit's code.

It takes one problem at a time and one node at a time, by recursion, with no batching and no dropout. The encoders
are PyTorch's own GRU and transformers' own models.
"""
import torch
from torch import nn
from transformers import AutoConfig, AutoModel

OPERATORS = ["+", "-", "*", "/", "^"]
QUANTITY = -1
FORMS = 22


def quantity_rows(values, kind):
    if kind == "none":
        return [0] * len(values)
    rows = range(len(values)) if kind == "position" else [sorted(set(values)).index(v) for v in values]
    return [min(row, 31) for row in rows]


def embed(tokens, rows, forms, words, encoder):
    quantities = iter(encoder.quantity.weight[rows] + (encoder.form.weight[forms] if forms else 0))
    return torch.stack([next(quantities) if t == QUANTITY else words.weight[t] for t in tokens])


class Adapter(nn.Module):
    """LoRA: freezes the matrices of linear layers that read the same x, and adds to each its share of (x·A)·B."""

    def __init__(self, linears, rank):
        super().__init__()
        self.adapterIn = nn.Parameter(torch.empty(linears[0].in_features, rank))
        self.adapterOut = nn.Parameter(torch.empty(rank, len(linears) * linears[0].out_features))
        for i, linear in enumerate(linears):
            linear.weight.requires_grad_(False)
            linear.register_forward_hook(
                lambda _, x, y, i=i: y + (x[0] @ self.adapterIn @ self.adapterOut).chunk(len(linears), -1)[i])


class Recurrent(nn.Module):
    def __init__(self, config, vocabulary):
        super().__init__()
        e = config["embeddingSize"]
        self.word = nn.Embedding(vocabulary, e)
        self.quantity = nn.Embedding(1 if config["quantityEmbedding"] == "none" else 32, e)
        self.gru = nn.GRU(e, config["hiddenSize"], config["layers"], bidirectional=True)
        if config.get("quantityForms"):
            self.form = nn.Embedding(FORMS, e)

    def forward(self, tokens, rows, forms=None):
        ahead, back = self.gru(embed(tokens, rows, forms, self.word, self))[0].chunk(2, dim=1)
        return ahead + back, ahead[-1] + back[0]


class Transformer(nn.Module):
    def __init__(self, config, hub_config):
        super().__init__()
        hub_config = AutoConfig.for_model(**hub_config, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
        self.body = AutoModel.from_config(hub_config, add_pooling_layer=False, attn_implementation="eager")
        self.quantity = nn.Embedding(32, hub_config.hidden_size)
        self.projection = nn.Linear(hub_config.hidden_size, config["hiddenSize"])
        if config.get("quantityForms"):
            self.form = nn.Embedding(FORMS, hub_config.hidden_size)
        if config.get("adapterRank"):
            self.adapt(config["adapterRank"])

    def adapt(self, rank):
        for table in self.body.embeddings.children():
            table.requires_grad_(not isinstance(table, nn.Embedding))
        for number, layer in enumerate(self.body.encoder.layer):
            attention = layer.attention.self
            linears = {"qkv": [attention.query, attention.key, attention.value], "out": [layer.attention.output.dense],
                       "up": [layer.intermediate.dense], "down": [layer.output.dense]}
            self.add_module(f"layer{number}", nn.ModuleDict({name: Adapter(each, rank) for name, each in linears.items()}))

    def forward(self, tokens, rows, forms=None):
        x = embed(tokens, rows, forms, self.body.embeddings.word_embeddings, self)
        h = self.projection(self.body(inputs_embeds=x[None]).last_hidden_state[0].relu())
        return h, h[0]


class Gate(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        self.value, self.opening = nn.Linear(inputs, outputs), nn.Linear(inputs, outputs)

    def forward(self, *parts):
        x = torch.cat(parts)
        return self.value(x).tanh() * self.opening(x).sigmoid()


class Score(nn.Module):
    """vᵀ tanh(W [query ; key] + b) for each key."""

    def __init__(self, queries, d):
        super().__init__()
        self.W, self.v = nn.Linear(queries + d, d), nn.Linear(d, 1, bias=False)

    def forward(self, query, keys):
        return torch.cat([self.v(self.W(torch.cat([query, key])).tanh()) for key in keys])


class Decoder(nn.Module):
    def __init__(self, config, constants):
        super().__init__()
        d, o = config["hiddenSize"], config["operatorSize"]
        self.constants = constants
        self.operator, self.constant = nn.Embedding(5, o), nn.Embedding(len(constants), d)
        self.goalLeft, self.goalRight = Gate(d, d), Gate(2 * d, d)
        self.attention, self.operands = Score(d, d), Score(2 * d, d)
        self.operators = nn.Linear(2 * d, 5)
        self.childLeft, self.childRight, self.merge = Gate(2 * d + o, d), Gate(2 * d + o, d), Gate(o + 2 * d, d)

    def right_symbols(self, item, values):
        """A literal is every quantity of that value, and a constant only if there is none."""
        if item in OPERATORS:
            return [OPERATORS.index(item)]
        matches = [5 + len(self.constants) + i for i, value in enumerate(values) if value == item]
        return matches or [5 + self.constants.index(item)]

    def forward(self, h, root, problem):
        """Each node's log-probabilities and its right symbols, in pre-order, under teacher forcing; and the whole tree's vector."""
        u = [*self.constant.weight, *(h[i] for i, token in enumerate(problem["tokens"]) if token == QUANTITY)]
        prefix, nodes = iter(problem["prefix"]), []

        def subtree(g, t_sibling):
            q = self.goalLeft(g) if t_sibling is None else self.goalRight(t_sibling, g)
            c = self.attention(q, h).softmax(0) @ h
            z = torch.cat([q, c])
            right = self.right_symbols(next(prefix), problem["values"])
            nodes.append((torch.cat([self.operators(z), self.operands(z, u)]).log_softmax(0), right))
            if right[0] >= 5:
                return u[right[0] - 5]
            e = self.operator.weight[right[0]]
            t_left = subtree(self.childLeft(q, c, e), None)
            t_right = subtree(self.childRight(q, c, e), t_left)
            return self.merge(e, t_left, t_right)

        whole = subtree(root, None)
        return nodes, whole
