"""The jackstraw for independent components."""

from collections.abc import Sequence

import numpy as np

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import as_matrix, labelled
from lecturekit.jackstraw.association import Association, keeping_covariates
from lecturekit.jackstraw.cautions import pca_cautions
from lecturekit.jackstraw.engine import null_statistics, plan_rounds
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.decomposition import changed_components, changed_variances, leading_svd
from lecturekit.latent.ica import (
    UNSETTLED,
    by_variance,
    independent_components,
    unmix,
    unsettled_fits_allowed,
)
from lecturekit.latent.pca import component_names, prepare_rows
from lecturekit.resampling.rounds import batch_size
from lecturekit.threads import one_thread

__all__ = ["jackstraw_ica"]

#: FastICA runs one round at a time, so small batches cost nothing and keep the progress bar alive.
FITS_PER_BATCH = 16


@one_thread()
def jackstraw_ica(
    Y: Data,
    r: int,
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
    """Test each row of ``Y`` for association with the independent components of ``Y`` itself.

    Parameters
    ----------
    r
        The number of components in the model.
    components
        Those to test, numbered from 1 by variance as in :func:`ica`, adjusting for the others.
        All ``r`` by default, which is the test of :func:`jackstraw_pca`: ICA only rotates the
        principal components.

    The other arguments are those of :func:`jackstraw_pca`.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.mixed_signals(rng=0)
    >>> lk.jackstraw_ica(study.Y, 3, components=2, B=10, rng=0).tested
    'Jackstraw of 200 rows against IC2 of 150 columns, adjusted for IC1 and IC3'
    """
    data = as_matrix(Y, "Y")
    Y, _ = prepare_rows(data.values, scale)
    m, n = Y.shape
    association = Association.read(data, r, components, covariates)
    plan = keeping_covariates(plan_rounds(Y, s=s, B=B, shuffle=shuffle), association.covariates)

    # The observed components and statistics.
    d, Vt = leading_svd(Y, r)
    association.check_estimate(Vt, d)
    latent, converged = independent_components(Y, Vt)
    observed = association.f(Y, latent, orthonormal=True)

    # Each round finds the principal components again, unmixes them and ranks them by variance.
    components_after = changed_components(Y, d)
    rotation_matters = len(association.tested) < r

    def score(rows: Array, shuffled: Array, _: np.random.Generator) -> Array:
        found = components_after(rows, shuffled)
        if rotation_matters:
            found = np.stack([unmix(Vt)[0] for Vt in found])
            found = by_variance(found, changed_variances(Y, rows, shuffled, found))
        return association.f(shuffled, found, orthonormal=True)

    batch = batch_size(n * (plan.s + n))
    if rotation_matters:
        batch = min(batch, FITS_PER_BATCH)
    # Threads share the warning filters, so only a guard around them all restores those safely.
    with unsettled_fits_allowed():
        null = null_statistics(Y, score, plan, rng=rng, n_jobs=n_jobs, batch=batch)

    names = component_names(r, "IC")
    notes = [UNSETTLED] * (rotation_matters and not converged)
    return Jackstraw.from_null(
        *(observed, null, plan, data.rows),
        latent=labelled(latent, None if data.rows is None else names, data.columns),
        tested=association.describe(m, n, names),
        notes=(*notes, *pca_cautions(Y, d, Vt, list(range(r)))),
    )
