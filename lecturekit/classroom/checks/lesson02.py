"""Checks for the lesson on univariate filters."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.stats import rankdata
from sklearn.neighbors import NearestCentroid

import lecturekit as lk
from lecturekit.arrays import Array
from lecturekit.classroom.exercises import exercise, expect_close


@exercise(
    "02.1",
    "False alarms",
    hints=[
        "Only true nulls can be false alarms. How many true nulls are there?",
        "Each of the pi0 * m true nulls has the chance t of a p-value at or below t.",
    ],
)
def false_alarms(answer: Any, rng: Generator) -> None:
    m, pi0, t = int(rng.integers(1000, 20_000)), rng.uniform(0.6, 0.9), rng.uniform(0.01, 0.1)
    mistakes = {
        "Only the true nulls can be false alarms, and they are a share pi0 of the tests.": m * t,
        "pi0 is the share of true nulls, not of real features.": (1 - pi0) * m * t,
        "That is a share of the tests. Return their number.": pi0 * t,
        "An expected number need not be whole, so do not round it.": round(pi0 * m * t),
    }
    expect_close(answer(m, pi0, t), pi0 * m * t, mistakes=mistakes)


@exercise(
    "02.2",
    "Chi-squared",
    hints=[
        "A cell's expected count is its row total times its column total, over the grand total.",
        "np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum() gives them all.",
    ],
)
def chi_squared(answer: Any, rng: Generator) -> None:
    for shape in ((3, 2), (4, 3)):
        table = rng.integers(5, 40, size=shape)
        feature, y = (index.ravel().repeat(table.ravel()) for index in np.indices(shape))
        expected, even = np.outer(table.sum(1), table.sum(0)) / table.sum(), table.mean()
        mistakes = {
            "Divide by the expected count, not the observed.": np.sum(
                (table - expected) ** 2 / table
            ),
            "Expected counts are not all equal: use the row and column totals.": (
                np.sum((table - even) ** 2 / even)
            ),
        }
        right = lk.chi_squared(feature[:, None], y).statistic[0]
        expect_close(answer(table), right, mistakes=mistakes)


@exercise(
    "02.3",
    "Kruskal-Wallis for all features",
    hints=[
        "stats.rankdata(X, axis=0) ranks each column, and gives ties their mean rank.",
        "The numerator is ANOVA's `between`, computed on the ranks.",
        "The denominator is np.sum((ranks - ranks.mean(axis=0)) ** 2, axis=0).",
    ],
)
def kruskal(answer: Any, rng: Generator) -> None:
    y = rng.permutation(np.repeat([0, 1, 2], [6, 10, 14]))
    X = np.round(rng.exponential(3, size=(30, 4)) + y[:, None])
    H, ranks = lk.kruskal(X, y).statistic, rankdata(X, axis=0)

    def h_of(values: Array) -> Array:
        F = lk.anova(values, y).statistic
        return 29 * 2 * F / (2 * F + 27)

    mistakes = {
        "Measure the denominator from the overall mean rank, not each class's.": 29 * H / (29 - H),
        "Replace the values by their ranks first.": h_of(X),
        "Tied values must share their mean rank.": h_of(X.argsort(axis=0).argsort(axis=0)),
        "The shortcut 12 / (N (N + 1)) holds only without ties. Use the formula as given.": (
            H * ranks.var(axis=0, ddof=1) * 12 / (30 * 31)
        ),
        "Multiply by N − 1, not N.": H * 30 / 29,
    }
    expect_close(answer(X, y), H, mistakes=mistakes)


@exercise(
    "02.4",
    "Benjamini and Hochberg's list",
    hints=[
        "Sort the p-values, and compare the i-th smallest with level * i / m, counting from 1.",
        "Find the last one that passes, and keep all up to it, even those that did not pass.",
        "cut = sorted_p[passes].max() if passes.any() else -1, then return p <= cut.",
    ],
)
def benjamini_hochberg(answer: Any, rng: Generator) -> None:
    m, level = 20, rng.uniform(0.05, 0.15)
    # In steps of level / m: the second and third smallest fail their own bounds, the fifth passes.
    p = rng.permutation([0.5, 2.5, 3.2, 3.6, 4.5, 6.5, *rng.uniform(40, 130, m - 6)]) * level / m
    rank, right = rankdata(p), lk.qvalues(p, pi0=1) <= level
    mistakes = {
        "Keep everything up to the last p-value that passes, even one that fails its own bound.": (
            p <= level * rank / m
        ),
        "Do not stop at the first failure, and count i from 1.": rank == 1,
        "That is the plain p-value rule. The bound for the i-th is level * i / m.": p <= level,
        "Return the answers in the order of p, not in sorted order.": np.sort(right)[::-1],
    }
    expect_close(answer(p, level), right, mistakes=mistakes)
    expect_close(answer(0.5 + p / 2, level), np.zeros(m), what="With no small p-value, your result")


@exercise(
    "02.5",
    "Close the leak",
    hints=[
        "For each fold f, train = fold != f. Nothing may be computed from the other rows.",
        "best = np.argsort(-lk.anova(X[train], y[train]).statistic)[:k]",
        "Fit on X[train][:, best], and store the predictions for X[~train][:, best].",
    ],
)
def close_the_leak(answer: Any, rng: Generator) -> None:
    X, y, fold = rng.normal(size=(60, 500)), np.arange(60) % 2, np.arange(60) % 3

    def predictions(filter_sees_all: bool, model_sees_all: bool = False) -> Array:
        predicted = np.empty(60)
        for held_out in (fold == f for f in range(3)):
            chosen_on, fitted_on = ~held_out | filter_sees_all, ~held_out | model_sees_all
            kept = X[:, np.argsort(-lk.anova(X[chosen_on], y[chosen_on]).statistic)[:10]]
            model = NearestCentroid().fit(kept[fitted_on], y[fitted_on])
            predicted[held_out] = model.predict(kept[held_out])
        return predicted

    mistakes = {
        "The filter saw the held-out rows. Select again inside each fold.": predictions(True),
        "The classifier saw the held-out rows. Fit it on the others.": predictions(False, True),
    }
    expect_close(answer(X, y, fold, 10), predictions(False), mistakes=mistakes)
