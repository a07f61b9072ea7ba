"""Checks for the case study of the Human Genome Diversity Project."""

from typing import Any

import numpy as np
from numpy.random import Generator

import lecturekit as lk
from lecturekit.classroom.exercises import exercise, expect_close


@exercise(
    "13.1",
    "Clean the SNPs",
    hints=[
        "Compute the frequency from the people with a call only: G >= 0.",
        "The minor allele frequency is np.minimum(frequency, 1 - frequency).",
        "Join the two conditions with &, each in brackets.",
    ],
)
def passes(answer: Any, rng: Generator) -> None:
    G = lk.simulate.admixed(600, 50, missing=0.15, rng=rng).G.astype(int)
    most, least = rng.uniform(0.15, 0.2), rng.uniform(0.15, 0.25)
    measured, p = np.mean(G < 0, axis=1) <= most, np.mean(G, axis=1, where=G >= 0) / 2

    def common(p: Any) -> Any:
        return np.minimum(p, 1 - p) >= least

    mistakes = {
        "The minor allele may be the other one: a frequency near 1 fails too.": (
            measured & (p >= least)
        ),
        "A missing call, −1, is being counted in the frequency.": (
            measured & common(G.mean(axis=1) / 2)
        ),
        "The frequency is half the mean genotype.": measured & common(2 * p),
        "A SNP must meet both conditions.": measured | common(p),
    }
    expect_close(answer(G, most, least), measured & common(p), mistakes=mistakes)


@exercise(
    "13.2",
    "Variation between groups",
    hints=[
        "Write H as a function of some genotypes: p is half their mean.",
        "Loop over np.unique(groups). A group's weight is np.mean(groups == label).",
    ],
)
def share_between(answer: Any, rng: Generator) -> None:
    sizes = np.array([20, 50, 130])
    codes = rng.permutation(np.repeat(np.arange(3), sizes))
    g = rng.binomial(2, rng.permutation([0.2, 0.4, 0.7])[codes])
    p = np.bincount(codes, g) / sizes / 2
    within = 2 * p * (1 - p) / (g.mean() * (1 - g.mean() / 2))
    right = 1 - np.average(within, weights=sizes)
    mistakes = {
        "That is the share within groups. Subtract it from 1.": 1 - right,
        "Weight each group by its size.": 1 - within.mean(),
    }
    expect_close(answer(g, np.array(["north", "east", "west"])[codes]), right, mistakes=mistakes)
