"""Checks for the lesson on ICA and AJIVE."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.arrays import Array, centre_rows, unit_rows
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers
from lecturekit.latent.ajive import shared_directions
from lecturekit.latent.ajive_bounds import random_bound
from lecturekit.latent.decomposition import fix_signs, leading_svd


@exercise(
    "11.1",
    "Excess kurtosis",
    hints=[
        "First standardise: z = (y - y.mean()) / y.std().",
        "Then take the mean of z ** 4, and subtract the 3 that normal data would give.",
    ],
)
def kurtosis(answer: Any, rng: Generator) -> None:
    y = rng.uniform(2, 4) * rng.exponential(size=60) + 5
    centred = y - y.mean()
    fourth = np.mean(centred**4) / y.var() ** 2
    mistakes = {
        "Subtract 3, so that normal data score 0.": fourth,
        "Divide by the standard deviation first: units must not matter.": np.mean(centred**4) - 3,
        "Subtract the mean first.": np.mean((y / y.std()) ** 4) - 3,
        "Use y.std(), which divides by n, not n − 1.": fourth * (59 / 60) ** 2 - 3,
    }
    expect_close(answer(y), fourth - 3, mistakes=mistakes)


@exercise(
    "11.2",
    "Order and signs",
    hints=[
        "The variance of Y along a component s is np.sum((Y @ s) ** 2).",
        "np.argsort(-variances) lists the components from most variance to least.",
        "A row's entry of largest size is s[np.abs(s).argmax()]. Multiply s by its sign.",
    ],
)
def order_and_signs(answer: Any, rng: Generator) -> None:
    right = fix_signs(np.linalg.qr(centre_rows(rng.normal(size=(4, 30))).T)[0].T)
    Y = unit_rows(rng.normal(size=(4, 50))).T * [8, 4, 2, 1] @ right
    order, signs = [2, 0, 3, 1], np.array([[1], [-1], [-1], [1]])
    found = numbers(answer(Y, signs * right[order]), right.shape)
    matches = np.abs(found @ right.T).argmax(axis=1).tolist()
    expect(matches != [3, 2, 1, 0], "The component with the most variance comes first, not last.")
    expect(
        matches == [0, 1, 2, 3],
        "The order is wrong. All rows of S have the same length: rank them by the variance of Y.",
    )
    expect(
        np.allclose(found, right) or not np.allclose(np.abs(found), np.abs(right)),
        "The order is right. Now flip whole rows, so that each one's largest entry in size is "
        "positive.",
    )
    expect_close(found, right)


@exercise(
    "11.3",
    "Overlaps",
    hints=[
        "Centre each block's rows; np.linalg.svd(Y, full_matrices=False).Vh[:r] are its scores.",
        "np.vstack the scores, take the singular values of the stack, and square them.",
    ],
)
def overlaps(answer: Any, rng: Generator) -> None:
    study = lk.simulate.joint_blocks((30, 20, 25), 15, rng=rng)
    blocks, ranks = [Y + rng.normal(2, 1, (len(Y), 1)) for Y in study.blocks], [2, 3, 2]

    def of(tables: list[Array]) -> Array:
        scores = [leading_svd(Y, r)[1] for Y, r in zip(tables, ranks, strict=True)]
        return shared_directions(scores)[0]

    right = of([centre_rows(Y) for Y in blocks])
    mistakes = {
        "These are the singular values. Square them.": np.sqrt(right),
        "Centre the rows of each block first.": of(blocks),
    }
    expect_close(answer(blocks, ranks), right, mistakes=mistakes)


@exercise(
    "11.4",
    "The random bound",
    hints=[
        "The scores of pure noise point anywhere: rng.normal(size=(r, n)) will do for a block.",
        "In each draw, make one such block for each rank, and keep overlaps(...)[0].",
        "Return np.quantile(largest, 0.95).",
    ],
)
def chance_overlap(answer: Any, rng: Generator) -> None:
    n, ranks = int(rng.integers(25, 35)), [1, 2]
    # The estimates differ with a standard deviation of 0.02; the mean overlap is 0.2 lower.
    gap = numbers(answer(n, ranks, 500, rng), ()) - random_bound(n, ranks, rng)
    expect(
        gap > -0.1,
        "Your bound is too low. Take the largest squared singular value of each draw, and then "
        "the 95th percentile of those.",
    )
    expect(
        gap < 0.1,
        "Your bound is too high. Is each block drawn afresh, with scores that are orthonormal?",
    )


@exercise(
    "11.5",
    "One round for AJIVE",
    hints=[
        "Put the shuffled rows into a copy of Y1. Y2 stays as it is.",
        "Call joint_component on the changed Y1 and Y2, and score the shuffled rows against it.",
    ],
)
def one_round(answer: Any, rng: Generator) -> None:
    Y1, Y2 = map(centre_rows, lk.simulate.joint_blocks((20, 15), 12, effect=1, rng=rng).blocks)
    rows = rng.choice(20, 4, replace=False)
    changed = Y1.copy()
    changed[rows] = shuffled = rng.permuted(Y1[rows], axis=1)

    def f(scored: Array, first: Array) -> Array:
        joint = shared_directions([leading_svd(Y, 2)[1] for Y in (first, Y2)])[1][0]
        return lk.linear_test(scored, joint).statistic

    mistakes = {
        "You held the joint component fixed. Find it again from the changed block.": f(
            shuffled, Y1
        ),
        "Score the rows as they are after the shuffle, not before.": f(Y1[rows], changed),
    }
    expect_close(answer(Y1, Y2, rows, shuffled), f(shuffled, changed), mistakes=mistakes)
