"""Checks for the lesson on the jackstraw for genotypes."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.arrays import Array
from lecturekit.classroom.exercises import exercise, expect, expect_close, numbers


def _snp(rng: Generator) -> tuple[Array, Array]:
    pi = rng.uniform(0.05, 0.7, 80)
    return rng.binomial(2, pi), pi


@exercise(
    "10.1",
    "Allele frequencies",
    hints=[
        "Each person with a call has two copies, and the genotype counts those with the allele.",
        "np.mean(G, axis=1, where=G >= 0) averages each row's calls. Then halve it.",
    ],
)
def allele_frequencies(answer: Any, rng: Generator) -> None:
    G = lk.simulate.admixed(12, 50, missing=0.2, rng=rng).G.astype(int)
    right = np.mean(G, axis=1, where=G >= 0) / 2
    mistakes = {
        "That is the mean genotype. Each person has two copies, so halve it.": 2 * right,
        "A missing call, −1, is being counted as a genotype.": G.mean(axis=1) / 2,
        "A missing call is not a 0. Leave that person out.": G.clip(0).mean(axis=1) / 2,
    }
    expect_close(answer(G), right, mistakes=mistakes)


@exercise(
    "10.2",
    "The drop in deviance",
    hints=[
        "Write the log-likelihood as a function of the frequencies, and call it twice.",
        "It is np.sum(g * np.log(pi) + (2 - g) * np.log(1 - pi)).",
        "The null model's frequency is g.mean() / 2.",
    ],
)
def deviance_drop(answer: Any, rng: Generator) -> None:
    g, pi = _snp(rng)

    def drop(null: float, copies: int = 2) -> float:
        return 2 * np.sum(g * np.log(pi / null) + (copies - g) * np.log((1 - pi) / (1 - null)))

    p = g.mean() / 2
    mistakes = {
        "The drop in deviance is twice the gain in log-likelihood.": drop(p) / 2,
        "The sign is reversed: subtract the null model's log-likelihood.": -drop(p),
        "A person has 2 − g copies of the other allele, not 1 − g.": drop(p, copies=1),
        "The null frequency is the SNP's own, g.mean() / 2, not one half.": drop(0.5),
        "Take the null frequency from the genotypes, not from pi.": drop(pi.mean()),
    }
    expect_close(answer(g, pi), drop(p), mistakes=mistakes)


@exercise(
    "10.3",
    "Efron's pseudo-R²",
    hints=[
        "The first allele is g >= 1 and the second is g == 2. Both are predicted by pi.",
        "Divide the alleles' squared errors about pi by those about their overall mean.",
    ],
)
def efron_r2(answer: Any, rng: Generator) -> None:
    g, pi = _snp(rng)
    alleles = np.array([g >= 1, g == 2], dtype=float)
    left = np.mean((alleles - pi) ** 2) / alleles.var()
    unsplit = 1 - np.mean((g - 2 * pi) ** 2) / g.var()
    mistakes = {
        "That is the share left unexplained. Subtract it from 1.": left,
        "That is the R² of whole genotypes. Split each into two alleles first.": unsplit,
    }
    expect_close(answer(g, pi), 1 - left, mistakes=mistakes)


@exercise(
    "10.4",
    "Write LFA",
    hints=[
        "With Vt the top r right singular vectors of the centred rows C, the fit is C @ Vt.T @ Vt.",
        "Add the row means back and halve. Keep the rows that lie wholly inside the limits.",
        "Take np.log(p / (1 - p)), give each row mean 0 and SD 1, and take the SVD again.",
    ],
)
def logistic_factors(answer: Any, rng: Generator) -> None:
    r = int(rng.integers(2, 4))
    G = lk.simulate.admixed(300, 40, populations=r + 1, fst=0.3, rng=rng).G.astype(int)
    G = G[np.ptp(G, axis=1) > 0]
    factors = numbers(answer(G, r), (r, 40))

    def matches(reference: Array) -> bool:
        return np.allclose(np.abs(factors), np.abs(reference), atol=1e-5)

    expect(np.allclose(np.sum(factors**2, axis=1), 1), "Each factor must have length 1.")
    expect(
        not matches(lk.pca(G, r).components),
        "These are the principal components. Go on to the logits of the rough frequencies.",
    )
    expect(
        np.allclose(factors.sum(axis=1), 0, atol=1e-5),
        "The factors do not have mean 0. Centre each row of logits before the SVD.",
    )
    expect(
        matches(lk.lfa(G, r).factors),
        "These are not quite the factors. Drop the SNPs beyond the limits rather than clip them, "
        "and scale each row of logits to SD 1.",
    )


@exercise(
    "10.5",
    "A shuffle for missing calls",
    hints=[
        "g >= 0 marks the people with a call. Work on a copy of g.",
        "Assign rng.permutation(g[g >= 0]) to those same places.",
    ],
)
def shuffle_called(answer: Any, rng: Generator) -> None:
    g = rng.permutation(np.repeat([-1, 0, 1, 2], [20, 40, 10, 30]))
    shuffled, again = (numbers(answer(g, rng), g.shape) for _ in range(2))
    expect(np.array_equal(shuffled < 0, g < 0), "The missing calls must stay where they are.")
    expect(
        np.array_equal(np.sort(shuffled), np.sort(g)),
        "The numbers of 0s, 1s and 2s have changed. Deal out the same whole genotypes.",
    )
    expect(np.any(shuffled != again), "Two calls gave the same order. Shuffle with rng.")
