"""Checks for the lesson on inference and prediction."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from lecturekit.arrays import Array
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers


def _predict(X_train: Array, y_train: Array, X_new: Array) -> Array:
    mean = X_train.mean(axis=0)
    return y_train.mean() + (X_new - mean) @ np.linalg.lstsq(X_train - mean, y_train)[0]


@exercise(
    "01.1",
    "Sensitivity and specificity",
    hints=[
        "Sensitivity looks only at the sick, and specificity only at the healthy.",
        "alarm[sick] holds the alarms of the sick, and ~ turns True into False.",
        "The mean of an array of True and False is the share of True.",
    ],
)
def sensitivity_specificity(answer: Any, rng: Generator) -> None:
    for _ in range(3):
        counts = rng.integers([30, 5, 15, 100], [50, 12, 25, 150])
        outcome = rng.permutation(np.repeat(np.arange(4), counts))
        found, missed, false_alarms, cleared = counts
        right = np.array([found / (found + missed), cleared / (cleared + false_alarms)])
        mistakes = {
            "Return sensitivity first, then specificity.": right[::-1],
            "Specificity is the share of the healthy with no alarm.": [right[0], 1 - right[1]],
            "Divide by the number of sick or of healthy people, not of alarms.": [
                found / (found + false_alarms),
                cleared / (cleared + missed),
            ],
            "Return shares between 0 and 1, not percentages.": 100 * right,
        }
        expect_close(answer(outcome < 2, outcome % 2 == 0), right, mistakes=mistakes)


@exercise(
    "01.2",
    "Residuals",
    hints=[
        "Put a column of ones beside X with np.column_stack, for the intercept.",
        "np.linalg.lstsq(design, y)[0] gives b, and design @ b the fitted values.",
    ],
)
def residuals(answer: Any, rng: Generator) -> None:
    for p in (1, 4):
        X = rng.normal(1, 1, size=(25, p))
        y = 5 + X.sum(axis=1) + rng.normal(size=25)
        fitted = _predict(X, y, X)
        mistakes = {
            "A residual is observed minus fitted, not the reverse.": fitted - y,
            "Those are the fitted values. Subtract them from y.": fitted,
            "The intercept is missing. Add a column of ones.": y - X @ np.linalg.lstsq(X, y)[0],
        }
        expect_close(answer(X, y), y - fitted, mistakes=mistakes)


@exercise(
    "01.3",
    "Cross-validation",
    hints=[
        "For each k in np.unique(folds), learn from folds != k and predict folds == k.",
        "Fill one array with every row's held-out prediction. Then compare it with y.",
    ],
)
def cv_error(answer: Any, rng: Generator) -> None:
    for count in (3, 5):
        X, folds = rng.normal(size=(30, 3)), rng.permutation(30) % count
        y = X[:, 0] + rng.normal(0, 3, size=30)
        held_out, backwards = np.empty(30), []
        for fold in np.equal.outer(np.arange(count), folds):
            held_out[fold] = _predict(X[~fold], y[~fold], X[fold])
            backwards.append(y[~fold] - _predict(X[fold], y[fold], X[~fold]))
        right = np.mean((y - held_out) ** 2)
        mistakes = {
            "The model saw the rows it was scored on. Leave the fold out of the fit.": np.mean(
                (y - _predict(X, y, X)) ** 2
            ),
            "Learn from the other folds, and score on this one.": np.mean(np.square(backwards)),
            "Return the mean squared error, without the root.": np.sqrt(right),
            "Average over the folds; do not add them up.": count * right,
        }
        expect_close(answer(X, y, folds), right, mistakes=mistakes)


@exercise(
    "01.4",
    "Choose, then test",
    hints=[
        "One array decides which model wins. The other is only looked up afterwards.",
        "np.argmin gives the position of the smallest entry.",
    ],
)
def error_to_report(answer: Any, rng: Generator) -> None:
    for _ in range(3):
        validation = rng.uniform(0.05, 0.3, size=12)
        test = rng.uniform(0.05, 0.3, size=12)
        test[np.argsort(validation)[rng.integers(1, 11)]] = 0.02
        mistakes = {
            "You chose on the test set, so this error is too good.": test.min(),
            "The winner's validation error is flattered by the choice.": validation.min(),
            "These are errors, so the smallest wins.": test[validation.argmax()],
            "Return the winner's test error, not its position.": validation.argmin(),
        }
        expect_close(answer(validation, test), test[validation.argmin()], mistakes=mistakes)


@exercise(
    "01.5",
    "The Rashomon set",
    hints=[
        "combinations(range(X.shape[1]), size) lists the sets, and X[:, list(s)] takes one.",
        "Store cv_error for each set in a dictionary. Keep those at most 1.05 times the least.",
    ],
)
def good_models(answer: Any, rng: Generator) -> None:
    n, folds = 200, np.arange(200) % 5
    for size in (1, 2):
        hidden = rng.normal(size=(n, 2))
        # Two near-copies of each cause, and one feature of noise.
        X = np.repeat(hidden, 2, axis=1) + rng.normal(0, 0.001, size=(n, 4))
        X = np.column_stack([X, rng.normal(size=n)])[:, rng.permutation(5)]
        y = hidden @ [3, 1.5] + rng.normal(size=n)
        errors = {}
        for subset in combinations(range(5), size):
            few = X[:, list(subset)]
            misses = [
                y[folds == k] - _predict(few[folds != k], y[folds != k], few[folds == k])
                for k in range(5)
            ]
            errors[subset] = np.mean(np.square(misses))
        right = {subset for subset in errors if errors[subset] <= 1.05 * min(errors.values())}
        given = list(answer(X, y, folds, size))
        expect(given, "Your list is empty, but the best set is always within 5% of itself.")
        found = {tuple(sorted(row)) for row in numbers(given, (len(given), size)).tolist()}
        expect(found >= right, "Some good sets are missing. Keep all within 5% of the best.")
        expect(found == right, "Some of your sets are more than 5% worse than the best.")
