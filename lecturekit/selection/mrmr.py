"""Minimum redundancy, maximum relevance: pick features that add something new."""

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import check_choice, check_count, require_memory
from lecturekit.progress import progress
from lecturekit.resampling.rounds import run_rounds
from lecturekit.selection.base import Selector
from lecturekit.selection.columns import varies
from lecturekit.selection.dependence import (
    BinnedInformation,
    Correlation,
    Dependence,
    GaussianInformation,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["MRMR"]

METHODS = ("correlation", "MID", "MIQ", "FCD", "FCQ")
#: A quotient counts each redundancy as at least this, so as never to divide by zero.
FLOOR = 0.001


class Step(NamedTuple):
    """One pick, and the numbers that decided it."""

    position: int
    relevance: float
    redundancy: float
    criterion: float


def greedy_path(
    measure: Dependence, count: int, quotient: bool, usable: Array, first: int | None = None
) -> list[Step]:
    """Pick ``count`` features in turn, starting from ``first`` or from the most relevant."""
    relevance = measure.relevance
    total, redundancy = np.zeros((2, len(relevance)))
    criterion, free = relevance, np.ones(len(relevance), dtype=bool)
    known: dict[int, Array] = {}
    path: list[Step] = []
    for size in progress(range(1, count + 1), count, "mRMR"):
        # 1. Pick the best of the features not yet chosen. Constant ones wait until the end.
        candidates = np.flatnonzero(free & usable if size <= usable.sum() else free)
        best = candidates[criterion[candidates].argmax()] if path or first is None else first
        path.append(Step(int(best), relevance[best], redundancy[best], criterion[best]))
        free[best] = False
        if size == count:
            break
        # 2. Measure what it shares with every feature. Doing so for the runners-up as well costs
        #    little more, since reading X is the slow part, and they are often picked next.
        if best not in known:
            ahead = [best, *_runners_up(criterion, free, known, min(measure.batch, count) - 1)]
            known |= zip(ahead, measure.redundancy(np.array(ahead)), strict=True)
        total += np.maximum(known.pop(best), FLOOR if quotient else 0)
        # 3. Weigh each feature's relevance against its mean redundancy with those chosen.
        redundancy = total / size
        criterion = relevance / redundancy if quotient else relevance - redundancy
    return path


def _runners_up(criterion: Array, free: Array, known: dict[int, Array], count: int) -> Array:
    others = np.setdiff1d(np.flatnonzero(free), list(known), assume_unique=True)
    return others[np.argsort(-criterion[others])[:count]]


class MRMR(Selector):
    """Pick features one by one, each relevant to the target and unlike those already picked.

    Parameters
    ----------
    n_features_to_select : int, optional
        Ten by default, or all if there are fewer.
    method : {"correlation", "MID", "MIQ", "FCD", "FCQ"}
        MI is mutual information of binned values; FC is the F statistic for relevance and the
        absolute correlation for redundancy. D takes their difference, and Q their quotient.
        "correlation" is MID with the information −½ log(1 − r²), as in mRMRe. F has no upper
        bound, so FCD and FCQ readily pick near-copies of a strong feature.
    ensemble : {None, "top", "bootstrap"}
        Find ``n_solutions`` solutions, starting from each of the most relevant features or on
        bootstrap samples, and keep the one that overlaps most with the others.
    n_solutions : int
        The size of the ensemble; "top" gives at most one per feature.
    n_bins : int
        MID and MIQ cut a feature or target with more values than this into bins of equal counts.
    task : {"auto", "classification", "regression"}
    n_jobs, random_state
        The workers and the seed of the bootstrap.

    Attributes
    ----------
    order_ : array
        The positions of the selected features, in the order in which they were picked.
    history_ : DataFrame
        Each pick's feature, relevance, mean redundancy with the earlier picks, and criterion.
    scores_ : array
        Each feature's relevance on its own, which is not the order of selection.
    solutions_, frequency_ : array
        A row of positions for each solution, and the share of solutions that hold each feature.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X, y = lk.simulate.redundant_copies(rng=0)
    >>> lk.MRMR(2).fit(X, y).history_["feature"][2]
    'weak'
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        method: str = "correlation",
        ensemble: str | None = None,
        n_solutions: int = 20,
        n_bins: int = 4,
        task: str = "auto",
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.method = method
        self.ensemble = ensemble
        self.n_solutions = n_solutions
        self.n_bins = n_bins
        self.task = task
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Data, y: Data) -> Self:
        """Pick the features."""
        X, y = self._read(X, y, self.task)
        count = self._how_many(self.n_features_to_select, 10)
        self._check(X, y, count)
        measure, usable = self._measure(X, y), varies(X)
        self.scores_, self._correlation = measure.relevance, measure.correlation

        if self.ensemble == "bootstrap":
            paths = self._bootstrap(X, y, count)
        else:
            starts = np.lexsort((-self.scores_, ~usable))[: max(1, usable.sum())]
            starts = starts[: self.n_solutions if self.ensemble else 1]
            paths = [greedy_path(measure, count, self._quotient, usable, j) for j in starts]

        self.solutions_ = np.array([[step.position for step in path] for path in paths])
        votes = np.bincount(self.solutions_.ravel(), minlength=X.shape[1])
        self.frequency_ = votes / len(paths)
        # Keeping the features with most votes would bring back copies that took turns.
        central = votes[self.solutions_].sum(axis=1).argmax()
        self.order_ = self.solutions_[central]
        self.support_ = self._mask(self.order_)
        self.history_ = pd.DataFrame(paths[central], pd.RangeIndex(1, count + 1, name="step"))
        self.history_.insert(0, "feature", self._labels(self.history_.pop("position")))
        return self

    def _check(self, X: Array, y: Array, count: int) -> None:
        check_choice(self.method, "method", METHODS)
        if self.ensemble is not None:
            check_choice(self.ensemble, "ensemble", ("top", "bootstrap"))
        check_count(self.n_solutions, "n_solutions")
        check_count(self.n_bins, "n_bins", 2, 100)
        if len(y) <= (2 if self.classes_ is None else len(self.classes_)):
            raise ValueError(f"X has only {len(y)} rows, too few to tell relevance from noise.")
        require_memory(2 * X.nbytes, "mRMR")

    @property
    def _quotient(self) -> bool:
        return self.method.endswith("Q")

    def _measure(self, X: Array, y: Array) -> Dependence:
        is_classes = self.classes_ is not None
        if self.method in ("MID", "MIQ"):
            return BinnedInformation(X, y, is_classes, self.n_bins)
        kind = GaussianInformation if self.method == "correlation" else Correlation
        return kind(X, y, is_classes)

    def _bootstrap(self, X: Array, y: Array, count: int) -> list[list[Step]]:
        work = partial(self._path_on_resample, X, y, count)
        rng, jobs = self.random_state, self.n_jobs
        return list(run_rounds(work, self.n_solutions, batch=1, rng=rng, n_jobs=jobs, label="mRMR"))

    def _path_on_resample(
        self, X: Array, y: Array, count: int, _: int, rng: np.random.Generator
    ) -> list[Step]:
        # Drawing within each class keeps every class in the sample.
        strata = np.zeros(len(y)) if self.classes_ is None else y
        members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
        rows = np.concatenate([rng.choice(group, len(group)) for group in members])
        return greedy_path(self._measure(X[rows], y[rows]), count, self._quotient, varies(X))

    def _table(self) -> dict[str, Any]:
        steps = pd.Series(self.history_.index, self.order_, dtype="Int64")
        table = {"relevance": self.scores_, "step": steps.reindex(range(len(self.scores_))).array}
        if self._correlation is not None:
            table["correlation"] = self._correlation
        return table | ({"frequency": self.frequency_} if self.ensemble else {})

    def plot(self) -> "Figure":
        """Relevance and redundancy of each pick; for an ensemble, how often each is picked."""
        from lecturekit import plots

        selected = self.get_support()
        if self.ensemble is None:
            return plots.mrmr_path(self.history_)
        shares = pd.Series(self.frequency_, index=self._names)
        return plots.feature_scores(shares, selected, label="share of solutions")
