"""The tree decoder as the field writes it: a padded batch, one step for each node, and a stack for each problem.

As in published GTS code, attention and the operand scores apply their layers to concatenations at every step. Unlike
there, the problems that merge subtrees at a step do so together, and a gate's two matrices are one.
"""
from collections import namedtuple

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from field.encoders import Recurrent, Transformer
from symbols import IMPOSSIBLE, OPERATORS, QUANTITY

Batch = namedtuple("Batch", "tokens lengths places counts targets")
Memory = namedtuple("Memory", "h no_token u no_operand")
# An operator whose subtree is unfinished. Stacks are linked lists, so that a beam's hypotheses can share them.
Pending = namedtuple("Pending", "embedding g_right t_left above")


def collate(examples, vocabulary, device):
    tokens, places = [], []
    for example in examples:
        ids = torch.tensor(example["tokens"])
        places.append((ids == QUANTITY).nonzero()[:, 0])
        ids[places[-1]] = vocabulary + torch.tensor(example["quantityRows"], dtype=torch.long)
        tokens.append(ids)
    sizes = lambda rows: torch.tensor([len(row) for row in rows])
    padded = lambda rows: pad_sequence(rows, batch_first=True).to(device)
    return Batch(padded(tokens), sizes(tokens), padded(places), sizes(places), [example["target"] for example in examples])


class Gate(nn.Linear):
    def __init__(self, inputs, outputs):
        super().__init__(inputs, 2 * outputs)

    def forward(self, x):
        value, opening = super().forward(x).chunk(2, dim=-1)
        return value.tanh() * opening.sigmoid()


class Score(nn.Module):
    def __init__(self, queries, d):
        super().__init__()
        self.W, self.v = nn.Linear(queries + d, d), nn.Linear(d, 1, bias=False)

    def forward(self, query, keys, absent):
        pairs = torch.cat([query[:, None].expand(-1, keys.shape[1], -1), keys.expand(len(query), -1, -1)], dim=2)
        return self.v(self.W(pairs).tanh())[..., 0].masked_fill(absent, IMPOSSIBLE)


class Solver(nn.Module):
    def __init__(self, model, config):
        super().__init__()
        d, o = model["hiddenSize"], model["operatorSize"]
        encoder = Recurrent if model["encoder"]["modelType"] == "recurrent" else Transformer
        self.encoder, self.D = encoder(model, config["encoderDropout"]), nn.Dropout(config["dropout"])
        self.operator, self.constant = nn.Embedding(OPERATORS, o), nn.Embedding(len(model["constants"]), d)
        self.goalLeft, self.goalRight = Gate(d, d), Gate(2 * d, d)
        self.attention, self.operands, self.operators = Score(d, d), Score(2 * d, d), nn.Linear(2 * d, OPERATORS)
        self.childLeft, self.childRight, self.merge = (Gate(2 * d + o, d) for _ in range(3))

    def encode(self, batch):
        h, roots = self.encoder(batch.tokens, batch.lengths)
        constants = self.constant.weight.expand(len(h), -1, -1)
        u = torch.cat([constants, h.gather(1, batch.places[..., None].expand(-1, -1, h.shape[2]))], dim=1)
        beyond = lambda x, counts: (torch.arange(x.shape[1]) >= counts[:, None]).to(x.device)
        return Memory(h, beyond(h, batch.lengths), u, beyond(u, batch.counts + constants.shape[1])), roots

    def predict(self, memory, states):
        """Log-probabilities for the next node of each state, which is what the node is handed and its stack."""
        q = [None] * len(states)
        rights = [i for i, (_, stack) in enumerate(states) if stack and stack.t_left is not None]
        lefts = [i for i in range(len(states)) if i not in rights]
        for rows, gate, parts in [(lefts, self.goalLeft, lambda g, _: [g]), (rights, self.goalRight, lambda g, stack: [stack.t_left, g])]:
            if rows:
                for i, goal in zip(rows, self.gated(gate, [parts(*states[i]) for i in rows])):
                    q[i] = goal
        q = torch.stack(q)
        a = self.attention(self.D(q), memory.h, memory.no_token).softmax(1)
        c = (a[:, None] @ memory.h)[:, 0]
        z = self.D(torch.cat([q, c], dim=1))
        scores = torch.cat([self.operators(z), self.operands(z, self.D(memory.u), memory.no_operand)], dim=1)
        return scores.log_softmax(1), q, c

    def gated(self, gate, rows):
        return gate(self.D(torch.cat([torch.stack(column) for column in zip(*rows)], dim=1))).unbind()

    def advance(self, memory, states, q, c, symbols):
        """The states after each has taken its symbol. A state whose symbol is None, or whose tree ends, stays."""
        states = list(states)
        operators = [i for i, symbol in enumerate(symbols) if symbol is not None and symbol < OPERATORS]
        if operators:
            e = self.operator(torch.tensor([symbols[i] for i in operators], device=q.device))
            x = self.D(torch.cat([q[operators], c[operators], e], dim=1))
            for i, embedding, g_left, g_right in zip(operators, e, self.childLeft(x), self.childRight(x)):
                states[i] = (g_left, Pending(embedding, g_right, None, states[i][1]))

        leaves = [i for i, symbol in enumerate(symbols) if symbol is not None and symbol >= OPERATORS]
        u = memory.u.expand(len(states), -1, -1)[leaves, [symbols[i] - OPERATORS for i in leaves]]
        climbing = {i: (t, states[i][1]) for i, t in zip(leaves, u)}
        while merging := {i: (t, stack) for i, (t, stack) in climbing.items() if stack and stack.t_left is not None}:
            merged = self.gated(self.merge, [[stack.embedding, stack.t_left, t] for t, stack in merging.values()])
            climbing.update({i: (t, stack.above) for (i, (_, stack)), t in zip(merging.items(), merged)})
        for i, (t, stack) in climbing.items():
            if stack:
                states[i] = (stack.g_right, stack._replace(t_left=t))
        return states

    def forward(self, batch):
        """Teacher-forced log-probabilities of the real nodes, problem by problem: [nodes, symbols]"""
        memory, roots = self.encode(batch)
        states, steps = [(root, None) for root in roots], []
        sizes = [len(target) for target in batch.targets]
        for node in range(max(sizes)):
            log_p, q, c = self.predict(memory, states)
            steps.append(log_p)
            symbols = [target[node][0] if node < len(target) - 1 else None for target in batch.targets]
            states = self.advance(memory, states, q, c, symbols)
        return torch.stack(steps, dim=1)[torch.arange(max(sizes)) < torch.tensor(sizes)[:, None]]

    def search(self, batch, width, max_nodes):
        """The likeliest tree for a batch of one problem. Its hypotheses go through the decoder together."""
        memory, roots = self.encode(batch)
        states, beam, best = [(roots[0], None)], [([], 1, 0.0)], (None, -float("inf"))
        while True:
            log_p, q, c = self.predict(memory, states)
            totals = log_p + torch.tensor([total for _, _, total in beam], device=q.device)[:, None]
            for row, (symbols, unfilled, _) in enumerate(beam):
                if len(symbols) + unfilled + 2 > max_nodes:
                    totals[row, :OPERATORS] = IMPOSSIBLE
            top, going = totals.flatten().topk(min(width, totals.numel())), []
            for total, index in zip(top.values.tolist(), top.indices.tolist()):
                row, symbol = divmod(index, totals.shape[1])
                symbols, unfilled = beam[row][0] + [symbol], beam[row][1] + (1 if symbol < OPERATORS else -1)
                if total <= max(best[1], IMPOSSIBLE):
                    break
                if unfilled == 0:
                    best = (symbols, total)
                else:
                    going.append((row, (symbols, unfilled, total)))
            if not going:
                return best[0]
            rows, beam = [row for row, _ in going], [hypothesis for _, hypothesis in going]
            states = self.advance(memory, [states[row] for row in rows], q[rows], c[rows], [h[0][-1] for h in beam])
