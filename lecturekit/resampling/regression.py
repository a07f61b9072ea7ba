"""The residual bootstrap: keep X, and add resampled residuals to the fitted values."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data, Seed, centre_rows, unit_rows
from lecturekit.inputs import aligned, as_matrix, as_numbers
from lecturekit.resampling.design import Design
from lecturekit.resampling.draws import draw_rows, pick
from lecturekit.resampling.estimates import Bootstrap
from lecturekit.resampling.observations import Observations, read_observations
from lecturekit.resampling.resample import run_bootstrap
from lecturekit.resampling.rounds import batch_size
from lecturekit.resampling.statistic import read_statistic
from lecturekit.threads import one_thread

__all__ = ["residual_bootstrap"]


@one_thread()
def residual_bootstrap(
    model: Any,
    X: Data,
    y: Data,
    *,
    statistic: Callable[[Any], Any] | None = None,
    B: int = 1999,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Bootstrap:
    """Bootstrap a regression whose errors have the same distribution at every ``X``.

    If their spread depends on ``X``, or the rows come in groups or form a series, use
    ``bootstrap((X, y), ..., kind="pairs")`` instead.

    Parameters
    ----------
    model
        A scikit-learn regressor. It is cloned, never changed.
    X : observations × features
    statistic
        A function of the fitted model that returns a number or a vector. By default the
        intercept and the coefficients.

    Examples
    --------
    >>> import lecturekit as lk
    >>> from sklearn.linear_model import LinearRegression
    >>> data = lk.datasets.diabetes()
    >>> result = lk.residual_bootstrap(LinearRegression(), data.X[["bmi"]], data.y, rng=0)
    >>> result.standard_error.round(1)["bmi"].item()
    0.7
    """
    sample = _read_regression(model, X, y)
    X, y = sample.tables
    if _is_least_squares(model) and statistic is None:
        return _least_squares_bootstrap(model.fit_intercept, sample, B, rng, n_jobs)
    refit = read_statistic(partial(_refit, model, statistic or _coefficients), sample)
    fitted, residuals = _fitted_and_residuals(model, X, y)
    work = partial(_refit_each, refit.of_one, X, fitted, residuals)
    design = Design.of_rows(sample.n)
    return run_bootstrap(work, sample, refit, design, kind="residual", B=B, rng=rng, n_jobs=n_jobs)


def _refit_each(
    refit: Any, X: Data, fitted: Array, residuals: Array, rounds: int, rng: np.random.Generator
) -> Array:
    responses = fitted + pick(residuals, draw_rows(len(fitted), rounds, rng))
    return np.array([refit((X.copy(), y)) for y in responses])


def _refit(model: Any, statistic: Callable[[Any], Any], X: Data, y: Array) -> Any:
    from sklearn.base import clone

    return statistic(clone(model).fit(X, y))


def _fitted_and_residuals(model: Any, X: Data, y: Array) -> tuple[Array, Array]:
    """A fit leans towards its own data, so its raw residuals are smaller than the errors."""
    from sklearn.base import clone
    from sklearn.model_selection import KFold, cross_val_predict

    fit = clone(model).fit(X.copy(), y)
    fitted = np.ravel(fit.predict(X.copy()))
    if _is_least_squares(model):
        return fitted, _corrected(y - fitted, fit.rank_ + model.fit_intercept)
    folds = KFold(min(len(y), 20), shuffle=True, random_state=0)
    return fitted, centre_rows(y - np.ravel(cross_val_predict(model, X, y, cv=folds)))


def _corrected(residuals: Array, parameters: int) -> Array:
    """Centred, with the variance RSS/(n − parameters)."""
    n = len(residuals)
    if n <= parameters:
        raise ValueError(
            f"Least squares with {parameters} parameters fits {n} rows of X exactly and leaves no "
            "residuals. Use fewer features or a penalised model."
        )
    return centre_rows(residuals) * np.sqrt(n / (n - parameters))


def _coefficients(model: Any) -> Data:
    last = model[-1] if hasattr(model, "steps") else model
    if not hasattr(last, "coef_"):
        raise ValueError(
            f"{type(last).__name__} has no coefficients. Say what to keep, for example "
            "statistic=lambda fit: fit.predict(X_new)."
        )
    values = np.append(last.intercept_, last.coef_)
    names = getattr(model, "feature_names_in_", None)
    if last is not model and len(model) > 1 and names is not None:
        names = model[:-1].get_feature_names_out()
    skip = int(not getattr(last, "fit_intercept", True))
    return values[skip:] if names is None else pd.Series(values, ["intercept", *names])[skip:]


def _least_squares_bootstrap(
    intercept: bool, sample: Observations, B: int, rng: Seed, n_jobs: int | None
) -> Bootstrap:
    """The coefficients are linear in y, so one product refits a whole batch."""
    X, y = sample.arrays
    names = getattr(sample.tables[0], "columns", None)
    names = None if names is None else ["intercept"] * intercept + list(names)
    solver = _solver(X, intercept)
    fit = read_statistic(partial(_solve, intercept, names), sample)
    fitted = X @ fit.estimate[int(intercept) :] + intercept * fit.estimate[0]
    work = partial(_solve_each, fit.estimate, solver, _corrected(y - fitted, len(solver)))
    design, batch = Design.of_rows(sample.n), batch_size(2 * sample.n)
    return run_bootstrap(
        work, sample, fit, design, kind="residual", B=B, rng=rng, n_jobs=n_jobs, batch=batch
    )


def _solve_each(
    estimate: Array, solver: Array, residuals: Array, rounds: int, rng: np.random.Generator
) -> Array:
    return estimate + pick(residuals, draw_rows(len(residuals), rounds, rng)) @ solver.T


def _solve(intercept: bool, names: list[Any] | None, X: Data, y: Array) -> Data:
    coefficients = _solver(np.asarray(X), intercept) @ y
    return coefficients if names is None else pd.Series(coefficients, names)


def _solver(X: Array, intercept: bool) -> Array:
    """The matrix that turns y into its least-squares coefficients, in any units of X."""
    columns = centre_rows(X.T) if intercept else X.T
    scaled = unit_rows(columns)
    U, d, Vt = np.linalg.svd(scaled.T, full_matrices=False)
    if len(d) < len(columns) or d[-1] <= 1e-10 * d[0]:
        raise ValueError(
            "The coefficients are not determined: X has too few rows, or its column at position "
            f"{np.abs(Vt[-1]).argmax()} is constant or a combination of the others. Drop columns."
        )
    slopes = (Vt.T / d) @ U.T / (columns * scaled).sum(axis=1, keepdims=True)
    return np.vstack([1 / len(X) - X.mean(axis=0) @ slopes, slopes]) if intercept else slopes


def _is_least_squares(model: Any) -> bool:
    from sklearn.linear_model import LinearRegression

    return type(model) is LinearRegression and not model.positive


def _read_regression(model: Any, X: Data, y: Data) -> Observations:
    from sklearn.base import BaseEstimator, is_regressor

    if not (isinstance(model, BaseEstimator) and is_regressor(model)):
        raise ValueError(
            "model must be a scikit-learn regressor, such as LinearRegression(). "
            'For any other model, use bootstrap((X, y), statistic, kind="pairs").'
        )
    if np.ndim(X) == 1:
        X = X.to_frame() if isinstance(X, pd.Series) else np.reshape(X, (-1, 1))
    table = as_matrix(X, "X")
    response = as_numbers(aligned(y, "y", table.rows, len(table.values), "X"), "y")
    if response.shape[1:] not in ((), (1,)):
        raise ValueError(f"y must be one number for each row of X, not shape {response.shape}.")
    X = (
        table.values
        if table.rows is None
        else pd.DataFrame(table.values, table.rows, table.columns)
    )
    return read_observations((X, response.ravel()))
