"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np

import lecturekit as lk


def variances(Y, S):
    return np.sum((Y @ S.T) ** 2, axis=0)


def stacked(blocks, ranks, centre=True):
    blocks = [Y - centre * Y.mean(axis=1, keepdims=True) for Y in blocks]
    scores = [np.linalg.svd(Y).Vh[:r] for Y, r in zip(blocks, ranks, strict=True)]
    return np.linalg.svd(np.vstack(scores), full_matrices=False)


def mean_overlap(n, ranks, draws, rng):
    noise = ([rng.normal(size=(r, n)) for r in ranks] for _ in range(draws))
    return np.mean([stacked(blocks, ranks).S[0] ** 2 for blocks in noise])


def unscaled_frames(n, ranks, draws, rng):
    largest = np.linalg.norm(rng.normal(size=(draws, sum(ranks), n)), 2, axis=(1, 2))
    return np.quantile(largest**2, 0.95)


def held_fixed(Y1, Y2, rows, shuffled):
    return lk.linear_test(shuffled, stacked([Y1, Y2], [2, 2]).Vh[0]).statistic


def scored_before(Y1, Y2, rows, shuffled):
    changed = Y1.copy()
    changed[rows] = shuffled
    return lk.linear_test(Y1[rows], stacked([changed, Y2], [2, 2]).Vh[0]).statistic


WRONG = [
    ("11.1", lambda y: np.mean(((y - y.mean()) / y.std()) ** 4), "Subtract 3"),
    ("11.1", lambda y: np.mean((y - y.mean()) ** 4) - 3, "standard deviation"),
    ("11.2", lambda Y, S: S[np.argsort(variances(Y, S))], "first, not last"),
    ("11.2", lambda Y, S: S[np.argsort(-variances(Y, S))], "flip whole rows"),
    ("11.2", lambda Y, S: S, "variance of Y"),
    ("11.3", lambda blocks, ranks: stacked(blocks, ranks).S, "Square them"),
    ("11.3", lambda blocks, ranks: stacked(blocks, ranks, centre=False).S ** 2, "Centre"),
    ("11.4", mean_overlap, "too low"),
    ("11.4", unscaled_frames, "too high"),
    ("11.5", held_fixed, "held the joint component fixed"),
    ("11.5", scored_before, "after the shuffle"),
]
