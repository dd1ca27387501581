"""Index arithmetic. It is done on the host, with NumPy, so that the device is never waited for."""
from collections import namedtuple

import numpy as np
import torch

# Each problem's rows of a matrix.
Spans = namedtuple("Spans", "starts counts")
# Each query with each key of its own problem. `firsts` are the queries' first pairs, and `slots` the pairs' places in
# a padded matrix of `shape`.
Pairs = namedtuple("Pairs", "queries keys firsts slots shape")


def spans_of(counts):
    counts = np.asarray(counts)
    return Spans(counts.cumsum() - counts, counts)


def ranges(counts):
    """For each element of consecutive runs of these lengths: its run, and its place in the run."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return runs, np.arange(len(runs)) - spans_of(counts).starts[runs]


def upload(device, *arrays):
    """Several vectors of integers, in one transfer."""
    whole = torch.from_numpy(np.concatenate(arrays).astype(np.int64, copy=False))
    if device.type == "cuda":
        whole = whole.pin_memory().to(device, non_blocking=True)
    return whole.split([len(array) for array in arrays])


def pairs_of(spans, problems, device):
    counts = spans.counts[problems]
    queries, places = ranges(counts)
    keys, longest = spans.starts[problems][queries] + places, int(counts.max())
    return Pairs(*upload(device, queries, keys, spans_of(counts).starts, queries * longest + places), (len(counts), longest))
