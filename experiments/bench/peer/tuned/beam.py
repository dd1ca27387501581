"""Beam search for a whole batch at once. Only live hypotheses are computed, and their books are kept in arrays."""
import numpy as np
import torch

from symbols import IMPOSSIBLE, OPERATORS
from tuned.indices import pairs_of, upload

# A hypothesis's stack has a row for each operator whose subtree is unfinished. These are its columns.
OPERATOR, G_RIGHT, T_LEFT = range(3)
NONE = -1


class Vectors:
    """A table of all the goals and subtrees so far, to which hypotheses refer by row."""

    def __init__(self, first):
        self.table, self.size = first, len(first)

    def add(self, vectors):
        start, self.size = self.size, self.size + len(vectors)
        if self.size > len(self.table):
            grown = vectors.new_empty(4 * self.size, vectors.shape[1])
            grown[:start] = self.table[:start]
            self.table = grown
        self.table[start:self.size] = vectors
        return np.arange(start, self.size)

    def read(self, *rows):
        return [self.table.index_select(0, each) for each in upload(self.table.device, *rows)]


class Hypotheses:
    """Unfinished trees of equal length. Each field has a row for each."""

    def __init__(self, **fields):
        vars(self).update(fields)

    def take(self, rows):
        return Hypotheses(**{name: field[rows] for name, field in vars(self).items()})

    def top(self, rows):
        return self.stack[rows, self.depth[rows] - 1]

    def with_left_subtree(self, rows):
        return rows[(self.depth[rows] > 0) & (self.top(rows)[:, T_LEFT] != NONE)]


def goals(decoder, vectors, live):
    """The hypotheses, with those at a right child last, and their goals."""
    rights = live.with_left_subtree(np.arange(len(live.g)))
    lefts = np.delete(np.arange(len(live.g)), rights)
    g_left, t_left, g_right = vectors.read(live.g[lefts], live.top(rights)[:, T_LEFT], live.g[rights])
    q = [decoder.left_goal(g_left)] if len(lefts) else []
    if len(rights):
        q.append(decoder.right_goal(t_left, g_right))
    return live.take(np.concatenate([lefts, rights])), torch.cat(q)


def best_extensions(live, totals, problems, width):
    """For each problem, best first, the extensions' hypotheses, symbols and totals: [problems, width] each."""
    grid = np.full((problems, width, totals.shape[1]), IMPOSSIBLE)
    rows = np.zeros((problems, width), np.int64)
    grid[live.problem, live.rank], rows[live.problem, live.rank] = totals, np.arange(len(totals))
    best, places = (x.numpy() for x in torch.from_numpy(grid).flatten(1).topk(width))
    ranks, symbols = np.divmod(places, totals.shape[1])
    return np.take_along_axis(rows, ranks, 1), symbols, best


def descend(decoder, vectors, live, rows, qc, symbols):
    g_left, g_right = decoder.children(qc, *upload(decoder.device, symbols))
    live.g[rows] = vectors.add(g_left)
    live.stack[rows, live.depth[rows]] = np.stack([symbols, vectors.add(g_right), np.full(len(rows), NONE)], 1)
    live.depth[rows] += 1


def ascend(decoder, vectors, live, rows, symbols):
    t = np.zeros_like(live.g)
    t[rows] = decoder.batch.operand_spans.starts[live.problem[rows]] + symbols - OPERATORS
    while len(merging := live.with_left_subtree(rows)):
        top = live.top(merging)
        merged = decoder.merge(*upload(decoder.device, top[:, OPERATOR]), *vectors.read(top[:, T_LEFT], t[merging]))
        t[merging] = vectors.add(merged)
        live.depth[merging] -= 1
    live.stack[rows, live.depth[rows] - 1, T_LEFT] = t[rows]
    live.g[rows] = live.top(rows)[:, G_RIGHT]


def search(decoder, width, max_nodes):
    """Each problem's likeliest tree."""
    batch, count, vectors = decoder.batch, len(decoder.roots), Vectors(decoder.u)
    zeros = lambda *shape: np.zeros((count, *shape), np.int64)
    live = Hypotheses(problem=np.arange(count), rank=zeros(), total=np.zeros(count), unfilled=zeros() + 1, symbols=zeros(0),
                      g=vectors.add(decoder.roots), stack=zeros(max_nodes // 2 + 1, 3), depth=zeros())
    trees, bars = [None] * count, np.full(count, IMPOSSIBLE / 2)
    while len(live.g):
        live, q = goals(decoder, vectors, live)
        qc = torch.cat([q, decoder.context(q, pairs_of(batch.token_spans, live.problem, decoder.device))], 1)
        log_p = decoder.log_probabilities(qc, pairs_of(batch.operand_spans, live.problem, decoder.device))
        totals = log_p.cpu().numpy() + live.total[:, None]
        totals[live.symbols.shape[1] + live.unfilled + 2 > max_nodes, :OPERATORS] = IMPOSSIBLE
        parents, symbols, totals = best_extensions(live, totals, count, width)

        unfilled = live.unfilled[parents] + np.where(symbols < OPERATORS, 1, -1)
        for problem, rank in zip(*np.nonzero((unfilled == 0) & (totals > bars[:, None]))):
            if totals[problem, rank] > bars[problem]:
                bars[problem] = totals[problem, rank]
                trees[problem] = [*live.symbols[parents[problem, rank]].tolist(), int(symbols[problem, rank])]

        # Probabilities only fall, so a hypothesis that is behind a finished tree is dropped.
        going = np.nonzero((unfilled > 0) & (totals > bars[:, None]))
        parents, symbols = parents[going], symbols[going]
        live = live.take(parents)
        live.rank, live.total, live.unfilled = going[1], totals[going], unfilled[going]
        live.symbols = np.column_stack([live.symbols, symbols])
        operators, leaves = np.flatnonzero(symbols < OPERATORS), np.flatnonzero(symbols >= OPERATORS)
        if len(operators):
            own_qc = qc.index_select(0, *upload(decoder.device, parents[operators]))
            descend(decoder, vectors, live, operators, own_qc, symbols[operators])
        ascend(decoder, vectors, live, leaves, symbols[leaves])
    return trees
