"""Checks for the lesson on latent variables."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.arrays import centre_rows
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers


@exercise(
    "07.1",
    "Shares of variance",
    hints=[
        "Centre each row, then take np.linalg.svd(..., compute_uv=False).",
        "A component's variance is its singular value squared. Divide by the sum of all of them.",
    ],
)
def variance_shares(answer: Any, rng: Generator) -> None:
    Y = rng.normal(size=(30, 8)) + rng.normal(size=(30, 1))
    d, raw, by_column = (np.linalg.svdvals(A) for A in (centre_rows(Y), Y, Y - Y.mean(axis=0)))
    mistakes = {
        "Variance goes with the square of a singular value.": d / d.sum(),
        "Centre the rows first, or PC1 is just their means.": raw**2 / np.sum(raw**2),
        "You centred the columns. Centre each row: axis=1.": by_column**2 / np.sum(by_column**2),
    }
    expect_close(answer(Y), d**2 / np.sum(d**2), mistakes=mistakes)


@exercise(
    "07.2",
    "Generate data",
    hints=[
        "The model is Y = BL + E, and BL is a matrix product.",
        "E is rng.normal(0, sd, size) with the shape of B @ L: a new number for every entry.",
    ],
)
def generate(answer: Any, rng: Generator) -> None:
    B, L, sd = rng.normal(size=(200, 2)), rng.normal(size=(2, 50)), rng.uniform(2, 3)
    noise = numbers(answer(B, L, sd, rng), (200, 50)) - B @ L
    expect(noise.std() > 1e-9, "That is BL alone. Add the noise E.")
    expect(len(np.unique(noise.round(9))) > 9000, "Every entry needs noise of its own.")
    expect(
        abs(noise.std() / sd - 1) < 0.05 and abs(noise.mean()) < 0.06 * sd,
        f"Y − BL should have mean 0 and standard deviation {sd:.2f}; "
        f"yours has {noise.mean():.2f} and {noise.std():.2f}.",
    )


@exercise(
    "07.3",
    "Remove the latent variables",
    hints=[
        "Centre the rows, and take the first r rows of Vt from their SVD.",
        "The fitted part is (Y @ Vt.T) @ Vt. Subtract it from the centred Y.",
    ],
)
def residuals(answer: Any, rng: Generator) -> None:
    Y, r = rng.normal(size=(25, 10)) + rng.normal(size=(25, 1)), int(rng.integers(2, 5))
    fit, Vt = lk.pca(Y, r), np.linalg.svd(Y).Vh[:r]
    fitted = fit.loadings @ fit.components
    mistakes = {
        "That is the fitted part. Return what it leaves over.": fitted,
        "Centre the rows before the SVD.": Y - Y @ Vt.T @ Vt,
        "Subtract the fit from the centred Y, not from the raw one.": Y - fitted,
    }
    expect_close(answer(Y, r), centre_rows(Y) - fitted, mistakes=mistakes)


@exercise(
    "07.4",
    "Parallel analysis",
    hints=[
        "For each component, count the shuffled shares that are at least the observed one.",
        "p = (1 + count) / (1 + B). np.maximum.accumulate(p) stops a later component from "
        "counting once an earlier one has failed.",
    ],
)
def choose_r(answer: Any, rng: Generator) -> None:
    for r in (0, *rng.permutation([1, 2, 3]).tolist()):
        null = rng.uniform(0.1, 0.2, size=(99, 6))
        observed = np.where(np.arange(6) < r, 0.3, np.median(null, axis=0))
        observed[5] = 0.3
        found = numbers(answer(observed, null), ())
        expect(found != r + 1, "A component counts only if all those before it count too.")
        expect_close(found, r, what="Your r")
