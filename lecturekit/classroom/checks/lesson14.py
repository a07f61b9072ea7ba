"""Checks for the case study in proteomics."""

from typing import Any

import numpy as np
from numpy.random import Generator

from lecturekit.arrays import Array
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers


@exercise(
    "14.1",
    "Count by protein",
    hints=[
        "A set keeps each protein once, however many sites it has.",
        "Make sets of all three, and use & to keep only the pathway's measured proteins.",
    ],
)
def counts(answer: Any, rng: Generator) -> None:
    names = [f"P{k}" for k in rng.permutation(90)]
    measured, drawn, shared, left_out = rng.integers([50, 15, 3, 4], [70, 25, 10, 12]).tolist()
    members, background = names[:drawn] + names[:2], names[:measured] + names[:2] + names[30:35]
    pathway = set(names[:shared] + names[30 : 30 + left_out] + names[80:])
    found = numbers(answer(members, pathway, background), (4,))
    expect(
        found[0] != shared + 2 and found[1] != drawn + 2 and found[3] != len(background),
        "A protein with several sites was counted several times. Count it once.",
    )
    expect(found[2] != len(pathway), "Count only the pathway's proteins that were measured.")
    expect_close(found, [shared, drawn, shared + left_out, measured])


@exercise(
    "14.2",
    "Fisher's exact test",
    hints=[
        "The chance of exactly x is comb(marked, x) * comb(total - marked, drawn - x), divided by "
        "comb(total, drawn).",
        "Add that up for x from shared to min(drawn, marked), both included.",
    ],
)
def enrichment_p(answer: Any, rng: Generator) -> None:
    from scipy.stats import hypergeom

    for _ in range(3):
        shared, drawn, marked, total = rng.integers([5, 30, 12, 150], [9, 60, 25, 220]).tolist()
        urn = (total, marked, drawn)
        mistakes = {
            "Include the count that was seen: at least as many.": hypergeom.sf(shared, *urn),
            "That is the chance of exactly this count. Add the larger.": hypergeom.pmf(
                shared, *urn
            ),
            "That is the lower tail, which tests for too few.": hypergeom.cdf(shared, *urn),
        }
        right = hypergeom.sf(shared - 1, *urn)
        expect_close(answer(shared, drawn, marked, total), right, mistakes=mistakes, atol=0)


@exercise(
    "14.3",
    "A round with the smoothing inside",
    hints=[
        "The order is: copy the raw Y, shuffle the rows, prepare.",
        "changed[rows] = rng.permuted(Y[rows], axis=1), and return prepare(changed).",
    ],
)
def null_matrix(answer: Any, rng: Generator) -> None:
    Y, rows = rng.normal(size=(12, 20)), rng.choice(12, 4, replace=False)

    def prepare(data: Array) -> Array:
        return np.cumsum(data, axis=1)

    result = numbers(answer(Y, rows, prepare, rng), Y.shape)
    raw, others = np.diff(result, axis=1, prepend=0), np.delete(np.arange(12), rows)
    expect(np.allclose(raw[others], Y[others]), "The other rows must be prepared, not shuffled.")
    expect(
        np.allclose(np.sort(raw[rows]), np.sort(Y[rows])),
        "Shuffle within the raw rows first, and prepare them afterwards.",
    )
    expect(not np.isclose(raw[rows], Y[rows]).all(axis=1).any(), "A listed row was not shuffled.")
