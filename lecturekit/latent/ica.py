"""Independent component analysis: turn the top components until they are least normal."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lecturekit.arrays import Array, Data, row_squares
from lecturekit.inputs import as_matrix, check_count, labelled
from lecturekit.latent.decomposition import fix_signs, leading_svd
from lecturekit.latent.pca import component_names, prepare_rows
from lecturekit.summary import Summarised, Summary
from lecturekit.threads import one_thread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["ICA", "ica"]

MAX_STEPS = 200
#: scikit-learn's 1e-4 can stop on the ridge between two solutions, where steps are short.
TOLERANCE = 1e-7
UNSETTLED = (
    f"FastICA did not settle in {MAX_STEPS} steps, so single components mean little. Usually "
    "two of them are close to normal: lower r, or use them only together."
)


@dataclass(frozen=True, repr=False, eq=False)
class ICA(Summarised):
    """Independent components; ``loadings @ components`` is the same fit as PCA's.

    Attributes
    ----------
    components
        r × observations, the one with most variance first. Each has length 1, and its largest
        entry is positive.
    loadings
        The mixing matrix, variables × r.
    variance_share
        Each component's share of the total variance.
    converged
        Whether FastICA settled on an answer.
    """

    components: Data
    loadings: Data
    variance_share: Array
    converged: bool

    def plot(self) -> "Figure":
        """The first six components along the observations."""
        from lecturekit import plots

        return plots.traces(np.asarray(self.components)[:6], title="Independent components")

    def _summary(self) -> Summary:
        shares = ", ".join(f"IC{k} {v:.1%}" for k, v in enumerate(self.variance_share[:5], 1))
        title = f"ICA of {len(self.loadings)} rows and {self.components.shape[1]} columns"
        return Summary(title, {"Share of variance": shares}, [UNSETTLED] * (not self.converged))


@one_thread()
def ica(Y: Data, r: int, *, scale: bool = False) -> ICA:
    """Unmix ``r`` latent variables that are independent across the observations.

    scikit-learn's FastICA starts from the principal components, so no seed is needed.

    Parameters
    ----------
    Y : variables × observations
        Each row is centred for you.
    scale
        Also give each row a standard deviation of 1.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.mixed_signals(rng=0)
    >>> lk.ica(study.Y, 3).components.shape
    (3, 150)
    """
    data = as_matrix(Y, "Y")
    m, n = data.values.shape
    check_count(r, "r", 1, min(m, n - 1), f"{m} centred rows of {n} columns have no more.")
    centred, unit = prepare_rows(data.values, scale)
    d, Vt = leading_svd(centred, r)
    if (rank := int(np.sum(d > 1e-6 * d[0]))) < r:
        raise ValueError(f"r is {r}, but the rows of Y span only {rank}. Lower r.")
    components, converged = independent_components(centred, Vt)
    loadings, names = centred @ components.T, component_names(r, "IC")
    return ICA(
        components=labelled(components, None if data.rows is None else names, data.columns),
        loadings=labelled(loadings * unit, data.rows, names),
        variance_share=row_squares(loadings.T) / row_squares(centred).sum(),
        converged=converged,
    )


def independent_components(Y: Array, Vt: Array) -> tuple[Array, bool]:
    """Unmix the principal components ``Vt`` of ``Y``, and fix their order and signs."""
    components, converged = unmix(Vt)
    return fix_signs(by_variance(components, row_squares(components @ Y.T))), converged


def unmix(Vt: Array) -> tuple[Array, bool]:
    """Rotate centred orthonormal rows by FastICA; and whether it converged."""
    from sklearn.decomposition import FastICA

    r, n = Vt.shape
    model = FastICA(whiten=False, w_init=np.eye(r), max_iter=MAX_STEPS, tol=TOLERANCE)
    with unsettled_fits_allowed():
        model.fit(np.sqrt(n) * Vt.T)
    return model.components_ @ Vt, bool(model.n_iter_ < MAX_STEPS)


def by_variance(components: Array, variances: Array) -> Array:
    """The components, r × n, in falling order of their ``variances``. Both may be stacked."""
    order = np.argsort(-variances, axis=-1, kind="stable")
    return np.take_along_axis(components, order[..., None], axis=-2)


@contextmanager
def unsettled_fits_allowed() -> Iterator[None]:
    """Silence FastICA's warning, which the result reports in its own words."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "FastICA did not converge")
        yield
