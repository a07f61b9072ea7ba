"""Checks for the lesson on the jackstraw."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.arrays import centre_rows
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers
from lecturekit.jackstraw.engine import empirical_pvalues


@exercise(
    "08.1",
    "Enough rounds",
    hints=[
        "The smallest p-value comes when no null statistic reaches the observed one.",
        "Solve 1 / (1 + s * B) <= target for B, and round up.",
        "B >= (1 / target - 1) / s. np.ceil rounds up.",
    ],
)
def rounds_needed(answer: Any, rng: Generator) -> None:
    for s in (1, *rng.integers(7, 200, size=3).tolist()):
        target = 1 / rng.uniform(1e3, 1e5)
        exact = (1 / target - 1) / s
        mistakes = {
            "Round up: with one round fewer the target is just out of reach.": np.floor(exact),
            "B must be a whole number. Round up.": exact,
            "The smallest p-value is 1 / (1 + s B), not 1 / (s B).": np.ceil(1 / target / s),
            "Each round gives s null statistics, not one.": np.ceil(exact * s),
        }
        expect_close(answer(target, s), np.ceil(exact), mistakes=mistakes, rtol=0)


@exercise(
    "08.2",
    "Shuffle within rows",
    hints=[
        "Start from Y.copy(), and change only the rows that are listed.",
        "rng.permuted(A, axis=1) gives every row of A an order of its own.",
    ],
)
def shuffle_rows(answer: Any, rng: Generator) -> None:
    Y, rows = rng.normal(size=(12, 30)), rng.choice(12, 4, replace=False)
    changed = numbers(answer(Y, rows, rng), Y.shape)
    others = np.delete(np.arange(12), rows)
    expect(np.array_equal(changed[others], Y[others]), "Rows that were not listed have changed.")
    expect(
        np.array_equal(np.sort(changed[rows]), np.sort(Y[rows])),
        "Each row must keep its own values. Shuffle along a row, not between rows.",
    )
    expect(np.any(changed[rows] != Y[rows], axis=1).all(), "A listed row was not shuffled.")
    sources = np.take_along_axis(Y[rows].argsort(), changed[rows].argsort().argsort(), axis=1)
    expect(
        len(np.unique(sources, axis=0)) == len(rows),
        "The rows share one new order, so they still follow each other. Give each its own.",
    )


@exercise(
    "08.3",
    "P-values from a null distribution",
    hints=[
        "For one observed value f, the count is np.sum(null >= f).",
        "Add 1 to that count and to len(null), then divide.",
    ],
)
def pvalues(answer: Any, rng: Generator) -> None:
    null = rng.integers(20, size=99).astype(float)
    observed = np.append(null[:5], 25.0)
    at_least, above = (
        compare(null, observed[:, None]).sum(1) for compare in (np.greater_equal, np.greater)
    )
    mistakes = {
        "A p-value of 0 claims too much. Add 1 to the count and to the total.": at_least / 99,
        "Ties count against the row: use >=, not >.": (1 + above) / 100,
        "You counted the smaller null statistics. Large F is the evidence.": (100 - above) / 100,
    }
    expect_close(answer(observed, null), empirical_pvalues(observed, null), mistakes=mistakes)


@exercise(
    "08.4",
    "The null distribution",
    hints=[
        "Each round: choose s rows, shuffle them in a copy of Y, find PC1, score those rows.",
        "PC1 must come from the changed matrix, and each round must start from the original Y.",
        "Collect f_statistics(changed[rows], first_pc(changed)), then use np.concatenate.",
    ],
)
def null_distribution(answer: Any, rng: Generator) -> None:
    # A few rows with a firm pattern: every usual mistake then moves the null distribution far.
    Y = centre_rows(rng.normal(size=(8, 30)) + 0.6 * np.repeat([1, -1], 15))
    null = numbers(answer(Y, 1, 600, rng), (600,), "For s = 1 and B = 600, your result")
    right = lk.jackstraw_pca(Y, 1, s=1, B=2000, shuffle="permute", rng=rng).null
    share = np.mean(null > np.median(right))
    expect(
        share > 0.39,
        "Your null statistics are too small. Is PC1 computed again from the changed matrix?",
    )
    expect(
        share < 0.61,
        "Your null statistics are too large. Does each round start from the original Y, "
        "and score the rows after they were shuffled?",
    )
    numbers(answer(Y, 3, 5, rng), (15,), "For s = 3 and B = 5, your result")


@exercise(
    "08.5",
    "PNV loadings",
    hints=[
        "There are round(len(F) * pi0) null rows, and they have the smallest F.",
        "np.argsort(F)[:k] lists the k rows with the smallest F. Set those to 0 in a copy.",
    ],
)
def pnv(answer: Any, rng: Generator) -> None:
    loadings, F, nulls = rng.normal(size=40), rng.exponential(size=40), rng.integers(24, 36)

    def zeroed(strength: Any, count: Any) -> Any:
        return np.where(strength.argsort().argsort() < count, 0, loadings)

    mistakes = {
        "Rank the rows by F, not by the size of the loading.": zeroed(np.abs(loadings), nulls),
        "π0 is the share to set to 0, not the share to keep.": zeroed(F, 40 - nulls),
        "You removed the strongest rows. Remove the smallest F.": zeroed(-F, nulls),
    }
    expect_close(answer(loadings, F, (nulls + 0.1) / 40), zeroed(F, nulls), mistakes=mistakes)
