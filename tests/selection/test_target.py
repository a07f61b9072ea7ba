"""Telling class labels from measurements."""

import numpy as np
import pandas as pd
import pytest

import lecturekit as lk

ROWS = np.arange(120)
X = np.random.default_rng(0).normal(size=(120, 3))


@pytest.mark.parametrize(
    ("y", "task"),
    [
        (ROWS % 3, "classification"),
        (ROWS % 3 * 10.0, "classification"),
        (ROWS % 2 + 0.5, "classification"),
        (ROWS % 26, "classification"),
        (pd.Categorical(ROWS % 30 * 7), "classification"),
        (ROWS % 3 / 2, "regression"),
        (ROWS % 40 + 20, "regression"),
        (np.random.default_rng(0).poisson(12, 120), "regression"),
        (ROWS, "regression"),
    ],
)
def test_the_task_is_read_from_the_target(y, task):
    assert lk.MRMR().fit(X, y).task_ == task


def test_the_task_can_be_stated():
    assert lk.MRMR(task="regression").fit(X, ROWS % 3).classes_ is None
    assert len(lk.MRMR(task="classification").fit(X, ROWS % 40 + 20).classes_) == 40
    with pytest.raises(ValueError, match="continuous"):
        lk.MRMR(task="classification").fit(X, X[:, 0])
    with pytest.raises(ValueError, match="y must hold numbers"):
        lk.MRMR(task="regression").fit(X, ["a", "b"] * 60)


def test_two_targets_are_refused():
    with pytest.raises(ValueError, match="y must be one column"):
        lk.MRMR().fit(X, X[:, :2])


def test_a_gap_in_new_data_is_located():
    with pytest.raises(ValueError, match="row 0, column 2"):
        lk.MRMR().fit(X, ROWS % 2).transform([[1, 2, np.nan]])
