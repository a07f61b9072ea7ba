"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np


def one_at_a_time(score, p, k):
    return sorted(range(p), key=lambda j: -score([j]))[:k]


def with_repeats(score, p, k):
    chosen = []
    for _ in range(k):
        chosen.append(max(range(p), key=lambda j: score([*chosen, j])))
    return chosen


def eliminating(choose, bar):
    def backward(score, p):
        kept = list(range(p))
        while len(kept) > 1:
            options = [[k for k in kept if k != j] for j in kept]
            harmless = [rest for rest in options if score(rest) >= bar(score, kept, p)]
            if not harmless:
                break
            kept = choose(harmless, score)
        return kept

    return backward


def best(options, score):
    return max(options, key=score)


WRONG = [
    ("04.1", lambda p, k, folds: p * k * folds, "one fewer"),
    ("04.1", lambda p, k, folds: sum(p - step for step in range(k)), "every fold"),
    ("04.2", one_at_a_time, "as a filter does"),
    ("04.2", with_repeats, "appears twice"),
    ("04.3", eliminating(best, lambda score, kept, p: -np.inf), "all features must stay"),
    ("04.3", eliminating(best, lambda score, kept, p: score(range(p))), "current model"),
    ("04.3", eliminating(lambda o, _: o[0], lambda score, kept, p: score(kept)), "not the first"),
    ("04.4", lambda X, rng: np.hstack([X, rng.permutation(X)]), "share one order"),
    ("04.4", lambda X, rng: np.hstack([X, rng.permuted(X, axis=1)]), "down a column"),
    ("04.5", lambda p, alpha: np.ceil(-np.log2(alpha)), "Bonferroni"),
    ("04.5", lambda p, alpha: int(np.log2(p / alpha)), "Round up"),
]
