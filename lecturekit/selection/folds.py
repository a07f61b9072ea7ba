"""The folds of cross-validation, for the selectors that need them and for their comparison."""

from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    check_cv,
)

from lecturekit.arrays import Array, Data
from lecturekit.inputs import check_count
from lecturekit.resampling.design import label_codes

Fold = tuple[Array, Array]


def read_groups(groups: Data, X: Data, n: int) -> Array | None:
    """A code for the group of each of the ``n`` rows of ``X``, or None if there are no groups."""
    rows = X.index if isinstance(X, pd.DataFrame) else None
    return None if groups is None else label_codes(groups, "groups", rows, n, "X")


def make_folds(cv: Any, y: Array, is_classes: bool, seed: int, groups: Data = None) -> list[Fold]:
    """Training and held-out rows. A number gives shuffled folds that keep the classes' shares."""
    if isinstance(cv, Number | str):
        check_count(cv, "cv", 2, len(y), f"X has {len(y)} samples.")
        cv = _splitter(cv, y, is_classes, seed, groups)
    folds = list(check_cv(cv, y, classifier=is_classes).split(y, y, groups))
    if len(folds) < 2:
        raise ValueError(f"cv must give at least 2 folds, but it gave {len(folds)}.")
    return folds


def _splitter(count: Any, y: Array, is_classes: bool, seed: int, groups: Data) -> Any:
    stratify = is_classes and np.bincount(y).max() >= count
    if groups is None:
        return (StratifiedKFold if stratify else KFold)(count, shuffle=True, random_state=seed)
    kind = StratifiedGroupKFold if stratify else GroupKFold
    return kind(count, shuffle=True, random_state=seed)


def shuffled_rows(groups: Array, rng: np.random.Generator) -> Array:
    """A random order of the rows in which each group moves, as nearly as it can, to one other."""
    order = np.empty(len(groups), dtype=int)
    new_place = rng.permutation(groups.max() + 1)[groups]
    order[np.argsort(groups, kind="stable")] = np.lexsort((rng.random(len(groups)), new_place))
    return order


def seed_from(random_state: Any) -> int:
    """A seed for scikit-learn, from a seed, a generator of either kind or None."""
    return int(np.random.default_rng(random_state).integers(2**31))
