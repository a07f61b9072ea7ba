"""Checks for the lesson on wrappers."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers
from lecturekit.selection.boruta import verdicts

Score = Callable[[Iterable[int]], float]


def _random_score(p: int, rng: Generator, slope: float = 0) -> Score:
    """A score with an unrelated value for each subset, so that only the right search agrees."""
    table = rng.random(2**p)

    def score(features: Iterable[int]) -> float:
        subset = set(map(int, features))
        return table[sum(2**j for j in subset)] + slope * len(subset)

    return score


@exercise(
    "04.1",
    "Count the fits",
    hints=[
        "The first step tries p features, and the second p − 1. There are k steps.",
        "Add up p − step for step in range(k). Each subset is fitted once in every fold.",
    ],
)
def count_fits(answer: Any, rng: Generator) -> None:
    for _ in range(3):
        p, k, folds = rng.integers([20, 3, 3], [200, 10, 11]).tolist()
        subsets = sum(range(p - k + 1, p + 1))
        mistakes = {
            "That is the number of subsets. Each is fitted once in every fold.": subsets,
            "A chosen feature is not tried again, so each step tries one fewer.": p * k * folds,
            "You counted one step too many.": (subsets + p - k) * folds,
            "The first step tries all p features.": (subsets - k) * folds,
        }
        expect_close(answer(p, k, folds), subsets * folds, mistakes=mistakes)


@exercise(
    "04.2",
    "Forward selection",
    hints=[
        "Keep a list, chosen. In each of k steps, try every feature that is not in it yet.",
        "Score a candidate j in company: score(chosen + [j]).",
        "chosen.append(max(remaining, key=lambda j: score(chosen + [j])))",
    ],
)
def forward(answer: Any, rng: Generator) -> None:
    p, k = 9, 4
    for _ in range(4):
        score = _random_score(p, rng)
        right: list[int] = []
        for _ in range(k):
            right.append(max((score([*right, j]), j) for j in range(p) if j not in right)[1])
        found = numbers(answer(score, p, k), (k,), f"For k = {k}, your result").tolist()
        if found == right:
            continue
        expect(len(set(found)) == k, "A feature appears twice. Try only those not chosen yet.")
        expect(set(found) != set(right), "These are the features, but give them in order of entry.")
        expect(
            found != np.argsort([-score([j]) for j in range(p)])[:k].tolist(),
            "You scored each feature alone, as a filter does. Score it with those chosen.",
        )
        expect_close(found, right)


def _eliminate(score: Score, p: int, *, first: bool = False, update: bool = True) -> list[int]:
    kept = list(range(p))
    while len(kept) > 1:
        bar = score(kept if update else range(p))
        options = [[k for k in kept if k != j] for j in kept]
        if not (harmless := [rest for rest in options if score(rest) >= bar]):
            break
        kept = harmless[0] if first else max(harmless, key=score)
    return kept


@exercise(
    "04.3",
    "Backward elimination",
    hints=[
        "In each step, list every subset that lacks one of the kept features, and find the best.",
        "Stop if that best score is below score(kept), or if only one feature is left.",
        "best = max(([k for k in kept if k != j] for j in kept), key=score)",
    ],
)
def backward(answer: Any, rng: Generator) -> None:
    p = 7
    # A steep slope makes every feature needed, or none.
    scores = [_random_score(p, rng, slope) for slope in [2, -2] + [-0.1] * 30]
    found = [sorted(map(int, answer(score, p))) for score in scores]
    expect(len(found[0]) == p, "Every removal lowered the score here, so all features must stay.")
    expect(
        len(found[1]) == 1,
        f"Every removal raised the score here, so one feature should remain, not {len(found[1])}.",
    )
    expect(
        found != [_eliminate(score, p, update=False) for score in scores],
        "Compare each removal with the current model, not with the model that had all features.",
    )
    expect(
        found == [_eliminate(score, p) for score in scores],
        "You kept other features. Make the best of all removals, not the first that helps.",
    )


@exercise(
    "04.4",
    "Shadows",
    hints=[
        "Each column keeps its own values, in an order of its own.",
        "rng.permuted(X, axis=0) shuffles within every column. np.hstack joins side by side.",
    ],
)
def shadows(answer: Any, rng: Generator) -> None:
    X = rng.normal(size=(40, 6))
    original, copies = np.hsplit(numbers(answer(X, rng), (40, 12)), 2)
    expect(np.array_equal(original, X), "The first half of the columns must be X, unchanged.")
    expect(
        np.array_equal(np.sort(copies, axis=0), np.sort(X, axis=0)),
        "Each shadow must hold the values of its own feature. Shuffle down a column.",
    )
    expect(np.any(copies != X, axis=0).all(), "A shadow is still equal to its feature.")
    sources = np.take_along_axis(X.T.argsort(), copies.T.argsort().argsort(), axis=1)
    expect(
        len(np.unique(sources, axis=0)) == X.shape[1],
        "The shadows share one order of the rows. Boruta shuffles each on its own.",
    )


@exercise(
    "04.5",
    "Boruta's first decision",
    hints=[
        "The quickest way to be confirmed is to hit in every round. For a fair coin, the chance "
        "of t heads in t tosses is 0.5**t.",
        "Count t up from 1 until p * 0.5**t < alpha.",
    ],
)
def first_decision(answer: Any, rng: Generator) -> None:
    def earliest(level: float) -> int:
        return next(t for t in range(1, 99) if verdicts(np.array(t), t, level) == "confirmed")

    for p in rng.integers([5, 50, 2000], [50, 2000, 50_000]).tolist():
        alpha = rng.uniform(0.005, 0.05)
        right = earliest(alpha / p)
        mistakes = {
            "Multiply the chance by p: that is Bonferroni's correction.": earliest(alpha),
            "After that many rounds the chance is still above the level. Round up.": right - 1,
        }
        expect_close(answer(p, alpha), right, mistakes=mistakes)
