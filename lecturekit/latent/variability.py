"""How much principal components change when the observations are resampled."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data, Seed, centre_rows, row_squares, unit_rows
from lecturekit.inputs import as_matrix, check_count, check_share, labelled, require_memory
from lecturekit.latent.pca import component_names, leading_svd, prepare_rows
from lecturekit.resampling.draws import draw_rows, pick
from lecturekit.resampling.estimates import Interval
from lecturekit.resampling.intervals import percentile
from lecturekit.resampling.rounds import batch_size, run_rounds
from lecturekit.summary import Summarised, Summary
from lecturekit.threads import one_thread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["PCAVariability", "pca_variability"]

#: Components beyond the r-th that a resample may have swapped with one of the first r.
SPARE = 2


@dataclass(frozen=True, repr=False, eq=False)
class PCAVariability(Summarised):
    """Bootstrapped principal components, matched to those of the data in sign and order.

    Attributes
    ----------
    directions, standard_error
        Variables × r: the loadings of :func:`pca` scaled to length 1, and their standard errors.
    variance_share, angles
        B × r: each resampled component's share of variance, and its angle in degrees to the
        component of the data that it was matched with.
    swapped
        For each component, the share of resamples in which it had another rank.
    """

    directions: Data
    standard_error: Data
    variance_share: pd.DataFrame
    angles: pd.DataFrame
    swapped: pd.Series
    _coordinates: Array
    _basis: Array | None

    @one_thread()
    def interval(self, level: float = 0.95) -> Interval:
        """Percentile intervals for the entries of ``directions``."""
        level = check_share(level, "level")
        B, r, _ = self._coordinates.shape
        ends, step = np.empty((2, len(self.directions), r)), batch_size(B)
        for start in range(0, len(self.directions), step):
            rows = slice(start, start + step)
            for k, found in enumerate(self._coordinates.transpose(1, 0, 2)):
                entries = found[:, rows] if self._basis is None else (self._basis[rows] @ found.T).T
                ends[:, rows, k] = percentile(entries, level)
        index = getattr(self.directions, "index", None)
        return Interval(*(labelled(end, index, component_names(r)) for end in ends))

    def plot(self) -> "Figure":
        """Each component's share of variance, and how far it turns, over the resamples."""
        from lecturekit import plots

        return plots.pca_variability(self)

    def _summary(self) -> Summary:
        facts = {
            str(name): f"turns by {angles.median():.0f}° in the median, "
            f"changes rank in {self.swapped[name]:.0%} of resamples"
            for name, angles in self.angles.items()
        }
        rows, B = len(self.directions), len(self.angles)
        return Summary(f"Principal components of {rows} rows, in {B} resamples of columns", facts)


@one_thread()
def pca_variability(
    Y: Data,
    r: int,
    *,
    scale: bool = False,
    B: int = 999,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> PCAVariability:
    """Resample the observations, repeat the PCA, and see how far the top ``r`` components move.

    Parameters
    ----------
    Y : variables × observations
        The columns must be independent observations. Each resample is centred again.
    scale
        Also give each row a standard deviation of 1, again in each resample.

    Examples
    --------
    >>> import lecturekit as lk
    >>> result = lk.pca_variability(lk.datasets.diabetes().X.T, 1, scale=True, B=99, rng=0)
    >>> result.swapped.to_dict()
    {'PC1': 0.0}
    """
    data = as_matrix(Y, "Y")
    m, n = data.values.shape
    r = check_count(r, "r", 1, min(m, n - 1), f"{m} centred rows of {n} columns have no more.")
    B = check_count(B, "B", 2)
    centred, _ = prepare_rows(data.values, scale)
    # Every resample lies in the span of the n columns, so n coordinates can stand for m rows.
    basis, reduced = np.linalg.qr(centred) if m > n and not scale else (None, centred)
    require_memory(24 * B * r * len(reduced), f"Keeping {B} sets of components", "Lower B or r.")
    d, Vt = leading_svd(reduced, r)
    if (rank := int(np.sum(d > 1e-7 * d[0]))) < r:
        raise ValueError(f"r must be at most {rank}: Y has no variance beyond that component.")
    reference = unit_rows(Vt @ reduced.T)

    work = partial(_resampled_components, np.ascontiguousarray(reduced.T), reference, scale)
    batch = batch_size(reduced.size)
    batches = run_rounds(work, B, batch=batch, rng=rng, n_jobs=n_jobs, label="bootstrap")
    found, shares, ranks = map(np.concatenate, zip(*batches, strict=True))

    names = component_names(r)
    cosines = np.einsum("bkj,kj->bk", found, reference).clip(max=1)
    directions = reference.T if basis is None else basis @ reference.T
    return PCAVariability(
        directions=labelled(directions, data.rows, names),
        standard_error=labelled(_standard_errors(found, basis), data.rows, names),
        variance_share=pd.DataFrame(shares, columns=names),
        angles=pd.DataFrame(np.degrees(np.arccos(cosines)), columns=names),
        swapped=pd.Series((ranks != np.arange(r)).mean(axis=0), names),
        _coordinates=found,
        _basis=basis,
    )


def _resampled_components(
    columns: Array, reference: Array, scale: bool, rounds: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """The aligned directions (rounds × r × variables), their shares of variance and their ranks."""
    n, m = columns.shape
    stack = centre_rows(pick(columns, draw_rows(n, rounds, rng)).mT)
    stack = unit_rows(stack) if scale else stack
    candidates = min(len(reference) + SPARE, m, n)
    found = np.stack([leading_svd(resample.T, candidates)[1] for resample in stack])
    found, ranks = align(found, reference)
    total = row_squares(stack).sum(axis=1, keepdims=True)
    return found, row_squares(found @ stack) / np.where(total > 0, total, 1), ranks


def align(found: Array, reference: Array) -> tuple[Array, Array]:
    """Give each reference direction a partner of its own in each round, pointing the same way."""
    from scipy.optimize import linear_sum_assignment

    cosines = reference @ found.mT
    ranks = np.array([linear_sum_assignment(c, maximize=True)[1] for c in np.abs(cosines)])
    signs = np.where(np.take_along_axis(cosines, ranks[..., None], axis=2) < 0, -1, 1)
    return signs * found[np.arange(len(found))[:, None], ranks], ranks


def _standard_errors(found: Array, basis: Array | None) -> Array:
    if basis is None:
        return found.std(axis=0, ddof=1).T
    roots = np.linalg.qr((found - found.mean(axis=0)).transpose(1, 0, 2), mode="r")
    return np.sqrt(np.array([row_squares(basis @ root.T) for root in roots]).T / (len(found) - 1))
