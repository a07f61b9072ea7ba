"""Checks for the lesson on wrappers."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from lecturekit.arrays import Array
from lecturekit.classroom.cases import Case, on_cases, short_numbers
from lecturekit.classroom.chance import (
    CALLS,
    LENGTH,
    expect_shuffled,
)
from lecturekit.classroom.exercises import exercise, expect, numbers

Score = Callable[[Iterable[int]], float]


def _subsets(p: int) -> list[tuple[int, ...]]:
    return [subset for size in range(p + 1) for subset in combinations(range(p), size)]


def _tabled(p: int, values: Array) -> tuple[Score, str]:
    """A score that looks each subset up among the values, and a sentence that lists them."""
    table = dict(zip(_subsets(p), values.tolist(), strict=True))

    def score(features: Iterable[int]) -> float:
        return table[tuple(sorted(set(map(int, features))))]

    listed = ", ".join(f"{list(subset)}: {value}" for subset, value in table.items() if subset)
    return score, f"Here score gives {listed}."


@exercise(
    "04.1",
    "Count the fits",
    hints=[
        "The first step tries p features, and the second p − 1. There are k steps.",
        "Add up p − step for step in range(k). Each subset is fitted once in every fold.",
    ],
)
@on_cases()
def count_fits(rng: Generator) -> Iterator[Case]:
    p, k, folds = rng.integers([8, 2, 3], [40, 7, 11]).tolist()
    subsets = sum(range(p - k + 1, p + 1))
    mistakes = {
        "That is the number of subsets. Each is fitted once in every fold.": subsets,
        "A chosen feature is not tried again, so each step tries one fewer.": p * k * folds,
        "You counted one step too many.": (subsets + p - k) * folds,
        "The first step tries all p features.": (subsets - k) * folds,
        "Do not count the model with no features.": (subsets + 1) * folds,
    }
    yield Case((p, k, folds), subsets * folds, mistakes)


def _add(score: Score, p: int, k: int, *, pick: Any = max, again: bool = False) -> list[int]:
    chosen: list[int] = []
    for _ in range(k):
        options = [[*chosen, j] for j in range(p) if again or j not in chosen]
        chosen = pick(options, key=score)
    return chosen


@exercise(
    "04.2",
    "Forward selection",
    hints=[
        "Keep a list, chosen. In each of k steps, try every feature that is not in it yet.",
        "Score a candidate j in company: score(chosen + [j]).",
        "chosen.append(max(remaining, key=lambda j: score(chosen + [j])))",
    ],
)
@on_cases(rounds=10)
def forward(rng: Generator) -> Iterator[Case]:
    for p, k in ((3, 2), (4, 3), (5, 4)):
        # Scores can be negative, as those of an error are.
        score, note = _tabled(p, rng.permutation(2**p) - 2 ** (p - 1))
        right = _add(score, p, k)
        mistakes = {
            "A feature appears twice. Try only those not chosen yet.": (
                _add(score, p, k, again=True)
            ),
            "These are the features, but give them in order of entry.": sorted(right),
            "You scored each feature alone, as a filter does. Score it with those chosen.": (
                np.argsort([-score([j]) for j in range(p)])[:k]
            ),
            "You add the worst feature. A higher score is better.": _add(score, p, k, pick=min),
        }
        yield Case((score, p, k), right, mistakes, note)


def _eliminate(score: Score, p: int, slip: str = "") -> list[int]:
    kept = list(range(p))
    while len(kept) > (slip != "empty"):
        bar = score(range(p) if slip == "old bar" else kept) + 0.5 * (slip == "tie")
        options = [[k for k in kept if k != j] for j in kept]
        if slip == "first":
            options = [rest for rest in options if score(rest) >= bar][:1] or options
        best = (min if slip == "worst" else max)(options, key=score)
        if score(best) < bar and slip != "no stop":
            break
        kept = best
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
@on_cases(rounds=12, form=sorted)
def backward(rng: Generator) -> Iterator[Case]:
    slips = {
        "first": "Make the best of all removals, not the first that helps.",
        "worst": "You pick the worst removal. Pick the one that leaves the highest score.",
        "old bar": "Compare each removal with the current model, not with the one of all features.",
        "no stop": "Stop as soon as even the best removal lowers the score.",
        "tie": "A removal that leaves the score as it is does not lower it, so make it.",
        "empty": "Stop when one feature is left.",
    }
    for p in (3, 4, 5):
        # Subsets of one size never tie, so the best removal is clear. It can tie with no removal.
        by_size = [rng.permutation(12)[: math.comb(p, size)] - 2 * size for size in range(p + 1)]
        by_size[-1] += 2
        score, note = _tabled(p, np.concatenate(by_size))
        right = _eliminate(score, p)
        mistakes = {reason: _eliminate(score, p, slip) for slip, reason in slips.items()}
        mistakes["Return the features kept, not those removed."] = list(set(range(p)) - set(right))
        yield Case((score, p), right, mistakes, note)


@exercise(
    "04.4",
    "Shadows",
    hints=[
        "Each column keeps its own values, in an order of its own.",
        "rng.permuted(X, axis=0) shuffles within every column. np.hstack joins side by side.",
    ],
)
def shadows(answer: Any, rng: Generator) -> None:
    for p in (5, 6):
        X = short_numbers(rng, LENGTH, p)
        results = np.array([numbers(answer(X, rng), (LENGTH, 2 * p)) for _ in range(CALLS)])
        expect(np.all(results[..., :p] == X), "The first half of the columns must be X, unchanged.")
        expect_shuffled(X.T, results[..., p:].mT, "column")


@exercise(
    "04.5",
    "Boruta's first decision",
    hints=[
        "The quickest way to be confirmed is to hit in every round. For a fair coin, the chance "
        "of t heads in t tosses is 0.5**t.",
        "Count t up from 1 until p * 0.5**t < alpha.",
    ],
)
@on_cases(rounds=10)
def first_decision(rng: Generator) -> Iterator[Case]:
    for p in rng.integers([2, 50], [50, 50_000]).tolist():
        alpha = int(rng.integers(1, 101)) / 1000
        exact = np.log2(p / alpha)
        mistakes = {
            "Multiply the chance by p: that is Bonferroni's correction.": np.ceil(-np.log2(alpha)),
            "After that many rounds the chance is still above the level. Round up.": exact // 1,
            "Round up, not to the nearest whole number.": round(exact),
            "The number of rounds is a whole number. Round up.": exact,
            "One round fewer is enough. The test is one-sided, and counts from round 1.": (
                np.ceil(exact) + 1
            ),
        }
        yield Case((p, alpha), np.ceil(exact), mistakes)
