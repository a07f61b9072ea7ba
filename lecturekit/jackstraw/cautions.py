"""Limits of the jackstraw that a result should mention when the data run into them."""

from collections.abc import Iterator

import numpy as np

from lecturekit.arrays import Array, row_squares


def pca_cautions(Y: Array, d: Array, Vt: Array, tested: list[int]) -> Iterator[str]:
    """Notes for centred ``Y`` with singular values ``d`` and components ``Vt``."""
    squares, column_means = row_squares(Y), Y.mean(axis=0)
    if len(Y) * np.sum((Vt[tested] @ column_means) ** 2) > 0.8 * np.sum(d[tested] ** 2):
        yield (
            "The tested components are mostly a difference in column means, which every row "
            "follows. If it is an artefact, subtract each column's mean first."
        )
    low, high = np.quantile(squares[squares > 0], [0.1, 0.99])
    if high > 50 * low:
        yield (
            "Some rows vary far more than others, so they steer the components and are rejected "
            "more often. scale=True gives every row the same say."
        )
    for k in range(len(d) - 1):
        if (k in tested) != (k + 1 in tested) and d[k + 1] ** 2 > 0.8 * d[k] ** 2:
            yield (
                f"PC{k + 1} and PC{k + 2} have similar variance, so each may mix the same latent "
                "variables. Test them together."
            )
