"""Ways to turn a SNP into a null SNP. Each keeps its allele count and where calls are missing."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import chdtrc

from lecturekit.arrays import Array, row_squares
from lecturekit.inputs import check_choice
from lecturekit.latent.genotype_algebra import leading_directions
from lecturekit.latent.genotypes import MISSING, blocks, genotype_counts, mean_genotypes
from lecturekit.latent.lfa import Structure
from lecturekit.resampling.shuffles import Shuffle


def permute_genotypes(G: Array, rng: np.random.Generator) -> Array:
    """Deal each SNP's genotypes to the individuals with a call, at random."""
    # Sorting random keys that end in the genotype is several times quicker than rng.permuted.
    # A missing call, −1, sets every bit of its key and so sorts last.
    keys = rng.integers(2**30 - 1, size=G.shape, dtype=np.uint32) << 2 | G.astype(np.uint32)
    keys.sort(axis=1)
    dealt = (keys & 3).astype(np.int8)
    if G.min() != MISSING:
        return dealt
    shuffled = G.copy()
    shuffled[G != MISSING] = dealt[dealt != 3]
    return shuffled


def permute_alleles(G: Array, rng: np.random.Generator) -> Array:
    """Deal each SNP's alleles one by one, which imposes Hardy–Weinberg proportions."""
    alleles = permute_genotypes(np.hstack([np.minimum(G, 1), G >> 1]), rng)
    first, second = np.hsplit(alleles, 2)
    return np.maximum(first + second, MISSING)


def permute_weighted(G: Array, rng: np.random.Generator, *, outbreeding: Array) -> Array:
    """Deal each SNP's genotypes, giving inbred individuals fewer of the heterozygous ones."""
    counts, called = genotype_counts(G), G != MISSING
    frequency = mean_genotypes(counts)[:, None] / 2
    p, q = frequency.astype(np.float32), (1 - frequency).astype(np.float32)
    weights = called * outbreeding.astype(np.float32)
    # The chances of 1, 2 and 0 copies, such that everyone has the same allele frequency.
    one = weights * (counts[:, 1] / weights.sum(axis=1, dtype=float)).astype(np.float32)[:, None]
    np.minimum(one, 1.99 * np.minimum(p, q), out=one)
    ones = _sample(one / (1 - one), counts[:, 1], rng)
    twos = _sample((called & ~ones) * (2 * p - one) / (2 * q - one), counts[:, 2], rng)
    return 2 * twos.astype(np.int8) + ones - ~called


def _sample(odds: Array, sizes: Array, rng: np.random.Generator) -> Array:
    """Choose ``sizes`` entries of each row, with nearly the given odds (Pareto sampling)."""
    keys = rng.random(odds.shape, dtype=np.float32) + 1e-20
    keys = (1 / keys - 1) * odds
    smallest_chosen = np.sort(keys, axis=1)[np.arange(len(keys)), -sizes]
    chosen = keys >= np.where(sizes > 0, smallest_chosen, np.inf)[:, None]
    if np.count_nonzero(chosen) != sizes.sum():
        tied = chosen.sum(axis=1) != sizes
        chosen[tied] = _sample(odds[tied], sizes[tied], rng)
    return chosen


def relative_outbreeding(structure: Structure) -> tuple[Array, float]:
    """Each individual's 1 − inbreeding, up to a factor, and a p-value for their being equal.

    Inbreeding turns heterozygotes into variance, one for one. So adding each individual's count
    of them to the diagonal of the Gram matrix removes its effect, and what the structure leaves
    of that diagonal is twice the count expected without inbreeding.
    """
    G, (n, r) = structure.G, structure.factors.shape
    heterozygous = sum((G[rows] == 1).sum(axis=0, dtype=float) for rows in blocks(*G.shape))
    gram = structure.gram + np.diag(heterozygous)
    V = leading_directions(gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean(), r)
    W = np.column_stack([np.full(n, n**-0.5), V])
    pulled = gram @ W
    left = np.diag(gram) - np.sum(W * (2 * pulled - W @ (W.T @ pulled)), axis=1)
    expected = np.maximum(left / np.maximum(1 - row_squares(W), 1e-9), 1e-9)
    expected *= max(np.sum(heterozygous), 1) / expected.sum()

    # The variance of those counts by chance, doubled to allow for the estimated structure.
    shares = structure.counts / np.maximum(structure.counts.sum(axis=1, keepdims=True), 1)
    variance = 2 * np.sum(shares[:, 1] ** 2) * expected / expected.mean() + 1
    excess = heterozygous - expected
    pvalue = chdtrc(n - 1, np.sum(excess**2 / variance))
    return np.clip((heterozygous + 1) / (expected + 1), 0.01, None), float(pvalue)


def choose_genotype_shuffle(structure: Structure, shuffle: str) -> tuple[str, str, Shuffle]:
    """The name of the shuffle to run, the reason for it, and the shuffle."""
    check_choice(shuffle, "shuffle", ("auto", "permute", "weighted", "alleles"))
    if shuffle in ("permute", "alleles"):
        deal = permute_genotypes if shuffle == "permute" else permute_alleles
        return shuffle, "as asked", partial(_in_blocks, deal)
    outbreeding, pvalue = relative_outbreeding(structure)
    if shuffle == "auto" and pvalue >= 0.01:
        reason = "because the individuals are similarly inbred"
        return "permute", reason, partial(_in_blocks, permute_genotypes)
    reason = "because the individuals differ in inbreeding" if shuffle == "auto" else "as asked"
    weighted = partial(permute_weighted, outbreeding=outbreeding)
    return "weighted", reason, partial(_in_blocks, weighted)


def _in_blocks(deal: Callable[..., Array], rows: Array, rng: np.random.Generator) -> Array:
    G = rows.reshape(-1, rows.shape[-1])
    return np.concatenate([deal(G[block], rng) for block in blocks(*G.shape)]).reshape(rows.shape)
