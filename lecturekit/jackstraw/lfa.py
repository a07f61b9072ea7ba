"""The jackstraw for logistic factors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import Matrix
from lecturekit.jackstraw.association import Association
from lecturekit.jackstraw.engine import empirical_pvalues, null_statistics, plan_rounds
from lecturekit.jackstraw.lfa_shuffles import choose_genotype_shuffle
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.genotypes import varies
from lecturekit.latent.lfa import Structure, changed_factors, find_structure
from lecturekit.latent.logistic import common_likelihood, regress
from lecturekit.latent.pca import component_names
from lecturekit.resampling.rounds import batch_size
from lecturekit.threads import one_thread

__all__ = ["jackstraw_lfa"]

#: The accuracy of a deviance.
TOLERANCE = 1e-6


@one_thread()
def jackstraw_lfa(
    G: Data,
    r: int,
    *,
    components: int | Sequence[int] | None = None,
    shuffle: str = "auto",
    s: int | None = None,
    B: int | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Jackstraw:
    """Test each SNP for association with the logistic factors of ``G`` itself.

    The statistic is the drop in deviance when the tested factors join a SNP's logistic regression.

    Parameters
    ----------
    G : SNPs × individuals
        Copies of one allele: 0, 1 or 2, with −1 or NaN for a missing call.
    r
        The number of logistic factors, without the intercept.
    components
        The factors to test, numbered from 1, adjusting for the others. All ``r`` by default.
    shuffle : {"auto", "permute", "weighted", "alleles"}
        "permute" deals a SNP's genotypes at random to the individuals with a call. "weighted"
        deals fewer heterozygous ones to inbred individuals. "auto" permutes unless individuals
        differ in inbreeding. "alleles", R's default, deals single alleles, and rejects too many
        null SNPs if there is any inbreeding.
    s, B
        SNPs shuffled in each round, and rounds. By default s is m / 10, and s × B is at least
        10 m and at least 10,000. For a whole genome, ``B=10`` gives m null statistics.
    rng, n_jobs
        The seed, and the number of workers. The answer does not depend on the workers.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.admixed(300, 60, null_share=0.5, rng=0)
    >>> lk.jackstraw_lfa(study.G, 2, B=10, rng=0).tested
    'Jackstraw of 300 SNPs against LF1 and LF2 of 60 individuals'
    """
    # Step 1: estimate the logistic factors.
    structure = find_structure(G, r)
    return run_jackstraw_lfa(structure, [components], shuffle, s, B, rng, n_jobs)[0]


def run_jackstraw_lfa(
    structure: Structure,
    component_sets: Sequence[int | Sequence[int] | None],
    shuffle: str,
    s: int | None,
    B: int | None,
    rng: Seed,
    n_jobs: int | None,
) -> list[Jackstraw]:
    """The remaining steps. Tests of several sets of factors share their rounds."""
    G, (m, n), r = structure.G, structure.G.shape, structure.factors.shape[1]
    tests = [Association.read(Matrix(G), r, components, None) for components in component_sets]
    name, reason, shuffler = choose_genotype_shuffle(structure, shuffle)
    plan = plan_rounds(
        G, s=s, B=B, shuffle=name, shuffler=shuffler, varying=varies(structure.counts)
    )
    plan = replace(plan, reason=reason)

    # Step 2: the observed statistics.
    common = common_likelihood(structure.counts)  # which no shuffle changes
    observed = deviance_drops(G, structure.factors, tests, common, label="Deviances")
    observed[~plan.varying] = 0

    # Steps 3 to 6: shuffle s SNPs, run LFA again, score those SNPs; B times.
    def one_round(rows: Array, shuffled: Array) -> Array:
        factors = changed_factors(structure, rows, shuffled)
        return deviance_drops(shuffled, factors, tests, common[rows])

    def score(rows: Array, shuffled: Array, _: np.random.Generator) -> Array:
        return np.stack([*map(one_round, rows, shuffled)])

    null = null_statistics(
        G, score, plan, rng=rng, n_jobs=n_jobs, batch=batch_size(m * n), numbers=m * n
    )

    # Steps 7 and 8: p-values, from which each result derives q-values.
    names = component_names(r, "LF")
    return [
        Jackstraw.from_null(
            *(observed[:, k], null[:, k], plan, structure.snps),
            # Rare SNPs that the factors fit perfectly tie, up to the accuracy of their fits.
            pvalues=empirical_pvalues(observed[:, k] * (1 - 10 * TOLERANCE), null[:, k]),
            latent=structure.labelled_factors(),
            tested=test.describe(m, n, names, "SNPs", "individuals"),
            notes=structure.notes,
        )
        for k, test in enumerate(tests)
    ]


def deviance_drops(
    G: Array, factors: Array, tests: Sequence[Association], common: Array, label: str = ""
) -> Array:
    """Twice the log-likelihood that each test's factors add to the others: SNPs × tests.

    ``common`` is the log-likelihood with no factor at all.
    """

    def likelihood(terms: Array) -> Array:
        return regress(G, terms, tolerance=TOLERANCE, label=label)[1] if terms.size else common

    reduced = [likelihood(np.delete(factors, test.tested, axis=1)) for test in tests]
    return np.maximum(2 * (likelihood(factors) - np.array(reduced)), 0).T
