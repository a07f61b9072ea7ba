"""Logistic factor analysis (Hao, Song and Storey, 2016): logit π is linear in latent factors."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import expit

from lecturekit.arrays import Array, Data, row_squares
from lecturekit.inputs import check_count, labelled, require_memory
from lecturekit.latent.decomposition import fix_signs
from lecturekit.latent.genotype_algebra import (
    directions_of_blocks,
    gram_matrix,
    leading_directions,
    project,
)
from lecturekit.latent.genotypes import (
    as_genotypes,
    blocks,
    genotype_counts,
    mean_genotypes,
    varies,
)
from lecturekit.latent.logistic import regress
from lecturekit.latent.pca import component_names
from lecturekit.summary import Summarised, Summary
from lecturekit.threads import one_thread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["LFA", "lfa"]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class LFA(Summarised):
    """Logistic factors, and each SNP's logistic regression on them.

    Attributes
    ----------
    factors
        r × individuals. Each has mean 0 and length 1, and its largest entry is positive.
    intercepts, coefficients
        One number and r numbers for each SNP: logit π = intercept + coefficients @ factors.
    snps_used
        How many SNPs shaped the factors. All SNPs are fitted to them.
    notes
        Cautions that apply to this result.
    """

    factors: Data
    intercepts: Data
    coefficients: Data
    snps_used: int
    notes: tuple[str, ...] = ()

    def frequencies(self, snps: Data = None) -> Data:
        """Each individual's allele frequency π, SNPs × individuals, also where a call is missing.

        ``snps`` is one SNP, or a list or slice of them: by label if ``G`` had labels.
        """
        intercepts, coefficients = self.intercepts, self.coefficients
        if snps is not None and isinstance(coefficients, pd.DataFrame):
            intercepts, coefficients = intercepts.loc[snps], coefficients.loc[snps]
        elif snps is not None:
            intercepts, coefficients = intercepts[snps], coefficients[snps]
        size = 8 * np.size(intercepts) * self.factors.shape[1]
        require_memory(size, "The table of frequencies", "Ask for some with frequencies(snps).")
        logits = np.asarray(coefficients) @ np.asarray(self.factors)
        logits += np.asarray(intercepts)[..., None]
        pi, individuals = expit(logits, out=logits), getattr(self.factors, "columns", None)
        if pi.ndim == 1:
            return labelled(pi, individuals, name="frequency")
        return labelled(pi, getattr(coefficients, "index", None), individuals)

    def plot(self, groups: Data = None) -> "Figure":
        """The individuals on pairs of factors, coloured by ``groups`` if given."""
        from lecturekit import plots

        return plots.logistic_factors(self.factors, groups)

    def _summary(self) -> Summary:
        (r, n), m = self.factors.shape, len(self.coefficients)
        facts = {"Logistic factors": f"{r}, estimated from {self.snps_used} of the SNPs"}
        return Summary(f"LFA of {m} SNPs and {n} individuals", facts, self.notes)


@one_thread()
def lfa(G: Data, r: int) -> LFA:
    """Estimate ``r`` logistic factors, and from them each individual's allele frequencies.

    Parameters
    ----------
    G : SNPs × individuals
        Copies of one allele: 0, 1 or 2, with −1 or NaN for a missing call.
    r
        The number of factors, without the intercept (R's ``lfa`` counts it: its d is r + 1).
        Individuals who descend from k populations need k − 1.

    Examples
    --------
    >>> import lecturekit as lk
    >>> fit = lk.lfa(lk.simulate.admixed(300, 60, rng=0).G, 2)
    >>> fit.factors.shape, fit.frequencies().shape
    ((2, 60), (300, 60))
    """
    return fit_snps(find_structure(G, r))


@dataclass(frozen=True, eq=False)
class Structure:
    """Checked genotypes, their factors (individuals × r), and what was computed on the way."""

    G: Array
    snps: pd.Index | None
    individuals: pd.Index | None
    counts: Array
    means: Array
    gram: Array
    factors: Array
    snps_used: int
    notes: tuple[str, ...]

    def labelled_factors(self) -> Data:
        names = None if self.snps is None else component_names(self.factors.shape[1], "LF")
        return labelled(self.factors.T, names, self.individuals)


def find_structure(G: Data, r: int) -> Structure:
    """The steps of LFA up to the factors."""
    data = as_genotypes(G)
    counts = genotype_counts(data.values)
    r = _check_size(r, int(varies(counts).sum()), data.values.shape[1])
    means = mean_genotypes(counts)
    # 1. Principal components of the centred genotypes, with 0 for a missing call.
    gram = gram_matrix(data.values, means)
    components = leading_directions(gram, r)
    _check_rank(gram, components)
    # 2. Their rank-r approximation gives rough frequencies, whose logits give the factors.
    loadings = project(data.values, means, components)
    factors, used = logit_components(means, loadings, components)
    notes = _cautions(len(means), len(gram), r, used)
    factors = fix_signs(factors.T).T
    return Structure(
        data.values, data.rows, data.columns, counts, means, gram, factors, used, notes
    )


def fit_snps(structure: Structure) -> LFA:
    """The last step: a logistic regression of each SNP on the factors."""
    coefficients, _ = regress(structure.G, structure.factors, label="LFA")
    names = component_names(structure.factors.shape[1], "LF")
    return LFA(
        factors=structure.labelled_factors(),
        intercepts=labelled(coefficients[:, 0], structure.snps, name="intercept"),
        coefficients=labelled(coefficients[:, 1:], structure.snps, names),
        snps_used=structure.snps_used,
        notes=structure.notes,
    )


def changed_factors(structure: Structure, rows: Array, new: Array) -> Array:
    """The factors of a fresh LFA after SNPs ``rows`` are replaced by ``new``, of the same means.

    Only their terms of the Gram matrix change. Single precision halves the work, and its
    rounding is far below the sampling error of a null distribution.
    """
    G, means = structure.G, structure.means.astype(np.float32)
    gram = gram_matrix(new, means[rows])
    gram -= gram_matrix(G[rows], means[rows])
    gram += structure.gram
    components = leading_directions(gram, structure.factors.shape[1])
    loadings = project(G, means, components)
    loadings[rows] = project(new, means[rows], components)
    return logit_components(means, loadings, components)[0]


def logit_components(means: Array, loadings: Array, components: Array) -> tuple[Array, int]:
    """The logistic factors, and the number of SNPs behind them, in the precision of ``means``."""
    (n, r), dtype = components.shape, means.dtype
    terms = np.column_stack([np.ones(n), components]).astype(dtype)
    weights = np.column_stack([means, loadings]) / 2
    # A SNP that follows no component has only rounding errors to be standardised.
    usable = row_squares(loadings) > n * (100 * np.finfo(dtype).eps) ** 2
    for snps in blocks(len(weights), n, least=256):
        rough = terms @ weights[snps].T
        usable[snps] &= (rough.min(axis=0) > 0.5 / n) & (rough.max(axis=0) < 1 - 0.5 / n)
    weights = weights[usable]
    if len(weights) < r:
        return components, len(weights)

    def standardised_logits(snps: slice) -> Array:
        logits = terms @ weights[snps].T  # individuals × SNPs, the quicker way round
        logits /= 1 - logits
        np.log(logits, out=logits)
        logits -= np.full(n, 1 / n, dtype) @ logits
        logits *= np.einsum("ji,ji->i", logits, logits) ** -0.5
        return logits.T

    return directions_of_blocks(standardised_logits, (len(weights), n), r), len(weights)


def _check_size(r: int, m: int, n: int) -> int:
    if m < 2 or n < 3:
        raise ValueError(
            f"LFA needs at least 2 SNPs that vary and 3 individuals, but G has {m} and {n}. "
            "Its rows must be SNPs and its columns individuals."
        )
    remedy = "Its rows must be SNPs; if they are, use fewer individuals."
    require_memory(40 * n * n, f"LFA of the {n:,} individuals in the columns of G", remedy)
    why = f"{m} SNPs that vary among {n} individuals allow no more factors."
    return check_count(r, "r", 1, min(m, n - 2), why)


def _check_rank(gram: Array, components: Array) -> None:
    variances = row_squares(components.T @ gram) ** 0.5
    rank = int(np.sum(variances > 1e-10 * variances[0]))
    if rank < len(variances):
        raise ValueError(
            f"r must be at most {rank}, not {len(variances)}: the genotypes vary in no more "
            "directions, because SNPs or individuals repeat."
        )


def _cautions(m: int, n: int, r: int, used: int) -> tuple[str, ...]:
    notes = []
    if n >= 5 * m:
        notes.append("G has far more columns than rows. Are its rows the SNPs? If not, pass G.T.")
    if used < r:
        notes.append(
            "Too few SNPs have rough frequencies between 0 and 1 to take logits, so the factors "
            "are the principal components. Use more common SNPs or a smaller r."
        )
    return tuple(notes)
