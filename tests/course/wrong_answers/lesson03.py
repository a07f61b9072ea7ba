"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np

import lecturekit as lk


def information_with(log):
    def information(table):
        P = table / table.sum()
        return np.sum(P * log(P / np.outer(P.sum(axis=1), P.sum(axis=0))))

    return information


def mrmr_with(combine):
    def mrmr(relevance, shared, k):
        chosen = [relevance.argmax()]
        while len(chosen) < k:
            gain = relevance - combine(shared[chosen])
            gain[chosen] = -np.inf
            chosen.append(gain.argmax())
        return chosen

    return mrmr


def nearest_with(power, skip):
    def nearest(Z, y, i, k):
        order = np.argsort(np.sum(np.abs(Z - Z[i]) ** power, axis=1))[skip:]
        return order[y[order] == y[i]][:k], order[y[order] != y[i]][:k]

    return nearest


def unscaled(X, y, k):
    near = [nearest_with(1, 1)(X, y, i, k) for i in range(len(X))]
    hits, misses = np.abs(X[np.array(near)] - X[:, None, None]).mean(axis=(0, 2))
    return misses - hits


WRONG = [
    ("03.1", lambda p, s, subsets: subsets * s * (s - 1) / (p * (p - 1)), "do not add up"),
    ("03.2", information_with(np.log2), "natural logarithm"),
    ("03.2", information_with(np.log), "empty cell"),
    ("03.3", mrmr_with(lambda rows: rows.sum(axis=0)), "not the sum"),
    ("03.3", mrmr_with(lambda rows: rows[-1]), "not only the last"),
    ("03.4", nearest_with(1, 0), "its own near-hit"),
    ("03.4", nearest_with(2, 1), "Manhattan"),
    ("03.5", unscaled, "by its range"),
    ("03.5", lambda X, y, k: -lk.ReliefF(n_neighbors=k).fit(X, y).scores_, "signs"),
]
