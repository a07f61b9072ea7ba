"""The jackknife against its exact results."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lecturekit as lk

x = np.random.default_rng(0).exponential(size=37)


@pytest.mark.parametrize("mean", [np.mean, np.average, lambda v: sum(v) / len(v)])
def test_a_mean_has_the_textbook_error_and_interval(mean):
    result = lk.jackknife(x, mean)
    assert result.standard_error == pytest.approx(x.std(ddof=1) / np.sqrt(len(x)))
    assert result.bias == pytest.approx(0, abs=1e-12)
    assert result.pseudo_values == pytest.approx(x)
    assert result.influence == pytest.approx(x - x.mean())
    assert result.interval(0.9) == pytest.approx(stats.ttest_1samp(x, 0).confidence_interval(0.9))
    assert result.interval(method="normal").high < result.interval().high


def test_correcting_the_plug_in_variance_gives_the_unbiased_one():
    result = lk.jackknife(x, np.var)
    assert result.estimate - result.bias == pytest.approx(x.var(ddof=1))


def test_every_batch_leaves_out_the_right_row_and_keeps_the_order():
    data = np.random.default_rng(1).normal(size=(700, 2))

    def roughness(v, axis):
        return np.abs(np.diff(v, axis=axis)).sum(axis)

    plain = [roughness(np.delete(data, i, axis=0), 0) for i in range(700)]
    np.testing.assert_allclose(lk.jackknife(data, roughness, n_jobs=2).replicates, plain)


def test_labels_name_the_influential_observation():
    law = lk.datasets.law_schools().X
    result = lk.jackknife((law["LSAT"], law["GPA"][::-1]), lambda a, b: np.corrcoef(a, b)[0, 1])
    assert result.influence.idxmin() == 1
    assert result.estimate == pytest.approx(0.7763745)
    means = lk.jackknife(law, np.mean)
    pd.testing.assert_frame_equal(means.pseudo_values, law.astype(float), check_names=False)


def test_the_summary_warns_of_a_median_only():
    assert "use the bootstrap" in repr(lk.jackknife(x, np.median))
    assert "Note" not in repr(lk.jackknife(x, np.mean))


def test_an_undefined_replicate_is_named():
    data = pd.Series([1.0, 1.0, 2.0], list("abc"))
    with pytest.raises(ValueError, match="row 'c'"):
        lk.jackknife(data, lambda v: v.std() or np.nan)
