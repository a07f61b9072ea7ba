"""jackstraw_cluster: its statistic, its rounds, its options and awkward inputs."""

import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import lecturekit as lk
from lecturekit.jackstraw import clusters

STUDY = lk.simulate.spike_and_slab(90, 12, 3, null_share=0, slab=(2, 3), rng=0)
Y = STUDY.Y
BATCH = np.tile([0.0, 1.0], 6)


def run(Y=Y, k=3, **options):
    if options.get("method") == "pam":
        pytest.importorskip("kmedoids")
    return lk.jackstraw_cluster(Y, k, **{"B": 6, "rng": 0} | options)


def centred(Y):
    return Y - Y.mean(axis=1, keepdims=True)


def signed_f(y, center, covariates=()):
    import statsmodels.api as sm

    t = sm.OLS(y, np.column_stack([np.ones(len(y)), *covariates, center])).fit().tvalues[-1]
    return t * abs(t)


class ByRule(ClusterMixin, BaseEstimator):
    def __init__(self, rule):
        self.rule = rule

    def fit(self, Y):
        self.labels_ = self.rule(Y)
        return self


@pytest.mark.parametrize("covariates", [None, BATCH])
def test_the_statistic_is_the_regression_f_against_the_other_members(covariates):
    result = run(covariates=covariates)
    for i in range(0, 90, 13):
        others = (result.labels == result.labels[i]) & (np.arange(90) != i)
        expected = signed_f(Y[i], Y[others].mean(axis=0), [] if covariates is None else [BATCH])
        assert result.statistic[i] == pytest.approx(expected)


def test_pam_finds_the_medoids_of_r_and_scores_each_against_its_runner_up():
    i, j = np.arange(1, 61)[:, None], np.arange(1, 9)
    waves = centred(np.sin(i * i * j + j) + 2 * np.cos((i % 3 + 1) * j))
    result = run(waves, method="pam")
    medoids = cdist(result.centers, waves).argmin(axis=1)
    assert sorted(medoids + 1) == [7, 15, 38]  # R cluster 2.1.4, pam(waves, 3)$id.med
    for label, medoid in enumerate(medoids, 1):
        members = np.flatnonzero(result.labels == label)
        first, second, third = members[cdist(waves[members], waves[members]).sum(0).argsort()[:3]]
        assert first == medoid
        assert result.statistic[first] == pytest.approx(signed_f(waves[first], waves[second]))
        assert result.statistic[third] == pytest.approx(signed_f(waves[third], waves[first]))


def test_pam_resolves_tight_clusters_that_lie_far_apart():
    far = centred(Y + 1e5 * STUDY.L[STUDY.labels - 1])
    result = run(far, method="pam")
    for label, center in enumerate(result.centers, 1):
        members = far[result.labels == label]
        assert center == pytest.approx(members[cdist(members, members).sum(0).argmin()], abs=1e-6)


@pytest.mark.parametrize(
    "method",
    [
        *("kmeans", "minibatch", "pam"),
        AgglomerativeClustering(),
        GaussianMixture(covariance_type="spherical", n_init=3),
        make_pipeline(Normalizer(), KMeans(n_init=3)),
    ],
    ids=str,
)
def test_every_method_finds_planted_clusters_whatever_the_row_means(method):
    result = run(Y + 20 * np.random.default_rng(0).normal(size=(90, 1)), method=method, B=12)
    assert adjusted_rand_score(STUDY.labels, result.labels) > 0.95
    assert np.mean(result.pvalues <= 0.05) > 0.8
    assert result.centers.shape == (3, 12)


def test_every_round_preprocesses_the_raw_data_with_s_rows_shuffled():
    seen = []
    run(preprocess=lambda Y: seen.append(Y) or Y.cumsum(axis=1), shuffle="permute", s=4, B=7)
    assert [np.any(matrix != Y, axis=1).sum() for matrix in seen] == [0] + [4] * 7
    assert all(np.array_equal(np.sort(matrix), np.sort(Y)) for matrix in seen)


@pytest.mark.parametrize("method", ["kmeans", "pam", AgglomerativeClustering()], ids=str)
def test_every_round_clusters_the_changed_data_from_scratch(method, record_rounds):
    rng, calls = np.random.default_rng(0), record_rounds(clusters)
    data = lk.simulate.spike_and_slab(40, 12, 2, null_share=0, slab=(4, 5), rng=rng).Y
    result = run(data, 2, method=method, n_init=None if method != "kmeans" else 20, s=10, B=12)
    expected, moved = [], 0
    for changed, rows in calls[0]:
        changed = centred(changed)
        if method == "pam":
            distances = cdist(changed, changed)
            costs = np.minimum(distances[:, None], distances).sum(axis=2)
            medoids = np.array(np.unravel_index(costs.argmin(), costs.shape))
            assert not np.isin(medoids, rows).any()
            moved += cdist(changed[medoids], result.centers).min(axis=1).max() > 1e-9
        else:
            model = KMeans(2, n_init=20, random_state=0) if method == "kmeans" else method
            labels = model.fit_predict(changed)
            moved += adjusted_rand_score(labels, result.labels) < 1
        for i in rows:
            if method == "pam":
                centers = changed[medoids]
            else:
                centers = [changed[(labels == j) & (np.arange(40) != i)].mean(0) for j in (0, 1)]
            expected.append(max(signed_f(changed[i], center) for center in centers))
    assert moved
    assert result.null == pytest.approx(expected)


def cells_of_one_type(seed):
    rng = np.random.default_rng(seed)
    return np.log1p(rng.poisson(np.exp(1.2 * rng.normal(size=200)), (300, 200)))


def test_rows_that_share_only_the_columns_profile_are_no_members():
    result = run(cells_of_one_type(0), 4, B=20)
    assert np.mean(result.qvalues <= 0.05) <= 0.05
    assert "share one profile" in repr(result)
    assert "profile" not in repr(run())
    with pytest.raises(ValueError, match="subtract each column's mean"):
        run(cells_of_one_type(0), 4, preprocess=np.sqrt)


def test_real_clusters_are_found_beneath_a_shared_profile():
    data = lk.simulate.spike_and_slab(300, 60, 3, null_share=0, slab=(1, 2), rng=0)
    result = run(data.Y + 5 * np.random.default_rng(1).normal(size=60), 3, B=20)
    assert adjusted_rand_score(data.labels, result.labels) > 0.95
    assert np.mean(result.qvalues <= 0.05) > 0.9


def test_smoothing_before_the_call_passes_noise_that_preprocess_does_not():
    noise = np.random.default_rng(0).normal(size=(600, 6))
    cubic = np.vander(np.arange(6), 4)

    def smooth(Y):
        return Y @ cubic @ np.linalg.pinv(cubic)

    outside = run(smooth(noise), 5, shuffle="permute", B=15)
    inside = run(noise, 5, preprocess=smooth, B=15)
    assert np.mean(inside.pvalues <= 0.05) < 0.1 < np.mean(outside.pvalues <= 0.05)


def test_per_cluster_pvalues_count_only_that_clusters_nulls():
    # With permuted rows of equal variance, no statistic is rescaled before the count.
    result = run(Y / Y.std(axis=1, keepdims=True), pool=False, shuffle="permute")
    for F, p, label in zip(result.statistic, result.pvalues, result.labels, strict=True):
        null = result.null[result.null_labels == label]
        assert p == (1 + np.sum(null >= F)) / (1 + len(null))
    assert "Raise B" in repr(result)


def test_covariate_effects_change_nothing_once_adjusted_for():
    effects = np.outer(10 * np.random.default_rng(1).normal(size=90), BATCH)
    assert run(Y + effects, covariates=list("ab" * 6)).pvalues == pytest.approx(
        run(covariates=BATCH).pvalues
    )


def test_default_pips_keep_planted_fakes_out():
    cells = lk.datasets.blood_cells().X.to_numpy()
    cells = centred(cells) / cells.std(axis=1, keepdims=True)
    rng = np.random.default_rng(0)
    fakes = rng.permuted(rng.choice(cells, 70, replace=False), axis=1)
    for k in (5, 10):
        passed = run(np.vstack([cells, fakes]), k, B=15, n_init=1).pip > 0.8
        assert passed[:700].mean() > 0.9
        assert passed[700:].sum() <= 3


def test_a_row_that_opposes_its_cluster_is_no_member():
    rows = np.vstack([Y[:30], -Y[:1]])
    result = run(rows, 1, B=60)
    assert result.statistic[-1] < 0
    assert result.pvalues[-1] > 0.9
    assert result.pip[-1] < 0.1


@pytest.mark.parametrize(
    "option",
    [
        *({"k": 4}, {"method": "minibatch"}, {"preprocess": np.tanh}, {"covariates": BATCH}),
        *({"center": False}, {"pool": False}, {"n_init": 4}, {"shuffle": "signs"}),
        *({"s": 1}, {"B": 7}, {"rng": 1}),
    ],
    ids=lambda option: next(iter(option)),
)
def test_every_argument_can_change_the_result(option):
    noise = np.random.default_rng(0).normal(size=(60, 12))
    assert not np.array_equal(run(noise, **option).pvalues, run(noise).pvalues)


@pytest.mark.parametrize("method", ["kmeans", "pam", KMeans()], ids=str)
def test_workers_do_not_change_the_answer(method):
    assert np.array_equal(run(method=method, B=20, n_jobs=2).null, run(method=method, B=20).null)


def test_rounds_can_be_sent_to_other_processes():
    with joblib.parallel_config("loky"):
        sent = run(preprocess=lambda Y: Y**3, n_jobs=2)
    assert np.array_equal(sent.null, run(preprocess=lambda Y: Y**3).null)


@pytest.mark.parametrize("unit", [1e-250, 1e250])
@pytest.mark.parametrize(
    "options",
    [{"shuffle": "signs"}, {"method": "pam"}, {"covariates": BATCH, "pool": False}],
    ids=["signs", "pam", "covariates"],
)
def test_units_do_not_matter(unit, options):
    assert run(Y * unit, **options).pvalues == pytest.approx(run(**options).pvalues)


def test_all_forms_of_the_same_numbers_agree():
    counts = np.round(Y).astype(int)
    forms = [counts, counts.tolist(), counts.astype("f4"), sparse.csr_array(counts)]
    for form in [*forms, pd.DataFrame(counts, dtype="Int64")]:
        assert np.array_equal(run(form).pvalues, run(counts.astype(float)).pvalues)


def test_labels_come_through_and_inputs_are_left_alone():
    frame = pd.DataFrame(Y, [f"<b>{i}</b>" for i in range(90)], [f"${j}$" for j in range(12)])
    method, before = KMeans(7), frame.copy()
    batch = pd.Series(BATCH, frame.columns)
    options = {"method": method, "preprocess": lambda Y: np.negative(Y, out=Y)}
    result = run(frame, covariates=batch[::-1], **options)
    assert frame.equals(before)
    assert method.n_clusters == 7
    assert list(result.to_frame()) == ["cluster", "statistic", "p", "q", "pip"]
    assert result.to_frame().index.equals(frame.index)
    assert result.centers.columns.equals(frame.columns)
    assert np.array_equal(result.pvalues, run(covariates=BATCH, **options).pvalues)
    assert "90 rows of 12 columns against 3 clusters from KMeans" in repr(result)
    assert result.plot().png().startswith(b"\x89PNG")


def test_a_constant_row_has_p_1_and_changes_no_other():
    def standardised(Y):
        return Y / Y.std(axis=1, keepdims=True)

    result = run(np.vstack([np.full(12, 0.1), Y]), preprocess=standardised, B=30)
    assert (result.pvalues[0], result.labels[0], result.pip[0]) == (1, 0, 0)
    assert np.array_equal(result.pvalues[1:], run(preprocess=standardised, B=30).pvalues)


@pytest.mark.parametrize("method", ["kmeans", "pam"])
def test_a_row_alone_in_its_cluster_is_no_member(method):
    result = run(np.vstack([Y, 1000 * np.eye(12)[0]]), 4, method=method)
    assert (result.labels[-1], result.pvalues[-1]) == (4, 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["kmeans", "minibatch", "pam"])
def test_empty_clusters_and_perfect_fits_give_an_answer(method):
    result = run(np.repeat(Y[[0, 89]], 10, axis=0), 4, method=method, pool=False)
    assert np.isfinite(result.to_frame().to_numpy()).all()
    assert np.bincount(result.labels)[1:].min() >= 1


def test_rows_that_a_clusterer_calls_noise_have_p_1():
    result = run(np.vstack([Y, 50 * np.eye(12)[:2]]), None, method=DBSCAN(eps=5), pool=False)
    assert result.labels[-2:].tolist() == [0, 0]
    assert result.pvalues[-2:].tolist() == [1, 1]


def test_four_rows_are_enough():
    result = run(Y[[0, 1, 88, 89]], 2)
    assert result.s == 1
    assert result.labels[0] == result.labels[1] != result.labels[2]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"Y": Y[:, :2]}, "degrees of freedom"),
        ({"Y": Y[:, :3], "covariates": [0, 1, 1]}, "at least 4 columns"),
        ({"Y": np.where(np.eye(90, 12, 2), np.nan, Y)}, "row 0, column 2"),
        ({"Y": np.ones((9, 5))}, "rows that vary"),
        ({"k": 90}, "n_clusters must be a whole number from 1 to 89"),
        ({"k": None}, "gap_statistic"),
        ({"method": "ward"}, "method must be one of"),
        ({"method": KMeans}, "scikit-learn clusterer"),
        ({"method": DBSCAN()}, "DBSCAN has no setting n_clusters"),
        ({"method": ByRule(lambda Y: -np.ones(len(Y))), "k": None}, "outside its clusters"),
        ({"preprocess": Normalizer()}, "fit_transform"),
        ({"preprocess": lambda Y: Y[1:]}, "keep every row"),
        ({"preprocess": lambda Y: Y[:, :2]}, "preprocess has 2 columns"),
        ({"preprocess": lambda Y: Y * np.nan}, "preprocess has a missing value"),
        ({"covariates": np.ones(12)}, "constant"),
    ],
)
def test_errors_name_the_cause(options, words):
    with pytest.raises(ValueError, match=words):
        run(**options)


def test_only_pam_needs_kmedoids(monkeypatch):
    monkeypatch.setitem(sys.modules, "kmedoids", None)
    assert run().r == 3
    with pytest.raises(ImportError, match="pip install kmedoids"):
        lk.jackstraw_cluster(Y, 3, method="pam")


def test_pam_refuses_a_table_too_large_for_memory():
    with pytest.raises(MemoryError, match="GB"):
        run(np.tile(Y[:, :3], (10_000, 1)), method="pam")
