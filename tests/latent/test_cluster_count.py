"""The silhouette and the gap statistic, and the simulator that they are tried on."""

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import silhouette_score

import lecturekit as lk

i, j = np.arange(1, 61)[:, None], np.arange(1, 9)
WAVES = np.sin(i * i * j + j) + 2 * np.cos((i % 3 + 1) * j)
WAVES -= WAVES.mean(axis=1, keepdims=True)
both = pytest.mark.parametrize("choose", [lk.silhouette, lk.gap_statistic])


@pytest.mark.parametrize(
    ("reference", "gap", "error"),
    [
        # R cluster 2.1.4: clusGap(WAVES, kmeans, 4, B = 400, d.power = 2, nstart = 10)
        ("pca", [-0.026, 0.182, 0.797, 0.675], [0.065, 0.065, 0.056, 0.047]),
        ("box", [-0.022, 0.404, 1.151, 1.116], [0.044, 0.043, 0.045, 0.047]),
    ],
)
def test_gaps_agree_with_r(reference, gap, error):
    result = lk.gap_statistic(WAVES, 4, reference=reference, n_init=6, B=120, rng=0)
    # Five standard errors of a mean and of a standard deviation of 120 reference sets.
    assert result.scores.tolist() == pytest.approx(gap, abs=0.03)
    assert result.standard_error.tolist() == pytest.approx(error, rel=0.35)
    assert result.k == 3


def test_silhouettes_agree_with_scikit_learn_and_r():
    rows = np.vstack([WAVES, np.full(8, 30)])
    for k, score in lk.silhouette(rows, 6, method=AgglomerativeClustering()).scores.items():
        labels = AgglomerativeClustering(k).fit_predict(rows)
        assert score == pytest.approx(silhouette_score(rows, labels))
    assert lk.silhouette(WAVES, rng=0).scores[3] == pytest.approx(0.567497165)  # R cluster 2.1.4


def test_the_gap_does_not_stop_short_of_equidistant_clusters():
    data = lk.simulate.spike_and_slab(100, 10, 5, null_share=0, slab=(4, 4), rng=0)
    result = lk.gap_statistic(data.Y, 6, B=8, rng=0)
    assert result.scores[1] > result.scores[2] - result.standard_error[2]
    assert result.k == 5


def test_only_the_gap_can_find_no_clusters():
    noise = np.random.default_rng(0).normal(size=(5, 100, 6))
    assert [lk.gap_statistic(Y, 3, B=8, rng=0).k for Y in noise] == [1] * 5
    assert "cannot choose k = 1" in repr(lk.silhouette(noise[0], 3, rng=0))


@both
@pytest.mark.parametrize("unit", [1e-250, 1e250])
def test_units_do_not_matter(choose, unit):
    scores = choose(WAVES * unit, 3, rng=0).scores
    assert scores.tolist() == pytest.approx(choose(WAVES, 3, rng=0).scores.tolist())


@both
def test_few_distinct_rows_give_a_finite_answer_and_a_figure(choose):
    result = choose(np.repeat(WAVES[:3], 5, axis=0), rng=0)
    assert result.k == 3
    assert np.isfinite(result.scores).all()
    assert "Raise max_clusters" in repr(result)
    assert result.plot().png().startswith(b"\x89PNG")


@both
@pytest.mark.parametrize(
    ("Y", "largest", "words"),
    [(WAVES[:4], 4, "from 2 to 3"), (np.ones((9, 2)), None, "not all"), ([[np.inf]], 2, "inf")],
)
def test_errors_name_the_cause(choose, Y, largest, words):
    with pytest.raises(ValueError, match=words):
        choose(Y, largest)


def test_the_simulator_tells_the_truth():
    data = lk.simulate.spike_and_slab(100, 10, 3, null_share=0.4, slab=(1, 2), row_sd=0, rng=0)
    assert np.allclose(data.Y, data.B @ data.L)
    assert np.bincount(data.labels).tolist() == [40, 20, 20, 20]
    assert np.array_equal(np.count_nonzero(data.B, axis=1), ~data.is_null)
    slab = data.B[np.arange(60), data.labels[:60] - 1]
    assert 1 <= slab.min() < slab.max() <= 2
    with pytest.raises(ValueError, match="slab must be two positive"):
        lk.simulate.spike_and_slab(slab=(2, 1))
