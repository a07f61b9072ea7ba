"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np


def one_allele_only(G, most, least):
    return (np.mean(G < 0, axis=1) <= most) & (np.mean(G, axis=1, where=G >= 0) / 2 >= least)


def missing_as_genotype(G, most, least):
    return (np.mean(G < 0, axis=1) <= most) & (abs(G.mean(axis=1) / 2 - 0.5) <= 0.5 - least)


def unweighted(g, groups):
    p = np.array([g[groups == k].mean() / 2 for k in np.unique(groups)])
    return 1 - np.mean(2 * p * (1 - p)) / (g.mean() * (1 - g.mean() / 2))


WRONG = [
    ("13.1", one_allele_only, "the other one"),
    ("13.1", missing_as_genotype, "missing call"),
    ("13.2", unweighted, "by its size"),
]
