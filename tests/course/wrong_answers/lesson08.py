"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np

import lecturekit as lk


def shuffled_by(shuffle):
    def shuffle_rows(Y, rows, rng):
        changed = Y.copy()
        changed[rows] = shuffle(Y[rows], rng)
        return changed

    return shuffle_rows


def in_place(Y, rows, rng):
    Y[rows] = rng.permuted(Y[rows], axis=1)
    return Y


def without_refit(Y, s, B, rng):
    rows = rng.permuted(Y[rng.integers(len(Y), size=s * B)], axis=1)
    return lk.linear_test(rows, lk.pca(Y, 1).components.T).statistic


def never_restored(Y, s, B, rng):
    Y, null = Y.copy(), []
    for _ in range(B):
        rows = rng.choice(len(Y), s, replace=False)
        Y[rows] = rng.permuted(Y[rows], axis=1)
        r = Y[rows] @ np.linalg.svd(Y, full_matrices=False)[2][0] / np.linalg.norm(Y[rows], axis=1)
        null.extend((Y.shape[1] - 2) * r**2 / (1 - r**2))
    return null


WRONG = [
    ("08.1", lambda target, s: int((1 / target - 1) / s), "Round up"),
    ("08.2", shuffled_by(lambda A, rng: rng.permutation(A, axis=1)), "share one new order"),
    ("08.2", shuffled_by(lambda A, rng: rng.permuted(A, axis=0)), "keep its own values"),
    ("08.2", in_place, "changed the array"),
    ("08.3", lambda F, null: [np.mean(null >= f) for f in F], "Add 1"),
    ("08.3", lambda F, null: [(1 + np.sum(null > f)) / 100 for f in F], "Ties"),
    ("08.4", without_refit, "too small"),
    ("08.4", never_restored, "too large"),
    ("08.5", lambda b, F, pi0: b * (abs(b) >= np.sort(abs(b))[round(40 * pi0)]), "by F"),
]
