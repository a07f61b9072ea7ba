"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import lecturekit as lk


def reader(**changes):
    options = {"transpose": True, "skip_lines": [3], "missing": [-999]} | changes
    return lambda path: lk.read_table(path, **options)


def classes_swapped(X, y, mouse):
    means = X.groupby(mouse).mean()
    return means, y.groupby(mouse).first().map({"wt": "ppar", "ppar": "wt"})


WRONG = [
    ("15.1", reader(transpose=False), "should be the rows"),
    ("15.1", reader(skip_lines=[]), "line of units"),
    ("15.1", reader(missing=[]), "still a number"),
    ("15.1", lambda path: reader()(path).fillna(0), "Do not fill"),
    ("15.2", lambda X, y, mouse: X.groupby(mouse).mean(), "a pair"),
    ("15.2", lambda X, y, mouse: (X.groupby(mouse).mean(), y), "8 mice"),
    ("15.2", lambda X, y, mouse: (X.groupby(mouse).sum(), y.groupby(mouse).first()), "sums"),
    ("15.2", lambda X, y, m: (X.groupby(m).first(), y.groupby(m).first()), "Average them"),
    ("15.2", classes_swapped, "another mouse's class"),
]
