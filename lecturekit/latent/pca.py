"""Principal component analysis: Y = ΓVᵀ + E′."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lecturekit.arrays import Array, Data, centre_rows, magnitude, row_squares, unit_rows
from lecturekit.inputs import as_matrix, check_count, labelled
from lecturekit.latent.decomposition import leading_svd
from lecturekit.summary import Summarised, Summary
from lecturekit.threads import one_thread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["PCA", "pca"]


@dataclass(frozen=True, repr=False, eq=False)
class PCA(Summarised):
    """Principal components; ``loadings @ components`` approximates the centred data.

    Attributes
    ----------
    components
        Vᵀ, r × observations. Each has length 1, and its largest entry is positive.
    loadings
        Γ = UD, variables × r: how strongly each row follows each component.
    singular_values, variance_share
        The size of each component, and its share of the total variance.
    """

    components: Data
    loadings: Data
    singular_values: Array
    variance_share: Array

    def plot(self) -> "Figure":
        """The shares of variance, and the first two components."""
        from lecturekit import plots

        return plots.pca(self)

    def _summary(self) -> Summary:
        shares = ", ".join(f"PC{k} {v:.1%}" for k, v in enumerate(self.variance_share[:5], 1))
        title = f"PCA of {len(self.loadings)} rows and {self.components.shape[1]} columns"
        return Summary(title, {"Share of variance": shares})


@one_thread()
def pca(Y: Data, r: int | None = None, *, scale: bool = False) -> PCA:
    """The top ``r`` principal components of ``Y``, or all of them.

    Parameters
    ----------
    Y : variables × observations
        Each row is centred for you.
    scale
        Also give each row a standard deviation of 1.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.pca([[1, 2, 3], [2, 4, 6]], 1).variance_share.round(6)
    array([1.])
    """
    data = as_matrix(Y, "Y")
    m, n = data.values.shape
    centred, unit = prepare_rows(data.values, scale)
    most, why = min(m, n - 1), f"{m} centred rows of {n} columns have no more components."
    r = most if r is None else check_count(r, "r", 1, most, why)
    d, Vt = leading_svd(centred, r)
    names = component_names(r)
    return PCA(
        components=labelled(Vt, None if data.rows is None else names, data.columns),
        loadings=labelled(centred @ Vt.T * unit, data.rows, names),
        singular_values=d * unit,
        variance_share=d**2 / row_squares(centred).sum(),
    )


def prepare_rows(Y: Array, scale: bool) -> tuple[Array, float]:
    """Centred, and perhaps standardised, rows in a unit whose squares stay finite; and the unit."""
    centred = centre_rows(Y)
    if not centred.any():
        raise ValueError("Every row of Y is constant. Y needs rows that vary across its columns.")
    if scale:
        return unit_rows(centred), float(np.sqrt(Y.shape[1] - 1))
    unit = magnitude(centred)
    centred /= unit
    return centred, unit


def component_names(r: int, prefix: str = "PC") -> list[str]:
    """PC1, PC2, …"""
    return [f"{prefix}{k}" for k in range(1, r + 1)]
