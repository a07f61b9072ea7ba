"""Checks for the lesson on resampling."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers


@exercise(
    "06.1",
    "One resample",
    hints=[
        "Draw row numbers, not values, so that each row stays together.",
        "rng.integers(n, size=n) draws n row numbers with replacement.",
    ],
)
def resample(answer: Any, rng: Generator) -> None:
    data = rng.normal(size=(40, 2))
    drawn = np.array([numbers(answer(data, rng), data.shape) for _ in range(40)])
    matches = (drawn[:, :, None] == data).all(axis=-1)
    expect(
        matches.any(axis=-1).all(), "Some rows are not rows of the data. Keep each row together."
    )
    counts = matches.sum(axis=1)
    expect(counts.max() > 1, "No row ever comes twice. Draw with replacement.")
    expect(np.any(counts != counts[0]), "Every call gives the same resample. Use the given rng.")
    expect(counts.any(axis=0).all(), "Some row is never drawn. Check the range of row numbers.")


@exercise(
    "06.2",
    "Write the bootstrap",
    hints=[
        "Compute the statistic on B resamples, each drawn from the original data.",
        "The standard error is the standard deviation of those B numbers, and nothing more.",
    ],
)
def bootstrap_se(answer: Any, rng: Generator) -> None:
    B, x = 800, rng.normal(50, 200, size=100)
    exact = x.std() / np.sqrt(len(x))
    for factor in (1, 5):
        found = numbers(answer(x, lambda v, k=factor: k * np.mean(v), B, rng), ()) / factor
        # Chance moves the answer by 2.5%, so 20% is beyond it.
        near = {
            "Do not divide by the root of B: the replicates' spread is the SE.": exact / B**0.5,
            "Do not divide by the root of n: each replicate used n values.": exact / len(x) ** 0.5,
            "That is the variance of the replicates. Take its root.": exact**2,
            "Use the statistic that is passed in, not always the mean.": exact / 5,
        }
        expect(found > 1e-9, "All your replicates are equal. Draw each one with replacement.")
        for reason, value in near.items():
            expect(abs(found / value - 1) > 0.2, reason)
        expect_close(factor * found, factor * exact, rtol=0.2, what="Your standard error")


@exercise(
    "06.3",
    "Write the jackknife",
    hints=[
        "np.delete(x, i) is x without observation i.",
        "bias = (n − 1)(mean of the n values − statistic(x)).",
        "SE² = (n − 1)/n times the sum of squares of the n values about their mean.",
    ],
)
def jackknife(answer: Any, rng: Generator) -> None:
    for statistic in (np.var, np.std):
        x = rng.exponential(size=rng.integers(10, 20))
        result, n = lk.jackknife(x, statistic), len(x)
        bias, se = result.bias, result.standard_error
        mistakes = {
            "Return the bias first, then the standard error.": [se, bias],
            "The bias is the mean of the n values minus the estimate.": [-bias, se],
            "Scale the bias up by n − 1.": [bias / (n - 1), se],
            "That is SE². Take its root.": [bias, se**2],
            "The plain spread of the n values is too small. Scale it up.": [
                bias,
                se / (n - 1) ** 0.5,
            ],
        }
        expect_close(answer(x, statistic), [bias, se], mistakes=mistakes)


@exercise(
    "06.4",
    "The basic interval",
    hints=[
        "Each tail holds (1 − level) / 2 of the replicates. np.quantile finds both ends.",
        "Reflect them about the estimate: the high quantile gives the low end.",
    ],
)
def basic_interval(answer: Any, rng: Generator) -> None:
    for level in (0.9, 0.6):
        replicates, estimate = 3 + rng.exponential(size=200_000), rng.uniform(3.2, 3.3)
        ends = np.quantile(replicates, [(1 - level) / 2, (1 + level) / 2])
        mistakes = {
            "That is the percentile interval. Reflect it about the estimate.": ends,
            "The ends are swapped: the high quantile gives the low end.": 2 * estimate - ends,
            "Split 1 − level between the two tails.": 2 * estimate
            - np.quantile(replicates, [level, 1 - level]),
        }
        right = 2 * estimate - ends[::-1]
        expect_close(answer(estimate, replicates, level), right, mistakes=mistakes, atol=0.01)


@exercise(
    "06.5",
    "A permutation test",
    hints=[
        "Pool both groups, shuffle the pool, and cut it again after len(a) values.",
        "Compare absolute differences with >=, and return (1 + count) / (1 + B).",
    ],
)
def permutation_pvalue(answer: Any, rng: Generator) -> None:
    B = 399

    def pvalue(a: Any, b: Any) -> float:
        return float(numbers(answer(np.array(a, float), np.array(b, float), B, rng), ()))

    low, high = rng.normal(size=25), rng.normal(20, 1, size=35)
    far = [pvalue(low, high), pvalue(high, low)]
    expect(min(far) > 0, "A p-value is never 0. Count the data as one of the shuffles.")
    expect(min(far) < 0.2, "Groups far apart get a large p-value. Shuffle between the groups.")
    expect(max(far) < 0.2, "The order of the groups matters. Compare absolute differences.")
    expect_close(far, [1 / (1 + B)] * 2, what="The p-value of groups far apart")
    expect(pvalue([1] * 4, [1] * 4) == 1, "Equal groups must get p = 1. Count ties, with >=.")
    # Two of the six ways to split these values are as extreme as this one.
    expect_close(pvalue([0, 1], [4, 5]), 1 / 3, atol=0.14, what="The p-value of 0, 1 against 4, 5")
