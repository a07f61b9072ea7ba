"""Scenarios for independent components, and for AJIVE's joint and individual components."""

from functools import partial

import numpy as np

import lecturekit as lk
from benchmarks.calibration import Scenario, Trial


def sloping(n):
    return np.linspace(2, 1, n)


def one_noisy(n):
    return np.r_[3, np.ones(n - 1)]


def naive_pvalues(Y, latent, components):
    if not len(latent):
        return np.ones(len(Y))
    if components is None:
        return lk.linear_test(Y, latent.T).pvalues
    others = np.delete(latent, components - 1, axis=0)
    return lk.linear_test(Y, latent[components - 1], covariates=others.T).pvalues


def signals(rng, components=1, m=400, n=40, B=10, sources=("square", "spikes"), **settings):
    study = lk.simulate.mixed_signals(m, n, sources=sources, rng=rng, **settings)
    result = lk.jackstraw_ica(study.Y, len(sources), components=components, B=B, rng=rng)
    naive = naive_pvalues(study.Y, result.latent, components)
    hears = ~study.is_null
    if components is not None:
        hears = study.B[:, np.abs(study.L @ result.latent[components - 1]).argmax()] != 0
    counted = study.is_null | hears
    parts = study.is_null, result.pvalues, naive, study.Y.var(axis=1)
    return Trial(*(part[counted] for part in parts))


def loud_noise(rng, method):
    tables = [rng.normal(size=(m, 20)) * rng.lognormal(0, 0.5, (m, 1)) for m in (400, 100)]
    if method == "ICA":
        result = lk.jackstraw_ica(tables[0], 2, components=1, B=50, rng=rng)
    else:
        result, _ = lk.jackstraw_ajive(tables, [2, 2], joint_rank=1, B=100, rng=rng)
    naive = naive_pvalues(tables[0], result.latent, 1 if method == "ICA" else None)
    return Trial(np.ones(400, dtype=bool), result.pvalues, naive, tables[0].var(axis=1))


def blocks(rng, part="joint", components=None, given=None, n=20, **settings):
    study = lk.simulate.joint_blocks(n=n, rng=rng, **settings)
    results = lk.jackstraw_ajive(
        study.blocks, study.ranks, joint_rank=given, part=part, components=components, B=60, rng=rng
    )
    pairs = zip(study.blocks, results, strict=True)
    naive = np.concatenate([naive_pvalues(Y, result.latent, components) for Y, result in pairs])
    is_null = np.concatenate(study.is_null)
    counted = is_null | np.concatenate(getattr(study, f"follows_{part}"))
    p = np.concatenate([result.pvalues for result in results])
    variances = np.concatenate([Y.var(axis=1) for Y in study.blocks])
    return Trial(is_null[counted], p[counted], naive[counted], variances[counted])


def ica(data, limit=0.058, power=0.2, **settings):
    return Scenario("ICA", data, partial(signals, **settings), 80, 12, limit, power)


def ajive(data, limit=0.058, **settings):
    return Scenario("AJIVE", data, partial(blocks, **settings), 150, 8, limit, 0.2)


# The bounds would find nothing to test in pure noise, so the joint rank is given there.
NOISE = {"null_share": 1, "given": 1}
WEAK = {"null_share": 0.8, "effect": 1, "given": 1}
STRONG = {"null_share": 0.8, "effect": 2.5, "given": 1}
THREE = ("square", "sawtooth", "spikes")

SCENARIOS = [
    ica("all three components, 400 × 40", components=None, sources=THREE, null_share=0.8, B=50),
    ica("IC1 of two signals, 400 × 40", null_share=0.9),
    # Its rows are few and loud, so allowing for loudness leaves it about 20% power.
    ica("IC3 of three signals", power=0.1, components=3, sources=THREE, null_share=0.9),
    ica("IC1 of pure noise, 400 × 20", n=20, null_share=1),
    ica("IC2 of pure noise, 100 × 20", components=2, m=100, n=20, B=30, null_share=1),
    ica("IC1 of two normal signals", sources=("normal", "normal"), null_share=0.9),
    ica("IC1, column SDs from 2 to 1", 0.07, column_sd=sloping(40), null_share=0.9),
    ica("IC1, column SDs from 2 to 1, pure noise", 0.07, n=20, column_sd=sloping(20), null_share=1),
    ica("IC2, one noisy column", 0.07, components=2, column_sd=one_noisy(40), null_share=0.9),
    ica("IC1, one noisy column, pure noise", 0.07, n=20, column_sd=one_noisy(20), null_share=1),
    Scenario("ICA", "IC1, log-normal row SDs", partial(loud_noise, method="ICA"), 150, 4),
    Scenario("AJIVE", "joint, log-normal row SDs", partial(loud_noise, method="AJIVE"), 150, 4),
    ajive("joint, 150 × 20 and 100 × 20, rank chosen"),
    ajive("joint, weak signal", **WEAK),
    ajive("joint, pure noise", **NOISE),
    ajive("joint, only individual structure", joint_rank=0, individual_rank=2, given=1),
    ajive("JC2 of two, three blocks", sizes=(150, 100, 50), joint_rank=2, given=2, components=2),
    ajive("individual", part="individual"),
    ajive("individual, weak signal", part="individual", **WEAK),
    ajive("individual, pure noise", part="individual", **NOISE),
    ajive("joint, column SDs from 2 to 1", 0.07, column_sd=sloping(20), **STRONG),
    ajive("joint, column SDs from 2 to 1, pure noise", 0.07, column_sd=sloping(20), **NOISE),
    ajive("joint, one noisy column", 0.07, column_sd=one_noisy(20), **STRONG),
    ajive("joint, one noisy column, pure noise", 0.07, column_sd=one_noisy(20), **NOISE),
    ajive(
        "individual, one noisy column", 0.07, part="individual", column_sd=one_noisy(20), **STRONG
    ),
]
