"""Scenarios for logistic factors. The naive test reads the deviance off a χ² distribution."""

from functools import partial

import numpy as np
from scipy.special import chdtrc

import lecturekit as lk
from benchmarks.calibration import Scenario, Trial

M, N = 1000, 60
#: The first fifth of the individuals, who also share a population where there are several.
FIFTH = np.arange(N) < N // 5


def both_tests(G, is_null, rng, r, components=None):
    result = lk.jackstraw_lfa(G, r, components=components, B=20, rng=rng)
    naive = chdtrc(1 if components else r, result.statistic)
    return Trial(is_null, result.pvalues, naive, np.var(G, axis=1, where=G >= 0))


def study(rng, r=2, null_share=0.8, **settings):
    data = lk.simulate.admixed(M, N, null_share=null_share, rng=rng, **settings)
    return both_tests(data.G, data.is_null, rng, r)


def isolate(rng, **settings):
    data = lk.simulate.from_ancestry([FIFTH, ~FIFTH], M, null_share=0.5, rng=rng, **settings)
    return both_tests(data.G, data.is_null, rng, 1)


def rare_alleles(rng):
    G = rng.binomial(2, rng.beta(0.5, 3, (M, 1)), (M, N))
    G = G[np.ptp(G, axis=1) > 0]
    return both_tests(G, np.ones(len(G), dtype=bool), rng, 2)


def second_factor(rng):
    halves, pairs = np.eye(2)[np.arange(N) // (N // 2)].T, np.eye(2)[np.arange(N) % 2].T
    first = lk.simulate.from_ancestry(halves, 800, fst=0.2, null_share=0.5, rng=rng)
    second = lk.simulate.from_ancestry(pairs, 200, fst=0.1, rng=rng)
    return both_tests(np.vstack([first.G, second.G]), np.arange(M) < 800, rng, 2, components=2)


def lfa(data, trial, limit=0.058, power=0.2):
    return Scenario("LFA", data, trial, 80, 3, limit, power)


noise = partial(study, null_share=1)

SCENARIOS = [
    lfa("three admixed populations, 1000 × 60, 80% null", study),
    lfa("pure noise", noise),
    lfa("20% null", partial(study, null_share=0.2)),
    lfa("r = 4 where 2 are real", partial(study, r=4)),
    lfa("rare alleles, pure noise", rare_alleles),
    lfa("inbreeding 0.1", partial(study, inbreeding=0.1)),
    lfa("inbreeding 0.3, twice the drift", partial(study, inbreeding=0.3, fst=0.2)),
    lfa("inbreeding 0.3, pure noise", partial(noise, inbreeding=0.3)),
    lfa("a large population drifted far", partial(isolate, fst=[0.01, 0.3])),
    lfa("a small population inbred at 0.3", partial(isolate, inbreeding=0.3 * FIFTH), 0.07),
    lfa("a fifth inbred at 0.5, pure noise", partial(noise, inbreeding=0.5 * FIFTH), 0.07),
    lfa(
        "inbreeding from 0 to 0.2, pure noise",
        partial(noise, inbreeding=np.linspace(0, 0.2, N)),
        0.07,
    ),
    lfa("a fifth miss 40% of calls", partial(study, missing=0.4 * FIFTH), 0.07),
    lfa("a fifth miss 40% of calls, pure noise", partial(noise, missing=0.4 * FIFTH), 0.07),
    lfa("LF2 adjusted for a stronger LF1", second_factor),
]
