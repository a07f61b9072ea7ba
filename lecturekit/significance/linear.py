"""The row-wise linear model Y = BX + E and its nested F test."""

import numpy as np
from scipy.special import fdtrc

from lecturekit.arrays import Array, Data, centre_rows, row_squares, safe_rows, unit_rows
from lecturekit.inputs import as_design, as_matrix
from lecturekit.significance.result import Significance
from lecturekit.significance.ties import explained_share, raised_for_ties
from lecturekit.threads import one_thread

__all__ = ["linear_test"]


@one_thread()
def linear_test(
    Y: Data, design: Data, *, covariates: Data = None, cautious: bool = True
) -> Significance:
    """Test each row of ``Y`` for a linear association with known variables.

    The full model has an intercept, the covariates and the design; the null model drops the
    design. Do not pass components of ``Y`` itself: use :func:`jackstraw_pca` for those.

    Parameters
    ----------
    Y : variables × observations
    design, covariates : one row per observation
        Numbers enter as they are; text and categories become indicators. Leave out the intercept.
    cautious
        Check the p-values of rows with many ties, such as small counts, by shuffling the
        observations. ``False`` gives the textbook p-value throughout.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.linear_test([[1, 2, 3, 4, 5, 6, 7, 8, 9]], list("aaabbbccc")).statistic.round(6)
    array([27.])
    """
    data = as_matrix(Y, "Y")
    m, n = data.values.shape
    tested, adjusted = as_design(design, "design", data), as_design(covariates, "covariates", data)
    r1, c = tested.values.shape[1], adjusted.values.shape[1]
    if r1 == 0:
        raise ValueError("design does not vary, so there is nothing to test. Give two groups.")
    if n - 1 - r1 - c < 1:
        raise ValueError(
            f"Y has {n} columns, too few for an intercept and {r1 + c} terms: no degrees of "
            "freedom are left for the noise. Use fewer terms or more observations."
        )
    terms, rows = np.hstack([adjusted.values, tested.values]), centre_rows(data.values)
    basis = model_basis(terms, "design and covariates" if c else "design")
    F = nested_f(rows, basis, r1)
    p, notes = fdtrc(r1, n - 1 - r1 - c, F), []
    if cautious:
        p, notes = raised_for_ties(p, data.values, basis, r1, explained_share)
    return Significance.of(
        *(F, p, data.rows),
        symbol="F",
        effects=dict(zip(tested.columns, slopes(rows, terms)[c:], strict=True)),
        notes=notes,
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


def slopes(Y: Array, terms: Array) -> Array:
    """The least-squares coefficients of each row of ``Y``, beside an intercept: terms × rows."""
    centred = centre_rows(terms.T)
    directions = unit_rows(centred)  # so that terms may be in very different units
    lengths = np.sum(centred * directions, axis=1)
    return np.linalg.pinv(directions.T) @ Y.T / lengths[:, None]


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
