"""The jackstraw for any method that estimates latent variables."""

from collections.abc import Callable, Sequence

import numpy as np

from lecturekit.arrays import Array, Data, Seed, centre_rows, unit_rows
from lecturekit.inputs import as_matrix, as_numbers, labelled
from lecturekit.jackstraw.association import Association, keeping_covariates
from lecturekit.jackstraw.engine import null_statistics, plan_rounds, refitting
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.pca import component_names
from lecturekit.threads import one_thread

__all__ = ["jackstraw_subspace"]


@one_thread()
def jackstraw_subspace(
    Y: Data,
    fit: Callable[[Array], Data],
    *,
    components: int | Sequence[int] | None = None,
    covariates: Data = None,
    center: bool = True,
    shuffle: str = "auto",
    s: int | None = None,
    B: int | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Jackstraw:
    """Test each row of ``Y`` against the latent variables that ``fit`` estimates from ``Y``.

    Parameters
    ----------
    fit
        Takes an m × n array and returns r × n latent variables. It runs again in every round,
        so put all preprocessing inside it. To test chosen ``components``, it must return them
        in a fixed order, such as by variance.
    center
        Centre the rows before ``fit`` sees them. Turn it off for methods that need raw values.

    The other arguments are those of :func:`jackstraw_pca`.

    Examples
    --------
    >>> import lecturekit as lk
    >>> Y = lk.simulate.latent_study(200, 10, rng=0).Y
    >>> lk.jackstraw_subspace(Y, lambda Y: Y.mean(axis=0), B=20, rng=0).tested
    'Jackstraw of 200 rows against L1 of 10 columns'
    """
    data = as_matrix(Y, "Y")
    m, n = data.values.shape
    rows = centre_rows(data.values) if center else data.values
    plan = plan_rounds(rows, s=s, B=B, shuffle=shuffle)

    def estimate(Y: Array, r: int | None = None) -> Array:
        latent = np.atleast_2d(as_numbers(fit(Y.copy()), "The result of fit"))
        if latent.shape != (r or len(latent), n):
            raise ValueError(
                f"fit must return the same number of latent variables each time, one per row, "
                f"with {n} columns; it returned shape {latent.shape}."
            )
        return latent

    def standard(Y: Array) -> Array:
        return unit_rows(centre_rows(Y))

    latent = estimate(rows)
    association = Association.read(data, len(latent), components, covariates)
    association.check_estimate(latent)
    observed = association.f(centre_rows(rows), standard(latent))

    def procedure(changed: Array, chosen: Array, _: np.random.Generator) -> Array:
        return association.f(centre_rows(changed[chosen]), standard(estimate(changed, len(latent))))

    plan = keeping_covariates(plan, association.covariates)
    null = null_statistics(rows, refitting(rows, procedure), plan, rng=rng, n_jobs=n_jobs)
    names = component_names(len(latent), "L")
    return Jackstraw.from_null(
        *(observed, null, plan, data.rows),
        latent=labelled(latent, None if data.rows is None else names, data.columns),
        tested=association.describe(m, n, names),
    )
