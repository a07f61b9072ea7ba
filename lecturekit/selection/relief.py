"""Relief and its descendants: a feature matters if it separates close observations."""

from functools import partial, reduce
from math import ceil, log, log1p, sqrt
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import check_count, require_memory
from lecturekit.resampling.rounds import run_rounds
from lecturekit.selection.base import Selector
from lecturekit.selection.distances import weighted_differences
from lecturekit.selection.neighbours import graded_neighbours, hits_and_misses

__all__ = ["Relief", "ReliefF", "VLSReliefF"]

#: The score of a constant feature: the lowest possible, so that it ranks last.
LOWEST = -1.0
#: By default VLSReliefF lets a given pair of features meet with this probability.
PAIR_COVERAGE = 0.99


class Scaled(NamedTuple):
    """Columns in which the largest difference is 1, and the feature that each stands for."""

    Z: Array
    feature: Array


def relieff_scores(Z: Array, y: Array, k: int, is_classes: bool) -> Array:
    """Each column's mean difference to the ``k`` near-misses, less that to the near-hits."""
    if not is_classes:
        return weighted_differences(Z, *graded_neighbours(Z, y, k), power=1)
    rows = _rows_with_a_hit(y)
    return weighted_differences(Z, *hits_and_misses(Z, y, rows, k), power=1) / len(rows)


def _rows_with_a_hit(y: Array) -> Array:
    rows = np.flatnonzero(np.bincount(y)[y] > 1)
    if not rows.size:
        raise ValueError("Each class of y has one row, so there are no near-hits. Give replicates.")
    return rows


class ReliefBase(Selector):
    """What the three share: scaling the features, and keeping the best."""

    _score_label = "Relief weight"
    n_features_to_select: int | None
    discrete_features: Any

    def _scale(self, X: Array, power: int = 1) -> Scaled:
        """Divide by the range, turn categories into indicators, and drop constant features."""
        self._how_many(self.n_features_to_select)
        low, high = X.min(axis=0), X.max(axis=0)
        discrete = self._discrete()
        numeric, nominal = (np.flatnonzero(kind & (high > low)) for kind in (~discrete, discrete))
        levels = [np.unique(X[:, j]) for j in nominal]
        feature = np.concatenate([numeric, nominal.repeat([len(values) for values in levels])])
        require_memory(X.nbytes + 12 * len(X) * len(feature), "Relief's scaled copy of X")
        Z = _to_unit_range(X if len(numeric) == X.shape[1] else X[:, numeric])
        # Two different categories differ in two indicators, which together must count as 1.
        indicators = [X[:, [j]] == values for j, values in zip(nominal, levels, strict=True)]
        if indicators:
            Z = np.hstack([Z, 0.5 ** (1 / power) * np.hstack(indicators)])
        return Scaled(Z, feature)

    def _discrete(self) -> Array:
        given, p = np.asarray(self.discrete_features), self.n_features_in_
        if given.dtype == bool and given.shape in ((), (p,)):
            return np.broadcast_to(given, p)
        if given.ndim != 1 or given.dtype == bool:
            raise ValueError(
                f"discrete_features must be True, False, a mask of length {p}, "
                "or a list of column names or positions."
            )
        known = np.arange(p) if given.dtype.kind in "iu" else self._names
        for column in given[~np.isin(given, known)].tolist():
            raise ValueError(f"discrete_features names {column!r}, which is not a column of X.")
        return np.isin(known, given)

    def _keep_best(self, scores: Array) -> Self:
        self.scores_ = scores
        self.support_ = self._best(scores, self._how_many(self.n_features_to_select, 10))
        return self


def _to_unit_range(X: Array) -> Array:
    Z = X - X.min(axis=0)
    Z /= Z.max(axis=0)
    return Z


def _by_feature(column_scores: Array, feature: Array, p: int) -> Array:
    """Add up the columns of each of ``p`` features; one with no column gets the lowest score."""
    present = np.bincount(feature, minlength=p) > 0
    return np.where(present, np.bincount(feature, column_scores, p), LOWEST)


class Relief(ReliefBase):
    """Kira and Rendell's Relief for two classes: one near-hit, one near-miss, Euclidean distance.

    A feature's weight is the mean of (x − near-miss)² − (x − near-hit)², with differences divided
    by the feature's range. It lies between −1 and 1, and is near 0 for noise.

    Parameters
    ----------
    n_features_to_select : int, optional
        Ten by default, or all if there are fewer.
    n_draws : int, optional
        Draw this many observations at random, with replacement. By default each is used once,
        which gives the average of all possible draws.
    discrete_features : bool, mask, or list of names or positions
        Features whose values are unordered categories: any two differ by 1.
    random_state : int or Generator, optional

    Attributes
    ----------
    scores_ : array
        The weights. A constant feature gets −1.
    history_ : DataFrame
        The positions of each draw's row, near-hit and near-miss.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X, y = lk.simulate.xor(rng=0)
    >>> lk.Relief(2).fit(X, y).get_feature_names_out().tolist()
    ['xor1', 'xor2']
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_draws: int | None = None,
        discrete_features: Any = False,
        random_state: Seed = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.n_draws = n_draws
        self.discrete_features = discrete_features
        self.random_state = random_state

    def fit(self, X: Data, y: Data) -> Self:
        """Weigh the features."""
        X, y = self._read(X, y)
        if self.classes_ is None or len(self.classes_) > 2:
            found = "is continuous" if self.classes_ is None else f"has {len(self.classes_)}"
            raise ValueError(f"Relief needs two classes, but y {found}. Use ReliefF.")
        Z, feature = self._scale(X, power=2)

        # 1. Draw observations.
        draws = self._draw(_rows_with_a_hit(y))
        # 2. Find the near-hit and the near-miss of each.
        pairs = hits_and_misses(Z, y, np.unique(draws), k=1, power=2)
        hit, miss = near = np.zeros((2, len(y)), dtype=int)
        near[(pairs.weight > 0).astype(int), pairs.row] = pairs.neighbour
        self.history_ = pd.DataFrame({"row": draws, "hit": hit[draws], "miss": miss[draws]})
        # 3. Add the squared differences to the miss, subtract those to the hit, and average.
        weights = pairs.weight * np.bincount(draws)[pairs.row] / len(draws)
        w = weighted_differences(Z, pairs.row, pairs.neighbour, weights, power=2)
        return self._keep_best(_by_feature(w, feature, X.shape[1]))

    def _draw(self, rows: Array) -> Array:
        if self.n_draws is None:
            return rows
        require_memory(48 * check_count(self.n_draws, "n_draws"), "The history of the draws")
        return np.random.default_rng(self.random_state).choice(rows, self.n_draws)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


class ReliefF(ReliefBase):
    """Kononenko's ReliefF: several neighbours from each class, by Manhattan distance.

    Misses are weighted by the size of their class. A numeric target gets Robnik-Šikonja and
    Kononenko's RReliefF, with all neighbours counting equally.

    Parameters
    ----------
    n_features_to_select : int, optional
        Ten by default, or all if there are fewer.
    n_neighbors : int
        How many hits, and misses from each other class; fewer where a class is too small.
    discrete_features : bool, mask, or list of names or positions
        Features whose values are unordered categories: any two differ by 1.
    task : {"auto", "classification", "regression"}

    Attributes
    ----------
    scores_ : array
        The weights, between −1 and 1. A constant feature gets −1.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X, y = lk.simulate.epistasis(n_noise=20, rng=0)
    >>> lk.ReliefF(2).fit(X, y).get_feature_names_out().tolist()
    ['snp1', 'snp2']
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_neighbors: int = 10,
        discrete_features: Any = False,
        task: str = "auto",
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.n_neighbors = n_neighbors
        self.discrete_features = discrete_features
        self.task = task

    def fit(self, X: Data, y: Data) -> Self:
        """Weigh the features."""
        X, y = self._read(X, y, self.task)
        k = check_count(self.n_neighbors, "n_neighbors")
        classes = 1 if self.classes_ is None else len(self.classes_)
        require_memory(48 * len(y) * min(k * classes, len(y)), "The list of neighbours")
        y = _to_unit_range(y) if self.classes_ is None else y
        return self._keep_best(self._weigh(self._scale(X), y))

    def _weigh(self, scaled: Scaled, y: Array) -> Array:
        scores = relieff_scores(scaled.Z, y, self.n_neighbors, self.classes_ is not None)
        return _by_feature(scores, scaled.feature, self.n_features_in_)


class VLSReliefF(ReliefF):
    """Eppstein and Haake's very large scale ReliefF, for when noise drowns the distances.

    It runs ReliefF within many random subsets of the features, and gives each feature its highest
    score. The features are dealt out like cards, again and again, so that each is in about equally
    many subsets. A maximum lifts the scores of noise too: compare them with each other, not with 0.

    Parameters
    ----------
    n_features_to_select, n_neighbors, discrete_features, task
        As in :class:`ReliefF`.
    subset_size : int, optional
        By default 2√p for p features, but at least 20. Smaller subsets hold less noise,
        but halving the size takes four times as many.
    n_subsets : int, optional
        By default enough for a given pair of features to meet with probability 0.99. It is
        rounded up to a whole number of deals, so that every feature is scored.
    n_jobs : int, optional
    random_state : int or Generator, optional

    Attributes
    ----------
    scores_ : array
        Each feature's highest weight. A constant feature gets −1.
    subset_size_, n_subsets_ : int
        The size and number of the subsets used.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X, y = lk.simulate.xor(n_noise=58, rng=0)
    >>> lk.VLSReliefF(2, random_state=0).fit(X, y).get_feature_names_out().tolist()
    ['xor1', 'xor2']
    """

    _score_label = "highest Relief weight in a subset"

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_neighbors: int = 10,
        subset_size: int | None = None,
        n_subsets: int | None = None,
        discrete_features: Any = False,
        task: str = "auto",
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        super().__init__(
            n_features_to_select,
            n_neighbors=n_neighbors,
            discrete_features=discrete_features,
            task=task,
        )
        self.subset_size = subset_size
        self.n_subsets = n_subsets
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _weigh(self, scaled: Scaled, y: Array) -> Array:
        deals = self._plan(len(np.unique(scaled.feature)))
        work = partial(self._best_in_one_deal, scaled, y)
        rng, jobs = self.random_state, self.n_jobs
        rounds = run_rounds(work, deals, batch=1, rng=rng, n_jobs=jobs, label="VLSReliefF")
        return reduce(np.maximum, rounds)

    def _best_in_one_deal(
        self, scaled: Scaled, y: Array, _: int, rng: np.random.Generator
    ) -> Array:
        deck, s = rng.permutation(np.unique(scaled.feature)), self.subset_size_
        best = np.full(self.n_features_in_, LOWEST)
        for start in range(0, len(deck), s):
            # The last subset is filled up from the top of the deck.
            dealt = np.zeros(len(best), dtype=bool)
            dealt[deck.take(np.arange(start, start + s), mode="wrap")] = True
            columns = np.flatnonzero(dealt[scaled.feature])
            part = Scaled(scaled.Z.take(columns, axis=1), scaled.feature[columns])
            best = np.maximum(best, super()._weigh(part, y))
        return best

    def _plan(self, p: int) -> int:
        """Settle the size and number of subsets of ``p`` features, and count the deals."""
        size = max(20, ceil(2 * sqrt(p))) if self.subset_size is None else self.subset_size
        if self.subset_size is not None:
            total = self.n_features_in_
            check_count(size, "subset_size", 2, total, f"X has {total} feature(s).")
        s = self.subset_size_ = max(1, min(size, p))
        wanted = 1 if self.n_subsets is None else check_count(self.n_subsets, "n_subsets")
        if s >= p:
            wanted = 1
        elif self.n_subsets is None:
            wanted = ceil(log(1 - PAIR_COVERAGE) / log1p(-s * (s - 1) / (p * (p - 1))))
        per_deal = max(1, ceil(p / s))
        self.n_subsets_ = per_deal * ceil(wanted / per_deal)
        return self.n_subsets_ // per_deal
