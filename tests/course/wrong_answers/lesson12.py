"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

WRONG = [
    ("12.1", lambda loadings, components, _: (loadings @ components).argmax(1), "column numbers"),
    ("12.2", lambda p, pi0: pi0 * len(p) * p / (p.argsort().argsort() + 1), "minimum"),
]
