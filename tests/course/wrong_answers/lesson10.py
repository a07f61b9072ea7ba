"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np
from scipy.special import logit

import lecturekit as lk


def gain(g, pi, copies=2):
    p = g.mean() / 2
    return np.sum(g * np.log(pi / p) + (copies - g) * np.log((1 - pi) / (1 - p)))


def clipped(G, r, centre=True):
    fit, edge = lk.pca(G, r), 0.5 / G.shape[1]
    rough = (fit.loadings @ fit.components + G.mean(axis=1, keepdims=True)) / 2
    logits = logit(rough.clip(edge, 1 - edge))
    return np.linalg.svd(logits - centre * logits.mean(axis=1, keepdims=True)).Vh[:r]


def redrawn(g, rng):
    return np.where(g < 0, g, rng.binomial(2, g[g >= 0].mean() / 2, len(g)))


WRONG = [
    ("10.1", lambda G: G.mean(axis=1) / 2, "counted as a genotype"),
    ("10.1", lambda G: np.mean(G, axis=1, where=G >= 0), "halve"),
    ("10.2", gain, "twice"),
    ("10.2", lambda g, pi: 2 * gain(g, pi, copies=1), "2 − g"),
    ("10.3", lambda g, pi: 1 - np.mean((g - 2 * pi) ** 2) / g.var(), "two alleles"),
    ("10.4", lambda G, r: lk.pca(G, r).components, "principal components"),
    ("10.4", clipped, "rather than clip"),
    ("10.4", lambda G, r: clipped(G, r, centre=False), "Centre"),
    ("10.5", lambda g, rng: rng.permutation(g), "stay where"),
    ("10.5", redrawn, "whole genotypes"),
    ("10.5", lambda g, rng: g, "same order"),
]
