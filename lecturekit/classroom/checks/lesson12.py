"""Checks for the yeast case study."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.classroom.exercises import exercise, expect_close


@exercise(
    "12.1",
    "Peak times",
    hints=[
        "The fitted curves are loadings @ components, one row for each gene.",
        "argmax(axis=1) gives each row's highest column. Look that up in minutes.",
    ],
)
def peak_minutes(answer: Any, rng: Generator) -> None:
    loadings, components = rng.normal(size=(40, 2)), rng.normal(size=(2, 9))
    minutes, fitted = np.cumsum(rng.choice([30, 60], size=9)), loadings @ components
    mistakes = {
        "Those are column numbers. Look them up in minutes.": fitted.argmax(axis=1),
        "A peak is the highest value, not the largest in size.": minutes[np.abs(fitted).argmax(1)],
    }
    found = answer(loadings, components, minutes)
    expect_close(found, minutes[fitted.argmax(axis=1)], mistakes=mistakes)


@exercise(
    "12.2",
    "Q-values",
    hints=[
        "Sort the p-values. The list of the first i has about pi0 * m * p false discoveries.",
        "Divide by i. Then take the smallest value from each place to the end: "
        "np.minimum.accumulate on the reversed array.",
        "With order = np.argsort(p), q[order] = ... puts sorted values back in place.",
    ],
)
def qvalues(answer: Any, rng: Generator) -> None:
    p, pi0 = rng.uniform(size=60) ** 2, rng.uniform(0.2, 0.8)
    q = lk.qvalues(p, pi0=pi0)
    rates = pi0 * len(p) * p / (p.argsort().argsort() + 1)
    mistakes = {
        "A longer list can have a lower rate. Take the minimum over all larger p.": rates,
        "Those are sorted. Return them in the order of p.": np.sort(q),
        "Multiply by pi0: only the null genes can be false discoveries.": q / pi0,
    }
    expect_close(answer(p, pi0), q, mistakes=mistakes)
