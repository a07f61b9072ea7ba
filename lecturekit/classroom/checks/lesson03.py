"""Checks for the lesson on multivariate filters."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.arrays import Array
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers


@exercise(
    "03.1",
    "Will the pair meet?",
    hints=[
        "One subset holds the pair with probability s(s − 1) / (p(p − 1)).",
        "Find the chance that every subset misses the pair, and subtract it from 1.",
    ],
)
def chance_to_meet(answer: Any, rng: Generator) -> None:
    p, s, subsets = rng.integers([200, 10, 50], [400, 30, 200]).tolist()
    once = s * (s - 1) / (p * (p - 1))
    mistakes = {
        "That is the chance for one subset only.": once,
        "Chances do not add up, since the pair can meet more than once.": subsets * once,
        "That is the chance that the pair never meets.": (1 - once) ** subsets,
        "Once one feature is in, s − 1 places are left for p − 1 features.": (
            1 - (1 - (s / p) ** 2) ** subsets
        ),
    }
    expect_close(answer(p, s, subsets), 1 - (1 - once) ** subsets, mistakes=mistakes)


@exercise(
    "03.2",
    "Mutual information",
    hints=[
        "P = table / table.sum(). The products P(a) P(b) are np.outer of its row and column sums.",
        "Leave out the empty cells with a mask, seen = P > 0, before taking the logarithm.",
    ],
)
def mutual_information(answer: Any, rng: Generator) -> None:
    from sklearn.metrics import mutual_info_score

    table = rng.integers(1, 20, size=(3, 2)) + [[40, 0], [0, 0], [0, 40]]
    right = mutual_info_score(None, None, contingency=table)
    mistakes = {
        "Use the natural logarithm, np.log.": right / np.log(2),
        "Weight each cell by its share, not by its count.": right * table.sum(),
    }
    expect_close(answer(table), right, mistakes=mistakes)
    table[1, 0] = 0
    with np.errstate(divide="ignore", invalid="ignore"):
        found = answer(table)
    expect(np.all(np.isfinite(found)), "An empty cell must add 0, but log(0) is not a number.")
    expect_close(found, mutual_info_score(None, None, contingency=table))


def _picks(relevance: Array, shared: Array, k: int, combine: Any) -> list[int]:
    chosen = [int(relevance.argmax())]
    while len(chosen) < k:
        gain = relevance - combine(shared[chosen])
        gain[chosen] = -np.inf
        chosen.append(int(gain.argmax()))
    return chosen


@exercise(
    "03.3",
    "Write mRMR",
    hints=[
        "Start from the most relevant feature, then add one feature in each pass of a loop.",
        "shared[chosen].mean(axis=0) is every feature's mean redundancy with those chosen.",
        "Set the gain of the chosen features to -np.inf before taking argmax.",
    ],
)
def mrmr(answer: Any, rng: Generator) -> None:
    relevance, shared = rng.uniform(0, 0.5, 40), rng.random((40, 40))
    shared = (shared + shared.T) / 2
    np.fill_diagonal(shared, 1)
    found = numbers(answer(relevance, shared, 20), (20,))
    expect(len(set(found)) == 20, "A feature was picked twice. Rule out those already chosen.")
    right = _picks(relevance, shared, 20, lambda rows: rows.mean(axis=0))
    slips = {
        "Take the mean redundancy, not the sum.": lambda rows: rows.sum(axis=0),
        "Compare with all the chosen features, not only the last.": lambda rows: rows[-1],
        "That is the order of relevance alone. Subtract the redundancy.": lambda rows: 0,
    }
    mistakes = {reason: _picks(relevance, shared, 20, slip) for reason, slip in slips.items()}
    mistakes["Return the features in the order in which they were picked."] = sorted(right)
    expect_close(found, right, mistakes=mistakes)


@exercise(
    "03.4",
    "Near-hits and near-misses",
    hints=[
        "The Manhattan distances from row i are np.abs(Z - Z[i]).sum(axis=1).",
        "order = np.argsort(distance) lists the rows from the nearest. Drop i itself from it.",
        "order[y[order] == y[i]][:k] are the hits.",
    ],
)
def nearest(answer: Any, rng: Generator) -> None:
    Z, y = rng.random((80, 12)), np.arange(80) % 2
    for i in rng.choice(80, 10, replace=False).tolist():
        found = np.sort(numbers(answer(Z, y, i, 5), (2, 5), "The pair (hits, misses)"))
        expect(i not in found, "Row i must not be its own near-hit.")
        right, euclidean = (
            np.sort([order[(y[order] == y[i]) == same][:5] for same in (True, False)])
            for order in (
                np.sum(np.abs(Z - Z[i]) ** power, axis=1).argsort()[1:] for power in (1, 2)
            )
        )
        mistakes = {
            "Use the Manhattan distance: add absolute differences, not squares.": euclidean,
            "Return the hits first, then the misses.": right[::-1],
        }
        expect_close(found, right, mistakes=mistakes, what="Once sorted, your result")


@exercise(
    "03.5",
    "Write ReliefF",
    hints=[
        "Scale first: Z = (X - X.min(axis=0)) / np.ptp(X, axis=0).",
        "Row i adds np.abs(Z[misses] - Z[i]).mean(axis=0), and subtracts the same for its hits.",
        "Divide the total by the number of rows.",
    ],
)
def relieff(answer: Any, rng: Generator) -> None:
    y = np.arange(40) % 2
    X = (rng.normal(size=(40, 4)) + np.outer(y, [2, 1, 0, 0])) * [1, 10, 100, 1000]
    right, found = lk.ReliefF(n_neighbors=3).fit(X, y).scores_, answer(X, y, 3)
    mistakes = {
        "The signs are swapped: differences from the misses count in favour.": -right,
        "Divide by the number of rows.": 40 * right,
        "Take the mean over the k neighbours, not the sum.": 3 * right,
        "Take means over the k neighbours and over the rows, not sums.": 120 * right,
    }
    if not any(np.allclose(numbers(found, (4,)), value) for value in mistakes.values()):
        expect(np.abs(found).max() <= 1, "A weight is beyond ±1. Scale each feature by its range.")
    expect_close(found, right, mistakes=mistakes)
