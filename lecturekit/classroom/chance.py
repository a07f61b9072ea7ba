"""Judge what an answer draws at random. Chance fails a right one less than once in a billion."""

from typing import Any

import numpy as np

from lecturekit.arrays import Array
from lecturekit.classroom.exercises import expect

LENGTH = 20  # so many values that two fair shuffles never agree
CALLS = 25
NOT_SHUFFLED = (
    "Nothing was shuffled. Assign the result of rng.permuted or rng.permutation to a copy. "
    "rng.shuffle(copy[rows]) does not work, because copy[rows] is itself a temporary copy."
)


def expect_fresh(results: Any) -> None:
    """Repeated calls must not all give the same result."""
    expect(
        np.any(np.asarray(results) != results[0]),
        "Every call gives the same result. Draw at random with the given rng, and set no seed.",
    )


def expect_shuffled(before: Array, after: Array, noun: str) -> None:
    """Each row of each matrix in ``after`` must be its row of ``before``, in an order of its own.

    A row of ``before`` holds ``LENGTH`` different values. ``noun`` is what to call a row.
    """
    matches = np.isclose(after[..., None], before[..., None, :], rtol=0, atol=1e-12)
    expect(
        matches.any(axis=-1).all(),
        f"Each {noun} must keep its own values, but yours holds others. Shuffle along each {noun}.",
    )
    expect(
        matches.any(axis=-2).all(),
        f"Some values of a {noun} come twice and others are lost. Draw without replacement.",
    )
    orders, places = matches.argmax(axis=-1), np.arange(LENGTH)
    moved = orders != places
    expect(moved.any(), NOT_SHUFFLED)
    expect(moved.any(axis=-1).all(), f"A {noun} that should be shuffled was not shuffled.")
    expect_fresh(orders)
    expect(
        orders.shape[1] == 1 or np.any(orders != orders[:, :1]),
        f"The {noun}s share one new order, so they still follow each other. Give each its own.",
    )
    orders = orders.reshape(-1, LENGTH)
    likeness = np.corrcoef(places, orders)[0, 1:].mean() * np.sqrt(len(orders) * (LENGTH - 1))
    all_differ = len(np.unique(orders, axis=0)) == len(orders)
    expect(
        all_differ and abs(likeness) < 7 and moved.any(axis=(0, 1)).all(),
        f"Every order of a {noun} must be equally likely, but yours follow a pattern. Two of them "
        f"took the values from the places\n{orders[0].tolist()} and\n{orders[-1].tolist()}.",
    )
