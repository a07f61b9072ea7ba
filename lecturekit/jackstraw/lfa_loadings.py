"""The coefficients of logistic factors, shrunk by the jackstraw ("jaws")."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from lecturekit.arrays import Data, Seed
from lecturekit.inputs import labelled
from lecturekit.jackstraw.lfa import run_jackstraw_lfa
from lecturekit.jackstraw.loadings import non_null
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.lfa import LFA, find_structure, fit_snps
from lecturekit.summary import Summary
from lecturekit.threads import one_thread

__all__ = ["ShrunkenLFA", "shrunken_lfa"]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class ShrunkenLFA(LFA):
    """An :class:`LFA` in which the coefficients of presumably null SNPs are 0.

    Attributes
    ----------
    unshrunken
        The fit before shrinking.
    tests
        The jackstraw of each factor, adjusted for the others.
    """

    unshrunken: LFA
    tests: tuple[Jackstraw, ...]

    def _summary(self) -> Summary:
        kept = np.count_nonzero(self.coefficients, axis=0)
        facts = {
            f"LF{k + 1}": f"π0 = {test.pi0:.2f}; PNV keeps {kept[k]} coefficients"
            for k, test in enumerate(self.tests)
        }
        return Summary(f"Shrunken {super()._summary().title}", facts, self.notes)


@one_thread()
def shrunken_lfa(
    G: Data,
    r: int,
    *,
    shuffle: str = "auto",
    s: int | None = None,
    B: int | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> ShrunkenLFA:
    """LFA with each factor's m·π0 smallest coefficients set to 0.

    π0 is the proportion of null variables (PNV) in the jackstraw of that factor, adjusted for the
    others. The remaining coefficients are not refitted; a SNP that keeps none gets its overall
    frequency. The arguments are those of :func:`jackstraw_lfa`.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.admixed(300, 60, null_share=0.5, rng=0)
    >>> shrunk = lk.shrunken_lfa(study.G, 2, B=10, rng=0)
    >>> bool((shrunk.coefficients == 0).mean() > 0.4)
    True
    """
    structure = find_structure(G, r)
    tests = run_jackstraw_lfa(structure, range(1, r + 1), shuffle, s, B, rng, n_jobs)
    fit = fit_snps(structure)
    sizes = np.abs(np.asarray(fit.coefficients))
    kept = np.column_stack([non_null(sizes[:, k], test.pi0) for k, test in enumerate(tests)])
    # A rare SNP's intercept can be huge, and means nothing without the coefficients that offset it.
    overall = logit(np.clip(structure.means / 2, 1e-14, 1 - 1e-14))
    intercepts = np.where(kept.any(axis=1), fit.intercepts, overall)
    return ShrunkenLFA(
        factors=fit.factors,
        intercepts=labelled(intercepts, structure.snps, name="intercept"),
        coefficients=fit.coefficients * kept + 0,  # adding 0 turns −0 into 0
        snps_used=fit.snps_used,
        notes=fit.notes,
        unshrunken=fit,
        tests=tuple(tests),
    )
