"""Loadings shrunk by the jackstraw ("jaws")."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import as_matrix, labelled
from lecturekit.jackstraw.pca import run_jackstraw_pca
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.pca import component_names, pca
from lecturekit.significance.fdr import pi0_from_half
from lecturekit.summary import Summarised, Summary
from lecturekit.threads import one_thread

__all__ = ["ShrunkenLoadings", "shrunken_loadings"]


@dataclass(frozen=True, repr=False, eq=False)
class ShrunkenLoadings(Summarised):
    """Three estimates of the loadings, each variables × r.

    Attributes
    ----------
    loadings
        Those of :func:`pca`.
    pnv
        The same, with as many set to 0 as there are null rows (the proportion of null variables).
    pip
        Each multiplied by its posterior inclusion probability.
    components
        The components, r × observations.
    pi0
        The share of null rows that PNV used for each component.
    tests
        The jackstraw of each component, adjusted for the others.
    """

    loadings: Data
    pnv: Data
    pip: Data
    components: Data
    pi0: Array
    tests: tuple[Jackstraw, ...]

    def _summary(self) -> Summary:
        kept = np.count_nonzero(self.pnv, axis=0)
        facts = {
            f"PC{k + 1}": f"π0 = {share:.2f}; PNV keeps {kept[k]} loadings"
            for k, share in enumerate(self.pi0)
        }
        notes = dict.fromkeys(note for test in self.tests for note in test.notes)
        return Summary(f"Shrunken loadings of {len(self.loadings)} rows", facts, list(notes))


@one_thread()
def shrunken_loadings(
    Y: Data,
    r: int,
    *,
    scale: bool = False,
    shuffle: str = "auto",
    s: int | None = None,
    B: int | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> ShrunkenLoadings:
    """Shrink the loadings of the top ``r`` components towards 0 where the jackstraw doubts them.

    The arguments are those of :func:`jackstraw_pca`.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.latent_study(null_share=0.7, rng=0)
    >>> shrunk = lk.shrunken_loadings(study.Y, 1, rng=0)
    >>> bool((abs(shrunk.pip) <= abs(shrunk.loadings)).all())
    True
    """
    data, rng, fit = as_matrix(Y, "Y"), np.random.default_rng(rng), pca(Y, r, scale=scale)
    options: tuple[Any, ...] = (None, scale, shuffle, s, B, rng, n_jobs)
    tests = tuple(run_jackstraw_pca(data, r, k, *options) for k in range(1, r + 1))
    # The smoother's π0 scatters twice as much, and each error here deletes real loadings.
    shares = np.array([pi0_from_half(np.asarray(test.pvalues)) for test in tests])
    kept = np.column_stack([*map(non_null, (np.asarray(test.statistic) for test in tests), shares)])
    inclusion = np.column_stack([test.pip for test in tests])
    loadings, names = np.asarray(fit.loadings), component_names(r)
    return ShrunkenLoadings(
        loadings=fit.loadings,
        pnv=labelled(np.where(kept, loadings, 0), data.rows, names),
        pip=labelled(loadings * inclusion, data.rows, names),
        components=fit.components,
        pi0=shares,
        tests=tests,
    )


def non_null(strength: Array, pi0: float) -> Array:
    """The PNV rule: a mask that drops the m·π0 weakest of m rows."""
    kept = np.ones(len(strength), dtype=bool)
    kept[np.argsort(strength, kind="stable")[: round(len(strength) * pi0)]] = False
    return kept
