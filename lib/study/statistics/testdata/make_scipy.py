"""Writes scipy.json, the fixture of statistics_test.ts: python make_scipy.py"""
import json
from pathlib import Path

import numpy as np
import scipy
from scipy import stats

rng = np.random.default_rng(7)


def outcomes(seeds, difficulty, skill, seed_noise):
    noise = rng.logistic(size=(seeds, len(difficulty)))
    return (noise < skill - difficulty + rng.normal(0, seed_noise, (seeds, 1))).astype(int)


def text(grid):
    return ["".join(map(str, row)) for row in grid]


def mean_squares(x):
    """Of seeds, problems and the residual, by least squares on dummy variables."""
    s, n = x.shape
    seeds, problems = np.kron(np.eye(s), np.ones((n, 1))), np.kron(np.ones((s, 1)), np.eye(n))

    def left(*columns):
        design = np.hstack(columns)
        return ((x.ravel() - design @ scipy.linalg.lstsq(design, x.ravel(), cond=1e-10)[0]) ** 2).sum()

    both = left(seeds, problems)
    return (left(problems) - both) / (s - 1), (left(seeds) - both) / (n - 1), both / (s - 1) / (n - 1)


def crossed(x):
    """The standard error of x's mean and its degrees of freedom."""
    s, n = x.shape
    seeds, problems, residual = mean_squares(x)
    total = max(problems, residual) + max(seeds - residual, 0)
    doubt = problems**2 / (n - 1) + (max(seeds, residual) if s == 2 else seeds) ** 2 / (s - 1)
    return np.sqrt(total / s / n), min(n - 1, max(1, total**2 / doubt))


def wilson(k, n):
    return [100 * bound for bound in stats.binomtest(k, n).proportion_ci(method="wilson")]


def several_seeds(seeds, seed_noise):
    difficulty = rng.normal(0, 2, 150)
    a, b = outcomes(seeds, difficulty, 1.5, seed_noise), outcomes(seeds, difficulty, 0.7, seed_noise)
    error, freedom = crossed(a - b)
    difference, mean = (a - b).mean(), a.mean()
    own_error, own_freedom = crossed(a)
    # The score interval: the shares q whose own variance puts the mean within t standard errors.
    t = stats.t.ppf(0.975, own_freedom)
    miss = lambda q: (mean - q) ** 2 - (t * own_error) ** 2 * q * (1 - q) / (mean * (1 - mean))
    return {
        "first": text(a),
        "second": text(b),
        "p": 2 * stats.t.sf(abs(difference) / error, freedom),
        "interval": [100 * bound for bound in stats.t.interval(0.95, freedom, difference, error)],
        "firstInterval": [100 * scipy.optimize.brentq(miss, *ends) for ends in [(0, mean), (mean, 1)]],
    }


def two_splits():
    grids = [outcomes(1, rng.normal(0, 1, n), skill, 0) for n, skill in [(80, 2), (80, 1), (120, 0), (120, 0.3)]]
    test = stats.ttest_ind((grids[0] - grids[1])[0], (grids[3] - grids[2])[0], equal_var=False)
    interval = [100 * bound for bound in test.confidence_interval()]
    return {"grids": [text(grid) for grid in grids], "p": test.pvalue, "interval": interval}


fixture = {
    "scipy": scipy.__version__,
    "wilson": [[k, n, *wilson(k, n)] for k, n in [(868, 1000), (0, 24), (24, 24), (1, 3), (17000, 23162)]],
    "t": [
        [t, df, 2 * stats.t.sf(t, df), stats.t.ppf(0.975, df)]
        for t, df in [(0.3, 1), (4.4, 2), (2.1, 2.7), (1e-3, 11), (6, 40), (1.9, 999), (2.5, 23161)]
    ],
    "mcNemar": [
        [b, c, stats.binomtest(b, b + c).pvalue]
        for b, c in [(0, 1), (0, 6), (5, 5), (7, 6), (3, 12), (62, 41), (1500, 1391), (2000, 2003)]
    ],
    "fisher": [
        [a, m, b, n, stats.fisher_exact([[a, m - a], [b, n - b]]).pvalue]
        for a, m, b, n in [(3, 4, 1, 4), (0, 3, 5, 20), (56, 70, 48, 80), (31, 100, 190, 900), (0, 5, 0, 9)]
    ],
    "severalSeeds": [several_seeds(*case) for case in [(2, 0), (3, 0), (3, 0.8), (5, 0.3)]],
    "twoSplits": two_splits(),
}
Path(__file__).with_name("scipy.json").write_text(json.dumps(fixture, indent=1) + "\n")
