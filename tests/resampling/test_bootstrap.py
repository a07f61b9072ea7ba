"""The bootstrap against SciPy, R and theory, and on awkward input."""

import pickle
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import lecturekit as lk
from benchmarks.coverage import coverage

METHODS = ("normal", "basic", "percentile", "bca")
x = np.random.default_rng(0).exponential(size=40)
HOURS = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487]  # boot's aircondit


def correlation(a, b, axis):
    return (stats.zscore(a, axis) * stats.zscore(b, axis)).mean(axis)


def ends(result):
    return np.array([result.interval(method=method) for method in METHODS])


def test_intervals_agree_with_r_boot():
    # boot 1.3-28.1, R = 99999, with jackknife influence values.
    hours = [[34.35, 181.78], [24.83, 169.42], [46.75, 191.33], [56.75, 224.77]]
    law = [[0.5200, 1.0433], [0.5907, 1.0934], [0.4594, 0.9621], [0.3294, 0.9424]]
    schools = tuple(lk.datasets.law_schools().X.to_numpy().T)
    for result, recorded, se in (
        (lk.bootstrap(HOURS, np.mean, B=99_999, rng=0), hours, 37.61),
        (lk.bootstrap(schools, correlation, kind="pairs", B=99_999, rng=0), law, 0.1335),
    ):
        assert result.standard_error == pytest.approx(se, rel=0.015)
        np.testing.assert_allclose(ends(result), recorded, atol=0.12 * se)


@pytest.mark.parametrize("statistic", [np.mean, np.std, np.median])
def test_intervals_equal_scipys_on_the_same_replicates(statistic):
    ours = lk.bootstrap(x, statistic, B=39_999, rng=0)
    same = stats.bootstrap((x,), statistic, n_resamples=9999, rng=0)
    assert ours.standard_error == pytest.approx(same.standard_error, rel=0.04)
    same.bootstrap_distribution = ours.replicates
    for method in METHODS[1:]:
        peer = stats.bootstrap((x,), statistic, n_resamples=0, bootstrap_result=same, method=method)
        # The two quantile rules differ by less than one place among the sorted replicates.
        steps = np.unique(
            2 * ours.estimate - ours.replicates if method == "basic" else ours.replicates
        )
        places = np.searchsorted(steps, [ours.interval(method=method), peer.confidence_interval])
        assert np.ptp(places, axis=0).max() <= 1


def test_the_normal_interval_subtracts_the_bias():
    # The plug-in variance of n values is too small by 1/n of itself, in resamples as in samples.
    few = x[:5]
    result = lk.bootstrap(few, np.var, B=39_999, rng=0)
    low, high = result.interval(method="normal")
    assert result.bias == pytest.approx(-few.var() / 5, rel=0.05)
    assert (low + high) / 2 == pytest.approx(few.var() * 6 / 5, rel=0.01)
    assert (high - low) / 2 == pytest.approx(1.959964 * result.replicates.std(ddof=1))


def test_coverage_is_near_its_level_for_a_normal_mean_and_short_for_a_skewed_one():
    assert coverage("mean, normal", 100, 500, B=399).between(0.915, 0.975).all()
    skewed = coverage("mean, log-normal", 20, 500, B=399)
    assert skewed["basic"] < skewed["bca"] < 0.93


@pytest.mark.parametrize("n", [2, 3, 1500])
def test_every_row_is_equally_likely(n):
    result = lk.bootstrap(np.arange(n), lambda rows: np.bincount(rows, minlength=n), B=500, rng=0)
    assert stats.chisquare(result.replicates.sum(axis=0)).pvalue > 1e-4


@pytest.mark.parametrize("kind", ["ordinary", "parametric", "smooth"])
def test_each_kind_keeps_the_mean_and_covariance(kind):
    table = np.column_stack([x, 1e6 * (x + x[::-1]), np.ones(40)])
    result = lk.bootstrap(table, np.mean, kind=kind, rng=0)
    expected = np.cov(table.T, ddof=0) / 40
    np.testing.assert_allclose(np.cov(result.replicates.T), expected, rtol=0.07, atol=1e-9)
    assert np.all(np.abs(result.bias) <= 0.04 * result.standard_error + 1e-12)


def test_families_and_bandwidths_shape_the_draws():
    def replicates(statistic, **options):
        return lk.bootstrap(x, statistic, B=2000, rng=0, **options).replicates

    assert replicates(np.min, kind="parametric").mean() < 0
    assert replicates(np.min, kind="parametric", family=stats.gamma).min() > 0
    for family in (stats.expon, lambda v, rng: rng.exponential(v.mean(), len(v))):
        means = replicates(np.mean, kind="parametric", family=family)
        assert means.std() == pytest.approx(x.mean() / np.sqrt(40), rel=0.06)
    assert len(np.unique(replicates(np.max, kind="smooth", bandwidth=0))) <= 40
    assert len(np.unique(replicates(np.max, kind="smooth"))) == 2000


@pytest.mark.parametrize("kind", ["parametric", "smooth"])
def test_only_the_percentile_interval_suits_a_fitted_population(kind):
    options = {"kind": kind, "studies": 500, "B": 399, "rng": 0}
    table = lk.interval_coverage(lambda rng: rng.normal(size=50), np.median, 0, **options)
    covered = table.groupby("method")["covers"].mean()
    assert covered.drop("percentile").max() < 0.93 < covered["percentile"]


def test_a_statistic_with_axis_is_called_on_stacks_in_either_layout():
    calls = []

    def both(v, axis):
        calls.append(v.ndim)
        return np.array([v.mean(axis), 100 + v.std(axis)])

    result = lk.bootstrap(x, both, rng=0)
    assert len(calls) < 20
    assert result.replicates.mean(axis=0) == pytest.approx(result.estimate, rel=0.05)
    assert lk.bootstrap(x, partial(np.quantile, q=[0.1, 0.5, 0.9]), B=50).replicates.shape == (
        50,
        3,
    )


@pytest.mark.parametrize(
    "mean",
    [lambda v, axis=0: v.mean(), lambda v, axis=0: v.sum(axis=axis) / len(v), pd.Series.mean],
)
def test_a_statistic_that_mishandles_axis_still_gives_the_right_answer(mean):
    found, right = (lk.bootstrap(pd.Series(x), f, B=50, rng=0) for f in (mean, np.mean))
    np.testing.assert_allclose(found.replicates, right.replicates)


def test_frames_keep_their_labels_and_text():
    frame = pd.DataFrame({"group": list("ab") * 20, "value": x + np.tile([0, 50], 20)})
    result = lk.bootstrap(frame, lambda d: d.groupby("group", sort=False)["value"].mean(), B=60)
    assert (result.replicates["b"] > result.replicates["a"] + 40).all()
    assert list(result.to_frame().index) == ["a", "b"]
    smooth = lk.bootstrap(frame[["value"]], lambda d: d["value"].mean(), kind="smooth", B=50)
    assert smooth.estimate == pytest.approx(frame["value"].mean())


def test_a_row_drawn_twice_has_two_labels_unless_the_statistic_looks_them_up():
    table = pd.DataFrame({"dose": x, "effect": x[::-1]}, index=range(100, 140))
    elsewhere = table["effect"].copy()
    by_position, by_label, looked_up = (
        lk.bootstrap(table, statistic, B=40, rng=0).replicates
        for statistic in (
            lambda t: t.nlargest(9, "dose")["effect"].mean(),
            lambda t: t.loc[t["dose"].nlargest(9).index, "effect"].mean(),
            lambda t: elsewhere.loc[t["dose"].nlargest(9).index].mean(),
        )
    )
    np.testing.assert_allclose([by_label, looked_up], [by_position] * 2)


@pytest.mark.parametrize("form", [np.array, pd.Series, lambda ids: pd.Series(ids, dtype="Int64")])
def test_whole_numbers_stay_whole(form):
    ids = form(2**60 + np.arange(40))  # As floats these would all be equal.
    result = lk.bootstrap(ids, lambda drawn: x[drawn - 2**60].mean(), B=40, rng=0)
    np.testing.assert_allclose(result.replicates, lk.bootstrap(x, np.mean, B=40, rng=0).replicates)


def test_small_whole_numbers_do_not_overflow():
    assert lk.jackknife(np.array([100, 120], "i1"), lambda v: (v * v).mean()).estimate == 12_200


def test_a_gap_matters_only_in_a_column_that_the_statistic_reads():
    gappy = np.where(np.arange(40) == 3, np.nan, x)
    table = pd.DataFrame({"note": [None, "a"] * 20, "value": x, "gappy": gappy})
    right = lk.bootstrap(x, np.mean, B=40, rng=0).interval()
    for data, statistic in (
        (table, lambda t: t["value"].mean()),
        (np.column_stack([gappy, x]), lambda t: t[:, 1].mean()),
    ):
        assert lk.bootstrap(data, statistic, B=40, rng=0).interval() == pytest.approx(right)
    with pytest.raises(ValueError, match="NaN.*row 3, column 'gappy'"):
        lk.bootstrap(table, lambda t: (t["gappy"] > 1).mean())


def test_names_stay_text():
    names = ["<b>x</b>", "$a$", "=1+1"]
    result = lk.bootstrap(pd.DataFrame(x[:39].reshape(13, 3), columns=names), np.median, rng=0)
    assert "&lt;b&gt;x&lt;/b&gt;" in result._repr_html_()
    assert [label.get_text() for label in result.plot().axes[0].get_yticklabels()] == names


def test_results_draw():
    for result in (lk.bootstrap(x, np.mean, B=20), lk.jackknife(x, np.mean)):
        assert result.plot().png().startswith(b"\x89PNG")


def test_types_of_number_do_not_matter():
    table = np.arange(24).reshape(12, 2) ** 2
    forms = [table.tolist(), table.astype("f4"), pd.DataFrame(table, dtype="Int64")]
    right = ends(lk.bootstrap(table.astype(float), np.mean, B=99, rng=0))
    for form in (table, *forms, sparse.csr_array(table), table.astype(object)):
        np.testing.assert_allclose(ends(lk.bootstrap(form, np.mean, B=99, rng=0)), right)


@pytest.mark.parametrize("kind", ["ordinary", "parametric", "smooth"])
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_matter(kind, unit):
    found, right = (ends(lk.bootstrap(x * u, np.mean, kind=kind, B=199, rng=0)) for u in (unit, 1))
    np.testing.assert_allclose(found / unit, right)


def test_bca_survives_ties():
    for value in (0.1, 7):
        assert lk.bootstrap([value] * 20, np.mean).interval() == pytest.approx((value, value))
    low, high = lk.bootstrap([1, 2, 3, 3, 3, 3, 4, 5], np.median, rng=0).interval()
    assert 1 <= low < 3 < high <= 5


def test_an_impossible_interval_gives_its_reason():
    distinct = lk.bootstrap(x, lambda v: len(set(v)), B=99, rng=0)
    with pytest.raises(ValueError, match="same side"):
        distinct.interval()
    assert "same side" in repr(distinct)
    with pytest.raises(ValueError, match="at least 199"):
        distinct.interval(0.99, "percentile")


def test_rare_undefined_replicates_are_counted_and_common_ones_refused():
    def spread(v):
        return np.ptp(v) or np.nan

    result = lk.bootstrap([1, 2, 3, 5], spread, rng=0)
    assert result.dropped == 9999 - len(result.replicates) == pytest.approx(9999 / 64, rel=0.3)
    assert f"not finite on {result.dropped}" in repr(result)
    with pytest.raises(ValueError, match="not finite on"):
        lk.bootstrap([1, 2], spread, B=99)


def test_the_grouped_jackknife_of_a_large_sorted_sample_finds_the_acceleration():
    large = np.sort(np.random.default_rng(0).lognormal(size=6000))
    exact = stats.skew(large) / 6 / np.sqrt(6000)
    grouped = lk.bootstrap(large, np.mean, B=50)._acceleration
    assert grouped == pytest.approx(exact, abs=0.0015)  # three of its standard errors


def test_data_are_neither_changed_nor_watched():
    def sorting(v):
        v.sort()
        return v[5:].mean()

    data = x.copy()
    first, second = (lk.bootstrap(data, sorting, B=99, rng=0) for _ in range(2))
    before = first.interval()
    np.testing.assert_array_equal(data, x)
    data[:] = second.replicates[:] = 0
    assert second.interval() == before


@pytest.mark.parametrize("kind", ["ordinary", "parametric", "smooth"])
def test_one_seed_gives_one_answer_and_results_pickle(kind):
    one, two = (lk.bootstrap(x, np.mean, kind=kind, rng=1, n_jobs=jobs) for jobs in (1, 2))
    np.testing.assert_array_equal(one.replicates, two.replicates)
    assert pickle.loads(pickle.dumps(one)).interval(method="bca") == one.interval(method="bca")


def test_memory_does_not_grow_with_n_times_b():
    large = np.tile(x, 500)
    tracemalloc.start()
    lk.bootstrap(large, np.average, B=1000, rng=0).interval()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6  # all the resamples together take 160 MB
    with pytest.raises(MemoryError, match="GB"):
        lk.bootstrap(x, np.mean, B=10**13)


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ([1, np.nan, 3], {}, "NaN.*row 1"),
        ([1, None, 3], {}, "NaN.*row 1"),
        (pd.DataFrame({"a": [1, np.inf]}), {}, "inf.*column 'a'"),
        (pd.DataFrame({"a": ["u", None]}), {}, "missing.*column 'a'"),
        ([1], {}, "at least 2"),
        (3, {}, "one row for each"),
        ([[1, 2], [3]], {}, "equal length"),
        ([x, x], {"kind": "pairs"}, "list of 2 samples.*tuple"),
        ([list(x)] * 3, {}, "list of 3 samples"),
        ([x, x[1:]], {}, "equal length.*strata"),
        ((x, x), {}, 'kind="pairs"'),
        ((x, x[1:]), {"kind": "pairs"}, "39 rows"),
        ((pd.Series(x), pd.Series(x, range(100, 140))), {"kind": "pairs"}, "index"),
        (x, {"kind": "pairs"}, "tuple"),
        (x, {"kind": "residual"}, "residual_bootstrap"),
        (x, {"kind": "wild"}, "kind must be"),
        (x, {"B": 1}, "B must be"),
        (x, {"bandwidth": 1}, "only to"),
        (x, {"family": stats.gamma}, "only to"),
        (x, {"kind": "smooth", "bandwidth": -1}, "bandwidth must"),
        (x, {"kind": "parametric", "family": stats.poisson}, "family must"),
        (x, {"kind": "parametric", "family": lambda v, rng: v[1:]}, "shape"),
        (x, {"statistic": "mean"}, "must be a function"),
        (x, {"statistic": lambda v: np.eye(2)}, "number or a vector"),
        (x, {"statistic": lambda v: np.nan}, "finite on the data"),
        (x, {"statistic": lambda v: np.unique(v)}, "same quantities"),
    ],
)
def test_bad_input_is_explained(data, options, words):
    with pytest.raises(ValueError, match=words):
        lk.bootstrap(data, **{"statistic": np.mean, **options})
