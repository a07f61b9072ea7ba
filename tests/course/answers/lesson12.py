"""Right and wrong answers to the exercises of lesson 12, for test_checks.py."""

import numpy as np
from scipy import stats


def gene_by_gene(loadings, components, minutes):
    return [max(zip(gene @ components, minutes, strict=True))[1] for gene in loadings]


def by_definition(p, pi0):
    return [min(pi0 * t / np.mean(p <= t) for t in p if t >= own) for own in p]


RIGHT = [
    ("12.1", gene_by_gene),
    ("12.1", lambda loadings, components, t: t[np.argsort(components.T @ loadings.T, axis=0)[-1]]),
    ("12.2", by_definition),
    ("12.2", lambda p, pi0: pi0 * stats.false_discovery_control(p)),
]

WRONG = [
    ("12.1", lambda loadings, components, _: (loadings @ components).argmax(1), "column numbers"),
    ("12.1", {"loadings @ components": "np.abs(loadings @ components)"}, "largest in size"),
    ("12.1", {"argmax": "argmin"}, "lowest"),
    ("12.2", lambda p, pi0: pi0 * len(p) * p / (p.argsort().argsort() + 1), "minimum"),
    ("12.2", {"q[order] =": "q[:] =", "return q": "return q[order]"}, "undo the sort"),
    ("12.2", lambda p, pi0: by_definition(p, 1), "Multiply by pi0"),
]
