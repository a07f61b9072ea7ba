"""The bootstrap of groups, strata and blocks against SciPy, theory and simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lecturekit as lk
from benchmarks.calibration.selection_resampling import STUDIES, covered
from lecturekit.resampling.design import read_design

x = np.random.default_rng(0).exponential(size=60)
ARMS = np.array(["drug", "placebo", "placebo"] * 20)
IDS = np.arange(60) % 12


@pytest.mark.parametrize("name", STUDIES)
def test_intervals_cover_about_95_percent(name):
    assert 0.87 < covered(name, 150, by_row=False, B=199) < 0.995


def test_by_row_a_series_is_covered_far_too_rarely():
    assert covered("104 weeks, blocks of 13", 100, by_row=True, B=199) < 0.7


def test_equal_groups_give_the_bootstrap_of_their_means():
    means = np.bincount(IDS, x) / 5
    grouped, plain = (
        lk.bootstrap(v, np.mean, groups=g, B=999, rng=0) for v, g in ((x, IDS), (means, None))
    )
    assert grouped.standard_error == pytest.approx(means.std() / np.sqrt(12), rel=0.1)
    assert grouped._acceleration == pytest.approx(plain._acceleration)
    assert "60 observations in 12 groups" in repr(grouped)


def test_a_group_drawn_twice_has_two_names_unless_the_statistic_needs_its_own():
    table = pd.DataFrame({"id": IDS + 2000, "x": x})
    means = table.groupby("id")["x"].mean()
    plain, regrouped, looked_up = (
        lk.bootstrap(table, statistic, groups=table["id"], B=40, rng=0).replicates
        for statistic in (
            lambda t: t["x"].mean(),
            lambda t: t.groupby("id")["x"].mean().mean(),
            lambda t: t["id"].map(means).mean(),
        )
    )
    np.testing.assert_allclose([regrouped, looked_up], [plain] * 2)
    for indexed in (table.set_index("id"), table.set_index("id", append=True)["x"]):
        by_level = lk.bootstrap(
            indexed,
            lambda t: t.groupby("id").mean().squeeze().mean(),
            groups=IDS + 2000,
            B=40,
            rng=0,
        )
        np.testing.assert_allclose(by_level.replicates, plain)


@pytest.mark.parametrize("seed", range(10))
def test_resamples_hold_whole_groups_and_as_many_of_each_stratum(seed):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.arange(12).repeat(rng.integers(1, 6, size=12)))
    design = read_design(None, len(groups), groups, groups % 3, None)
    for rows in design.draw(5, rng):
        times = np.bincount(rows, minlength=len(groups))
        drawn = np.bincount(groups, times) / np.bincount(groups)
        np.testing.assert_array_equal(times, drawn[groups])
        np.testing.assert_array_equal(np.bincount(np.arange(12) % 3, drawn), [4, 4, 4])


def test_strata_give_scipys_bootstrap_of_two_samples():
    drug = ARMS == "drug"
    ours = lk.bootstrap(
        (x, drug), lambda v, d: v[d].mean() / v[~d].mean(), kind="pairs", strata=ARMS, rng=0
    )
    samples, ratio = (x[drug], x[~drug]), lambda a, b, axis: a.mean(axis) / b.mean(axis)
    peer = stats.bootstrap(samples, ratio, rng=0)
    assert ours.standard_error == pytest.approx(peer.standard_error, rel=0.04)
    peer.bootstrap_distribution = ours.replicates
    same = {"n_resamples": 0, "bootstrap_result": peer, "confidence_level": 0.9}
    ends = stats.bootstrap(samples, ratio, **same).confidence_interval
    assert ours._ends(0.9, "bca").ravel() == pytest.approx(tuple(ends), rel=1e-3)


@pytest.mark.parametrize("count", [3, 12])
def test_few_groups_widen_the_interval_to_students(count):
    groups = np.arange(60) % count
    found = lk.bootstrap(x, np.mean, groups=groups, rng=0).interval(method="normal")
    t = stats.ttest_1samp(np.bincount(groups, x) * count / 60, 0).confidence_interval()
    assert found == pytest.approx(tuple(t), abs=0.02 * (t.high - t.low))


def test_blocks_give_the_exact_variance_of_a_circular_block_mean():
    walk = x.cumsum()
    block_means = [np.roll(walk, -start)[:6].mean() for start in range(60)]
    result = lk.bootstrap(walk, np.mean, block=6, rng=0)
    assert result.standard_error == pytest.approx(np.std(block_means) / np.sqrt(10), rel=0.03)
    assert abs(result.bias) < 0.04 * result.standard_error
    by_block = lk.bootstrap(walk.reshape(10, 6).mean(axis=1), np.mean, B=2)
    assert result._acceleration == pytest.approx(by_block._acceleration)


def test_a_large_stratified_sample_gets_its_acceleration_from_lots(monkeypatch):
    rare = np.arange(3000) < 30
    data = np.random.default_rng(0).lognormal(size=3000)

    def gap(values, is_rare):
        return values[is_rare].mean() - values[~is_rare].mean()

    def acceleration():
        return lk.bootstrap((data, rare), gap, kind="pairs", strata=rare, B=50)._acceleration

    lots = acceleration()
    monkeypatch.setattr("lecturekit.resampling.jackknife.LOTS", 3000)
    rows = acceleration()
    assert lots == pytest.approx(rows, rel=0.02)


def test_labels_are_matched_by_index_and_workers_change_nothing():
    data, groups = (pd.Series(v, range(100, 160)) for v in (x, IDS))
    one = lk.bootstrap(data, np.mean, groups=groups, B=120, rng=0)
    two = lk.bootstrap(data, np.mean, groups=groups[::-1], B=120, rng=0, n_jobs=2)
    assert one.interval() == two.interval()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"groups": IDS[1:]}, "groups has 59 rows"),
        ({"groups": np.zeros(60)}, "only one group"),
        ({"groups": np.where(IDS == 4, np.nan, IDS)}, "groups has a missing value at row 4"),
        ({"groups": np.column_stack([IDS, IDS])}, "one column"),
        ({"strata": np.arange(60) == 0}, "strata has only one row"),
        ({"groups": np.arange(60) // 2, "strata": ARMS}, "within one of the strata"),
        ({"block": 31}, "block must be a whole number from 1 to 30"),
        ({"block": 5, "groups": IDS}, "cannot be combined"),
        ({"block": 5, "kind": "smooth"}, "apply only to"),
    ],
)
def test_an_impossible_design_is_explained(options, words):
    with pytest.raises(ValueError, match=words):
        lk.bootstrap(x, np.mean, **options)
