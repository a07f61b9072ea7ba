"""Checks for the case study in proteomics."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from lecturekit.arrays import Array
from lecturekit.classroom.cases import Case, on_cases, short_numbers
from lecturekit.classroom.chance import CALLS, LENGTH, expect_shuffled
from lecturekit.classroom.exercises import exercise, expect, numbers


@exercise(
    "14.1",
    "Count by protein",
    hints=[
        "A set keeps each protein once, however many sites it has.",
        "Make sets of all three, and use & to keep only the pathway's measured proteins.",
    ],
)
@on_cases(rounds=10)
def counts(rng: Generator) -> Iterator[Case]:
    background = rng.choice(list("ABCDEFGH"), 12).tolist()
    members, pathway = background[:6], set(rng.choice(list("ABCDEFGHIJ"), 5).tolist())
    shared, drawn = len(pathway.intersection(members)), len(set(members))
    marked, total = len(pathway.intersection(background)), len(set(background))
    sites = sum(protein in pathway for protein in members)
    mistakes = {
        "A protein with several sites was counted several times. Count it once.": (
            [sites, len(members), marked, len(background)]
        ),
        "Count only the pathway's proteins that were measured.": (
            [shared, drawn, len(pathway), total]
        ),
    }
    yield Case((members, pathway, background), [shared, drawn, marked, total], mistakes)


@exercise(
    "14.2",
    "Fisher's exact test",
    hints=[
        "The chance of exactly x is comb(marked, x) * comb(total - marked, drawn - x), divided by "
        "comb(total, drawn).",
        "Add that up for x from shared to min(drawn, marked), both included.",
    ],
)
@on_cases(atol=0)
def enrichment_p(rng: Generator) -> Iterator[Case]:
    for low, high in (([2, 3, 6, 14], [4, 6, 9, 25]), ([2, 6, 3, 14], [4, 9, 6, 25])):
        shared, drawn, marked, total = rng.integers(low, high).tolist()
        chances = stats.hypergeom.pmf(np.arange(min(drawn, marked) + 1), total, marked, drawn)
        mistakes = {
            "Include the count that was seen: at least as many.": chances[shared + 1 :].sum(),
            "That is the chance of exactly this count. Add the larger.": chances[shared],
            "Include the largest possible count: range stops short.": chances[shared:-1].sum(),
            "That is the lower tail, which tests for too few.": chances[: shared + 1].sum(),
        }
        yield Case((shared, drawn, marked, total), chances[shared:].sum(), mistakes)


@exercise(
    "14.3",
    "A round with the smoothing inside",
    hints=[
        "The order is: copy the raw Y, shuffle the rows, prepare.",
        "changed[rows] = rng.permuted(Y[rows], axis=1), and return prepare(changed).",
    ],
)
def null_matrix(answer: Any, rng: Generator) -> None:
    Y, rows = short_numbers(rng, 7, LENGTH), rng.choice(7, 3, replace=False)

    def prepare(data: Array) -> Array:
        return np.cumsum(data, axis=1)

    results = np.array([numbers(answer(Y, rows, prepare, rng), Y.shape) for _ in range(CALLS)])
    expect(
        not np.allclose(np.sort(results), np.sort(Y)), "Prepare the matrix before you return it."
    )
    expect(
        np.allclose(results, prepare(Y)) or not np.allclose(np.sort(results), np.sort(prepare(Y))),
        "You shuffled prepared rows. Shuffle within the raw rows first, and prepare afterwards.",
    )
    raw = np.diff(results, prepend=0)
    expect(
        np.allclose(np.delete(raw, rows, axis=1), np.delete(Y, rows, axis=0)),
        "The rows that are not listed must be prepared, once, and not shuffled.",
    )
    expect_shuffled(Y[rows], raw[:, rows], "row")
