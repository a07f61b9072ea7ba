"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np


def spread(x, statistic, B, rng, replace=True):
    return np.std([statistic(rng.choice(x, len(x), replace=replace)) for _ in range(B)])


def unscaled_jackknife(x, statistic):
    values = np.array([statistic(np.delete(x, i)) for i in range(len(x))])
    return (len(x) - 1) * (values.mean() - statistic(x)), values.std()


def permutation_test(size=abs, extra=1, reaches=np.greater_equal):
    def pvalue(a, b, B, rng):
        pools = rng.permuted(np.tile(np.r_[a, b], (B, 1)), axis=1)
        null = pools[:, : len(a)].mean(axis=1) - pools[:, len(a) :].mean(axis=1)
        return (extra + reaches(size(null), size(a.mean() - b.mean())).sum()) / (extra + B)

    return pvalue


def percentile(estimate, replicates, level):
    return np.quantile(replicates, [(1 - level) / 2, (1 + level) / 2])


WRONG = [
    ("06.1", lambda data, rng: rng.permutation(data), "with replacement"),
    ("06.1", lambda data, rng: rng.choice(data.ravel(), data.shape), "row together"),
    ("06.1", lambda data, rng: data[rng.integers(len(data) - 1, size=len(data))], "never drawn"),
    ("06.2", lambda x, f, B, rng: spread(x, f, B, rng) / B**0.5, "root of B"),
    ("06.2", lambda x, f, B, rng: spread(x, f, B, rng, replace=False), "with replacement"),
    ("06.2", lambda x, f, B, rng: spread(x, np.mean, B, rng), "passed in"),
    ("06.3", unscaled_jackknife, "Scale it up"),
    ("06.4", percentile, "percentile interval"),
    ("06.4", lambda e, replicates, level: 2 * e - percentile(e, replicates, level), "swapped"),
    ("06.5", permutation_test(extra=0), "never 0"),
    ("06.5", permutation_test(size=np.positive), "absolute"),
    ("06.5", permutation_test(reaches=np.greater), "ties"),
]
