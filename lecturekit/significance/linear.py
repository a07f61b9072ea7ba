"""The row-wise linear model Y = BX + E and its nested F test."""

import numpy as np
from scipy.special import fdtrc

from lecturekit.arrays import Array, Data, centre_rows, row_squares, safe_rows, unit_rows
from lecturekit.inputs import as_design, as_matrix, labelled
from lecturekit.significance.result import Significance
from lecturekit.threads import one_thread

__all__ = ["linear_test"]


@one_thread()
def linear_test(Y: Data, design: Data, *, covariates: Data = None) -> Significance:
    """Test each row of ``Y`` for a linear association with known variables.

    The full model has an intercept, the covariates and the design; the null model drops the
    design. Do not pass components of ``Y`` itself: use :func:`jackstraw_pca` for those.

    Parameters
    ----------
    Y : variables × observations
    design, covariates : one row per observation
        Numbers enter as they are; text and categories become indicators. Leave out the intercept.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.linear_test([[1, 2, 3, 4, 5, 6, 7, 8, 9]], list("aaabbbccc")).statistic.round(6)
    array([27.])
    """
    data = as_matrix(Y, "Y")
    m, n = data.values.shape
    tested, adjusted = as_design(design, "design", data), as_design(covariates, "covariates", data)
    r1, c = tested.shape[1], adjusted.shape[1]
    if r1 == 0:
        raise ValueError("design does not vary, so there is nothing to test. Give two groups.")
    if n - 1 - r1 - c < 1:
        raise ValueError(
            f"Y has {n} columns, too few for an intercept and {r1 + c} terms: no degrees of "
            "freedom are left for the noise. Use fewer terms or more observations."
        )
    basis = model_basis(np.hstack([adjusted, tested]), "design and covariates" if c else "design")
    F = nested_f(centre_rows(data.values), basis, r1)
    return Significance(
        statistic=labelled(F, data.rows, name="F"),
        pvalues=labelled(fdtrc(r1, n - 1 - r1 - c, F), data.rows, name="p"),
        tested=f"F test of {m} rows against {r1} known variable{'s' * (r1 > 1)} of {n} columns"
        + (f", adjusted for {c} more" if c else ""),
    )


def model_basis(terms: Array, name: str) -> Array:
    """Centred orthonormal columns whose first k span the first k terms, for every k."""
    basis, triangle = np.linalg.qr(unit_rows(centre_rows(terms.T)).T)
    if terms.shape[1] >= len(terms) or np.any(np.abs(np.diag(triangle)) < 1e-9):
        raise ValueError(
            f"A column of {name} is constant or a combination of the others. "
            "Drop it; the intercept is added for you."
        )
    return basis


def nested_f(Y: Array, basis: Array, r1: int) -> Array:
    """F for dropping the last ``r1`` columns of ``basis``, for each centred row of ``Y``.

    ``basis`` is n × k, centred and orthonormal. Both may be stacked along leading axes.
    """
    n, k = basis.shape[-2:]
    Y, total = safe_rows(Y)
    coordinates = Y @ basis
    rss = total - row_squares(coordinates)
    if np.any(rss < 1e-7 * total):
        # For a nearly perfect fit, that difference is mostly rounding error.
        rss = row_squares(Y - coordinates @ basis.mT)
    # The floor keeps a perfect fit finite and gives a constant row F = 0.
    rss = np.maximum(rss, 1e-25 * total + np.finfo(float).tiny)
    return (row_squares(coordinates[..., k - r1 :]) / r1) / (rss / (n - 1 - k))
