"""Checks for the lesson on embedded methods."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers


@exercise(
    "05.1",
    "Soft thresholding",
    hints=[
        "Treat the size and the sign of each value apart.",
        "The new size is np.abs(z) - alpha, but never below 0.",
        "Multiply np.maximum(np.abs(z) - alpha, 0) by np.sign(z).",
    ],
)
def soft_threshold(answer: Any, rng: Generator) -> None:
    alpha = rng.uniform(0.5, 2)
    z = alpha * rng.permutation([-3, -1.5, -0.4, 0, 0.7, 1.2, 4]) * rng.uniform(0.9, 1.1, 7)
    size = np.maximum(np.abs(z) - alpha, 0)
    mistakes = {
        "That is a hard threshold. The values that survive must shrink too.": z * (size > 0),
        "Negative values must stay negative: put the sign back.": size,
        "Negative values must shrink towards 0 too, not vanish.": np.maximum(z - alpha, 0),
        "Small values must stop at 0, not pass through it.": z - alpha * np.sign(z),
    }
    expect_close(answer(z, alpha), np.sign(z) * size, mistakes=mistakes)


@exercise(
    "05.2",
    "The one-standard-error rule",
    hints=[
        "Find the lowest error with np.argmin, and add the standard error at that same place.",
        "error <= limit marks the penalties that are good enough. Take the largest of those.",
    ],
)
def one_se_alpha(answer: Any, rng: Generator) -> None:
    alphas = np.geomspace(1, 0.01, 9) * rng.uniform(0.5, 2)
    error = np.array([9, 7, 5.6, 4.8, 4.3, 4, 4.2, 4.6, 6]) + rng.uniform(0, 0.05, 9)
    se = np.array([2.5, 2.2, 2, 1.4, 1.2, 1, 1, 1, 1])
    for order in (np.arange(9), rng.permutation(9)):
        mistakes = {
            "That penalty has the lowest error. Allow one standard error more.": alphas[5],
            "Of the penalties that are good enough, take the largest.": alphas[7],
            "Use the standard error at the lowest point only.": alphas[2],
            "Return the penalty itself, not its position.": np.argmax(order == 3),
        }
        expect_close(answer(alphas[order], error[order], se[order]), alphas[3], mistakes=mistakes)


@exercise(
    "05.3",
    "The elastic net",
    hints=[
        "Start from the lesson's lasso. Only the line that sets beta[j] changes.",
        "The L1 part of the penalty, alpha * rho, is the threshold.",
        "After thresholding, the L2 part divides the result by 1 + alpha * (1 - rho).",
    ],
)
def elastic_net(answer: Any, rng: Generator) -> None:
    Z = rng.normal(size=(80, 5)) + 0.7 * rng.normal(size=(80, 1))
    y = Z @ [2, -1.5, 1, 0, 0] + rng.normal(size=80)
    Z, y = (Z - Z.mean(axis=0)) / Z.std(axis=0), (y - y.mean()) / y.std()
    alpha, rho = rng.uniform(0.15, 0.25), rng.uniform(0.25, 0.35)

    def fit(l1: float, l2: float) -> Any:
        selector = lk.PenalizedSelector(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), n_alphas=2)
        return selector.fit(Z, y).coef_

    l1, l2 = alpha * rho, alpha * (1 - rho)
    alone = Z.T @ y / len(y)
    mistakes = {
        "That is the lasso. Use rho to share alpha between the two penalties.": fit(alpha, 0),
        "The L2 part is missing: divide after you threshold.": fit(l1, 0),
        "The threshold is alpha * rho, not alpha.": fit(alpha, l2),
        "The shares are swapped: rho belongs to the L1 part.": fit(l2, l1),
        "Each feature must be fitted to what the others leave over, not to y.": (
            np.sign(alone) * np.maximum(np.abs(alone) - l1, 0) / (1 + l2)
        ),
    }
    expect_close(answer(Z, y, alpha, rho), fit(l1, l2), mistakes=mistakes, rtol=0, atol=2e-3)


@exercise(
    "05.4",
    "Permutation importance",
    hints=[
        "First compute the mean squared error with nothing shuffled.",
        "For each column j, start again from X.copy(), and shuffle that column alone.",
        "shuffled[:, j] = rng.permutation(X[:, j]). Then take the new error minus the first one.",
    ],
)
def permutation_importance(answer: Any, rng: Generator) -> None:
    # So many rows that the luck of the shuffles is far inside the tolerance.
    X, beta = rng.normal(size=(40_000, 4)), np.array([1, 0, -2, 0.7]) * rng.uniform(1, 1.3)
    y = X @ beta + rng.normal(size=len(X))
    found = numbers(answer(lambda rows: rows @ beta, X, y, rng), (4,))
    rise = 2 * beta**2
    mistakes = {
        "Subtract the error that the model has before any shuffle.": rise + 1,
        "The sign is reversed: take the error after the shuffle minus the one before.": -rise,
        "Put each column back before you shuffle the next.": rise.cumsum(),
        "Shuffle the column. Setting it to its mean costs only half as much.": rise / 2,
    }
    expect_close(found, rise, mistakes=mistakes, rtol=0.12, atol=0.02)


@exercise(
    "05.5",
    "A sparse component",
    hints=[
        "Y @ v gives one number for each row. Soft-threshold those, then divide by their length.",
        "Then update v: u @ Y, divided by its length. Repeat both steps 100 times.",
    ],
)
def sparse_loadings(answer: Any, rng: Generator) -> None:
    Y = rng.normal(size=(60, 12))
    Y[:10] += np.outer(np.linspace(1, 2.5, 10), np.repeat([1, -1], 6))
    Y -= Y.mean(axis=1, keepdims=True)
    threshold, v = 3.0, np.linalg.svd(Y, full_matrices=False).Vh[0]
    steps = []
    for _ in range(100):
        u = np.sign(Y @ v) * np.maximum(np.abs(Y @ v) - threshold, 0)
        steps.append(u / np.linalg.norm(u))
        v = u @ Y / np.linalg.norm(u @ Y)
    found = numbers(answer(Y, threshold), (60,))
    expect(np.isclose(found @ found, 1, atol=1e-4), "Scale u to length 1.")
    expect(np.any(found == 0), "No loading is 0. Soft-threshold Y @ v, and keep v at length 1.")
    mistakes = {"That is one step. Update v from u, and repeat.": steps[0]}
    expect_close(found * np.sign(found @ steps[-1]), steps[-1], mistakes=mistakes, atol=1e-4)
