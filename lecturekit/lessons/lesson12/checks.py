"""Checks for the yeast case study."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy import stats

from lecturekit.classroom.cases import Case, on_cases
from lecturekit.classroom.exercises import exercise


@exercise(
    "12.1",
    "Peak times",
    hints=[
        "The fitted curves are loadings @ components, one row for each gene.",
        "argmax(axis=1) gives each row's highest column. Look that up in minutes.",
    ],
)
@on_cases(rounds=10)
def peak_minutes(rng: Generator) -> Iterator[Case]:
    loadings, components = rng.normal(size=(4, 2)), rng.normal(size=(2, 5))
    minutes, fitted = np.cumsum(rng.choice([30, 60], size=5)), loadings @ components
    mistakes = {
        "Those are column numbers. Look them up in minutes.": fitted.argmax(axis=1),
        "A peak is the highest value, not the largest in size.": minutes[np.abs(fitted).argmax(1)],
        "That is where each curve is lowest.": minutes[fitted.argmin(axis=1)],
        "Those are the heights of the peaks. Return their times.": fitted.max(axis=1),
    }
    yield Case((loadings, components, minutes), minutes[fitted.argmax(axis=1)], mistakes)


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
@on_cases(rounds=10)
def qvalues(rng: Generator) -> Iterator[Case]:
    p = rng.integers(1, 100, size=rng.integers(4, 9)) / 100
    pi0, order = int(rng.integers(2, 10)) / 10, np.argsort(p)
    q, ranks = pi0 * stats.false_discovery_control(p), order.argsort()
    rates = pi0 * len(p) * p / (ranks + 1)
    mistakes = {
        "A longer list can have a lower rate. Take the minimum over all larger p.": rates,
        "Take the minimum over the larger p-values, not over the smaller.": (
            np.minimum.accumulate(rates[order])[ranks]
        ),
        "Those are sorted. Return them in the order of p.": q[order],
        "Indexing by order again does not undo the sort. Assign to q[order].": q[order][order],
        "Multiply by pi0: only the null genes can be false discoveries.": q / pi0,
    }
    yield Case((p, pi0), q, mistakes)
