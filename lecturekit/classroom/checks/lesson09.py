"""Checks for the lesson on the jackstraw for clusters."""

from typing import Any

import numpy as np
from numpy.random import Generator

from lecturekit.arrays import Array, centre_rows, row_squares, unit_rows
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers


def _three_groups(rng: Generator) -> tuple[Array, Array]:
    labels = rng.permutation(np.repeat([0, 1, 2], [5, 8, 11]))
    return centre_rows(rng.normal(size=(3, 9))[labels] + rng.normal(size=(24, 9))), labels


@exercise(
    "09.1",
    "One move of k-means",
    hints=[
        "Find the squared distance from every row to every centre, then the smallest for each row.",
        "Y[:, None] - centres has shape (rows, centres, columns). Sum its squares over the last "
        "axis, and use argmin.",
    ],
)
def nearest_centre(answer: Any, rng: Generator) -> None:
    Y, centres = rng.normal(size=(200, 6)), rng.normal(size=(4, 6))
    differences = Y[:, None] - centres
    squares = row_squares(differences)
    mistakes = {
        "That is the farthest centre. Use argmin.": squares.argmax(axis=1),
        "Return which centre is nearest, not how far it is.": squares.min(axis=1),
        "Number the centres from 0, as NumPy does.": squares.argmin(axis=1) + 1,
        "k-means squares the differences.": np.abs(differences).sum(axis=2).argmin(axis=1),
    }
    expect_close(answer(Y, centres), squares.argmin(axis=1), mistakes=mistakes)


@exercise(
    "09.2",
    "The silhouette of a row",
    hints=[
        "Start from the distances of row i to all rows: np.linalg.norm(Y - Y[i], axis=1).",
        "For a, leave row i itself out. For b, take the mean for each other cluster, then the "
        "smallest of those means.",
    ],
)
def silhouette_of(answer: Any, rng: Generator) -> None:
    Y, labels = _three_groups(rng)
    for i in rng.choice(len(Y), 4).tolist():
        distances, own = np.linalg.norm(Y - Y[i], axis=1), labels == labels[i]
        a = distances[own].sum() / (own.sum() - 1)
        b = min(distances[labels == j].mean() for j in {0, 1, 2} - {labels[i]})
        forms = {
            "": (a, b),
            "Leave row i out of a: its distance to itself is 0.": (distances[own].mean(), b),
            "b is for the nearest other cluster, not all of them.": (a, distances[~own].mean()),
            "The sign is reversed: the numerator is b − a.": (b, a),
        }
        values = {reason: (b - a) / max(a, b) for reason, (a, b) in forms.items()}
        expect_close(answer(Y, labels, i), values.pop(""), mistakes=values)


def _signed_f(Y: Array, centres: Array) -> Array:
    rho = np.sum(unit_rows(Y) * unit_rows(centres), axis=1)
    return (Y.shape[1] - 2) * rho * np.abs(rho) / (1 - rho**2)


@exercise(
    "09.3",
    "The membership statistic",
    hints=[
        "For row i, the centre is the mean of the rows with its label, without row i.",
        "rho = np.corrcoef(Y[i], centre)[0, 1], and F is sign(rho) (n − 2) rho² / (1 − rho²).",
    ],
)
def membership_f(answer: Any, rng: Generator) -> None:
    Y, labels = _three_groups(rng)
    together = np.equal.outer(labels, labels)
    Y[0] -= 3 * (together @ Y - Y)[0] / (together[0].sum() - 1)
    right = _signed_f(Y, together @ Y - Y)
    mistakes = {
        "Each row is still part of its own centre. Leave it out.": _signed_f(Y, together @ Y),
        "Keep the sign: a row that runs against its centre is no member.": np.abs(right),
        "The mean and the slope cost a degree of freedom each: n − 2.": right * 8 / 7,
    }
    expect_close(answer(Y, labels), right, mistakes=mistakes)


@exercise(
    "09.4",
    "Write the jackstraw for clusters",
    hints=[
        "Each round: copy Y, shuffle s rows of the copy, and call cluster on the whole copy.",
        "Then best_scores(changed, labels)[rows] are that round's null statistics.",
    ],
)
def null_statistics(answer: Any, rng: Generator) -> None:
    Y, s, B = centre_rows(rng.normal(size=(30, 20))), 4, 6
    seen = []

    def cluster(data: Array) -> Array:
        seen.append(np.array(data))
        return np.arange(len(data)) % 2

    def best_scores(data: Array, labels: Array) -> Array:
        return np.asarray(data) @ np.arange(20)

    null = numbers(answer(Y, cluster, best_scores, s, B, rng), (s * B,))
    expect(all(data.shape == Y.shape for data in seen), "Cluster all rows, not only the shuffled.")
    rounds = [data for data in seen if not np.array_equal(data, Y)]
    expect(len(rounds) == B, "Cluster the changed matrix again in every round.")
    changed = np.any(np.array(rounds) != Y, axis=2)
    expect(
        np.all(changed.sum(axis=1) == s),
        "Each round must start from the original Y, and shuffle s different rows.",
    )
    expect(np.allclose(np.sort(rounds), np.sort(Y)), "Shuffle within each row, not between rows.")
    expect(
        np.allclose(np.sort(null), np.sort((np.array(rounds) @ np.arange(20))[changed])),
        "Keep the scores of the shuffled rows, computed on the changed matrix.",
    )
