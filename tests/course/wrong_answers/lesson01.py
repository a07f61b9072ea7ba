"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

from itertools import combinations

import numpy as np


def fitted(X, y):
    design = np.column_stack([np.ones(len(y)), X])
    return design @ np.linalg.lstsq(design, y)[0]


def every_set(X, y, folds, size):
    return list(combinations(range(X.shape[1]), size))


def only_the_best(X, y, folds, size):
    return [min(every_set(X, y, folds, size), key=lambda s: np.var(y - fitted(X[:, s], y)))]


WRONG = [
    ("01.1", lambda sick, alarm: (alarm[sick].mean(), alarm[~sick].mean()), "no alarm"),
    ("01.1", lambda sick, alarm: (sick[alarm].mean(), 1 - sick[~alarm].mean()), "not of alarms"),
    ("01.2", lambda X, y: y - X @ np.linalg.lstsq(X, y)[0], "intercept"),
    ("01.2", lambda X, y: fitted(X, y) - y, "reverse"),
    ("01.3", lambda X, y, folds: np.mean((y - fitted(X, y)) ** 2), "saw the rows"),
    ("01.4", lambda validation, test: test.min(), "chose on the test set"),
    ("01.4", lambda validation, test: validation.min(), "flattered"),
    ("01.5", only_the_best, "missing"),
    ("01.5", every_set, "more than 5% worse"),
]
