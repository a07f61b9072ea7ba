"""The jackstraw for principal components."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import Matrix, as_matrix, labelled
from lecturekit.jackstraw.association import Association, keeping_covariates
from lecturekit.jackstraw.cautions import pca_cautions
from lecturekit.jackstraw.engine import null_statistics, plan_rounds
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.decomposition import changed_components, leading_svd
from lecturekit.latent.pca import component_names, prepare_rows
from lecturekit.latent.rank import parallel_analysis
from lecturekit.resampling.rounds import batch_size
from lecturekit.threads import one_thread

__all__ = ["jackstraw_pca"]


@one_thread()
def jackstraw_pca(
    Y: Data,
    r: int | None = None,
    *,
    components: int | Sequence[int] | None = None,
    covariates: Data = None,
    scale: bool = False,
    shuffle: str = "auto",
    s: int | None = None,
    B: int | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Jackstraw:
    """Test each row of ``Y`` for association with the principal components of ``Y`` itself.

    Parameters
    ----------
    Y : variables × observations
        Each row is centred for you.
    r
        The number of components in the model. Parallel analysis chooses it if not given.
    components
        Those to test, numbered from 1, adjusting for the others. All ``r`` by default.
    covariates : one row per observation
        Known variables to adjust for.
    scale
        Standardise the rows first. Do so if they are in different units.
    shuffle : {"auto", "permute", "signs"}
        Permute each chosen row, as in the lecture, or flip the signs of its deviations.
        "auto" permutes unless the columns differ in spread.
    s, B
        Rows shuffled in each round, and rounds. By default s is m / 10, and s × B is at least
        10 m and at least 10,000. No p-value is below 1 / (1 + s × B).
    rng, n_jobs
        The seed, and the number of workers. The answer does not depend on the workers.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.latent_study(effect=2, rng=0)
    >>> result = lk.jackstraw_pca(study.Y, 1, rng=0)
    >>> result.tested
    'Jackstraw of 1000 rows against PC1 of 20 columns'
    """
    data = as_matrix(Y, "Y")
    result = run_jackstraw_pca(data, r, components, covariates, scale, shuffle, s, B, rng, n_jobs)
    m, n = data.values.shape
    if n >= 5 * m:
        doubt = (
            f"Y has {m} rows and {n} columns, and each row was tested. Did you mean that? "
            "If your variables are in the columns, pass Y.T."
        )
        warnings.warn(doubt, stacklevel=2)
        return replace(result, notes=(doubt, *result.notes))
    return result


def run_jackstraw_pca(
    data: Matrix,
    r: int | None,
    components: int | Sequence[int] | None,
    covariates: Data,
    scale: bool,
    shuffle: str,
    s: int | None,
    B: int | None,
    rng: Seed,
    n_jobs: int | None,
) -> Jackstraw:
    """The steps of :func:`jackstraw_pca`, for a checked matrix whose orientation is known."""
    rng = np.random.default_rng(rng)
    Y, _ = prepare_rows(data.values, scale)
    m, n = Y.shape
    plan = plan_rounds(Y, s=s, B=B, shuffle=shuffle)

    # Step 1: choose r and estimate the latent variables.
    notes = []
    if r is None:
        most = n - 2 - Association.read(data, 1, None, covariates).covariates.shape[1]
        r = min(parallel_analysis(Y, rng=rng, n_jobs=n_jobs).r, most)
        if r == 0:
            return Jackstraw.without_structure(data, plan)
        notes.append(f"Parallel analysis chose r = {r}.")
    association = Association.read(data, r, components, covariates)
    d, Vt = leading_svd(Y, r)
    association.check_estimate(Vt, d)

    # Step 2: the observed statistics.
    observed = association.f(Y, Vt, orthonormal=True)

    # Steps 3 to 6: shuffle s rows, find the components again, score those rows; B times.
    components_after = changed_components(Y, d)

    def score(rows: Array, shuffled: Array, _: np.random.Generator) -> Array:
        return association.f(shuffled, components_after(rows, shuffled), orthonormal=True)

    plan = keeping_covariates(plan, association.covariates)
    batch = batch_size(n * (plan.s + n))
    null = null_statistics(Y, score, plan, rng=rng, n_jobs=n_jobs, batch=batch, numbers=plan.s * n)

    # Steps 7 and 8: p-values, from which the result derives q-values.
    names = component_names(r)
    return Jackstraw.from_null(
        *(observed, null, plan, data.rows),
        latent=labelled(Vt, None if data.rows is None else names, data.columns),
        tested=association.describe(m, n, names),
        notes=(*notes, *pca_cautions(Y, d, Vt, association.tested)),
    )
