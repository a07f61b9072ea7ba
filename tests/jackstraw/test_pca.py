import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lecturekit as lk
from lecturekit.jackstraw import pca
from lecturekit.jackstraw.engine import empirical_pvalues

J = np.random.default_rng(0).normal(size=(200, 20))
J[:20] += np.repeat([1.5, -1.5], 10)
J.flags.writeable = False


def run(Y=J, r=1, **options):
    return lk.jackstraw_pca(Y, r, **{"B": 30, "rng": 0} | options)


@pytest.mark.case_data("yeast")
@pytest.mark.parametrize("seed", range(5))
def test_the_lectures_yeast_result(seed):
    result = lk.jackstraw_pca(lk.datasets.yeast().Y, 2, shuffle="permute", rng=seed)
    assert 2850 <= (result.qvalues <= 0.01).sum() <= 3100
    # R's jackstraw 1.3.21.
    assert_allclose(result.statistic[:3], [0.1537175776, 4.0939188963, 8.9652710836], rtol=1e-9)


def test_one_component_with_a_covariate_agrees_with_r():
    # R finds the components before it adjusts, as a subspace of one's own does.
    i, j = np.ogrid[1:31, 1:11]
    result = lk.jackstraw_subspace(
        np.sin(i * j + i**2 / 7),
        lambda Y: np.linalg.svd(Y).Vh[:3],
        components=[2],
        covariates=np.arange(1, 11) ** 2,
        B=1,
    )
    # R's jackstraw 1.3.21.
    assert_allclose(
        result.statistic[:4], [17.91523698, 10.14734145, 0.02529547924, 0.0006724920171], rtol=1e-8
    )


def test_the_lectures_simulation_is_calibrated_and_the_naive_test_is_not():
    rng, jackstraw, naive = np.random.default_rng(0), [], []
    for _ in range(200):
        study = lk.simulate.latent_study(rng=rng)
        result = lk.jackstraw_pca(study.Y, 1, rng=rng)
        jackstraw.append(result.pvalues[study.is_null])
        naive.append(lk.linear_test(study.Y, result.latent.T).pvalues[study.is_null])
    assert 0.044 <= lk.calibration(jackstraw).rejected <= 0.053
    assert lk.calibration(naive).rejected > 0.053
    assert lk.calibration(naive).pvalue < 1e-6 < 0.001 < lk.calibration(jackstraw).pvalue


@pytest.mark.parametrize("column_sd", [np.linspace(2, 1, 20), np.r_[3, np.ones(19)]])
def test_unequal_columns_break_permuting_but_not_the_default(column_sd):
    studies = [lk.simulate.latent_study(column_sd=column_sd, rng=seed) for seed in range(15)]

    def level(**options):
        return np.mean([run(s.Y, B=100, **options).pvalues[s.is_null] <= 0.05 for s in studies])

    assert level() <= 0.07 < level(shuffle="permute")


def textbook_f(y, full, reduced):
    rss0, rss1 = (np.sum((y - X @ np.linalg.lstsq(X, y)[0]) ** 2) for X in (reduced, full))
    return (rss0 - rss1) / (full.shape[1] - reduced.shape[1]) / (rss1 / (len(y) - full.shape[1]))


@pytest.mark.parametrize("shape", [(60, 12), (15, 40), (330, 310), (40, 320), (310, 330)])
@pytest.mark.parametrize(
    ("shuffle", "c", "loudest"), [("permute", 0, 1), ("signs", 1, 1), ("permute", 0, 1e4)]
)
def test_the_fast_path_equals_a_plain_loop_on_the_same_shuffles(
    shape, shuffle, c, loudest, record_rounds
):
    Y = lk.simulate.latent_study(*shape, r=2, null_share=0.5, rng=0).Y
    Y[0] *= loudest
    known = np.column_stack([np.ones(shape[1]), np.arange(shape[1]) % 3])[:, : 1 + c]
    calls, expected = record_rounds(pca), []
    with pytest.warns(UserWarning) if shape == (40, 320) else np.errstate():
        result = run(
            Y, 2, components=2, covariates=known[:, 1:] if c else None, shuffle=shuffle, s=4, B=3
        )
    for changed, rows in calls[0]:
        assert_allclose(changed @ known, 0, atol=1e-9)
        full = np.column_stack([known, np.linalg.svd(changed).Vh[:2].T])
        expected.extend(textbook_f(y, full, full[:, :-1]) for y in changed[rows])
    # The loudest row leaves a residual 10⁸ times smaller than itself, which costs eight digits.
    assert_allclose(result.null, expected, rtol=1e-6 if loudest == 1 else 1e-4, atol=1e-9)


def test_pvalues_count_ties_and_are_never_zero():
    p = empirical_pvalues(np.array([0, 0.1 + 0.2, 9]), np.array([0, 0.3, 0.3, 2]))
    assert_array_equal(p, [1, 4 / 5, 1 / 5])


def test_few_rows_and_one_at_a_time():
    with pytest.warns(UserWarning, match="Did you mean"):
        assert run(J[:4]).s == 1
    result = run(s=1, B=1000)
    assert len(result.null) == 1000
    assert np.all(result.pvalues[:20] < 0.05)


@pytest.mark.parametrize(
    ("Y", "options", "words"),
    [
        (J, {"r": 19}, "from 1 to 18"),
        (J[:6], {"r": 8}, "from 1 to 5"),
        (J, {"components": [2]}, "from 1 to 1, not 2"),
        (J, {"components": [0]}, "numbered from 1"),
        (J, {"components": []}, "empty"),
        (J, {"s": 200}, "s must be .* 1 to 199"),
        (J, {"B": 0}, "B must"),
        (J, {"shuffle": "flip"}, "'permute', 'signs'"),
        (J[:, :2], {}, "degrees of freedom"),
        (np.ones((5, 5)), {}, "constant"),
        (np.outer(J[:, 0], J[0]), {"r": 2}, "span only 1"),
        (np.where(np.isin(J, J[3, 7]), np.nan, J), {}, "NaN.*row 3, column 7.*impute"),
        (pd.DataFrame(J).assign(name="x"), {}, "column 'name'"),
    ],
)
def test_bad_input_is_explained(Y, options, words):
    with pytest.raises(ValueError, match=words):
        run(Y, **options)


def test_too_many_rounds_are_refused_at_once():
    with pytest.raises(MemoryError, match="GB"):
        run(B=10**12)


def test_a_transposed_matrix_is_questioned():
    with pytest.warns(UserWarning, match=r"pass Y\.T"):
        assert "20 rows against PC1 of 200 columns" in repr(run(J.T))


def test_r_is_chosen_by_parallel_analysis():
    assert run(J, None).r == 1
    results = [run(np.random.default_rng(seed).normal(size=(200, 20)), None) for seed in range(10)]
    empty = [result for result in results if result.r == 0]
    assert len(empty) >= 8
    assert "r = 0" in repr(empty[0])
    assert np.all(empty[0].qvalues == 1)
    assert empty[0].plot().png()


CHANGES = {
    "r": 3,
    "components": [1],
    "covariates": np.arange(20) % 2,
    "scale": True,
    "shuffle": "signs",
    "s": 5,
    "B": 31,
    "rng": 1,
}


@pytest.mark.parametrize("name", CHANGES)
def test_every_argument_matters(name):
    assert not np.array_equal(run(r=2).pvalues, run(**{"r": 2, name: CHANGES[name]}).pvalues)


def test_a_constant_row_changes_nothing():
    result = run(np.vstack([J, np.full((50, 20), 0.1)]))
    assert np.all(result.pvalues[200:] == 1)
    assert_allclose(result.statistic[:200], run().statistic)
    assert_allclose(result.pvalues[:200], run().pvalues)


def test_any_units_and_types():
    whole = np.round(100 * J)
    offsets = np.arange(200)[:, None] * 1e6
    forms = [whole * 1e200, whole * 1e-200, whole + offsets, whole.astype(int), whole.tolist()]
    forms += [
        whole.astype("float32"),
        sparse.csr_matrix(whole),
        pd.DataFrame(whole).astype("Int64"),
    ]
    for form in forms:
        assert_allclose(run(form).pvalues, run(whole).pvalues)


def test_labels_stay_text():
    names = ["<b>x</b>", "$a$", "=1+1", *map(str, range(197))]
    result = run(pd.DataFrame(J, index=names))
    assert list(result.to_frame().index) == list(result.pip.index) == names
    assert lk.plots.bars(result.statistic[:3].rename({"$a$": r"$\nonsense$"}), xlabel="F").png()


@pytest.mark.parametrize(
    ("Y", "options", "words"),
    [
        (J + np.linspace(-3, 3, 20), {}, "column means"),
        (J + np.random.default_rng(1).normal(0, 0.5, 20), {"r": 2}, "column means"),
        (J, {"r": 3, "components": [1, 2]}, "PC2 and PC3 have similar variance"),
    ],
)
def test_limits_are_noted_where_they_apply(Y, options, words):
    assert words in repr(run(Y, **options))
    assert run().notes == ()


def test_memory_grows_with_rounds_only_by_the_null_statistics():
    def peak(B):
        tracemalloc.start()
        run(B=B)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    # Ten numbers for each null statistic are what the refusal of too many rounds allows for.
    assert peak(5000) - peak(1000) < 10 * 8 * 20 * 4000


def test_covariates_are_removed_before_r_is_chosen_and_the_components_are_found():
    rng, donor, treated = np.random.default_rng(0), np.repeat(list("abcd"), 2), np.tile([1, -1], 4)
    Y = rng.normal(size=(3000, 8)) + np.repeat(5 * rng.normal(size=(3000, 4)), 2, axis=1)
    Y[:1000] += 2.5 * np.outer(rng.choice([-1, 1], 1000), treated)
    result = lk.jackstraw_pca(Y, covariates=donor, rng=0)
    assert result.r == 1
    assert abs(np.corrcoef(result.latent[0], treated)[0, 1]) > 0.99
    assert np.mean(result.pvalues[:1000] <= 0.05) > 0.8
    assert_allclose(result.statistic, run(Y, 1, covariates=donor).statistic)


def test_a_row_that_the_covariates_explain_wholly_is_no_test():
    batch = np.arange(20) % 3
    assert run(np.vstack([J, 0.1 * batch + 7]), covariates=batch, scale=True).pvalues[-1] == 1


def test_loud_rows_do_not_hide_quiet_ones():
    rng = np.random.default_rng(0)
    Y = rng.normal(size=(1000, 20))
    Y[:300] += np.outer(rng.choice([-1.2, 1.2], 300), np.repeat([1, -1], 10))
    Y[-10:] *= 15
    result = lk.jackstraw_pca(Y, 8, rng=0)
    pooled = empirical_pvalues(result.statistic, result.null)
    assert np.sum(lk.qvalues(pooled)[:300] <= 0.02) < 30 < np.sum(result.qvalues[:300] <= 0.02)


@pytest.mark.parametrize("count", [5, 20])
def test_a_few_strong_rows_are_found_although_they_are_the_loudest(count):
    Y = np.random.default_rng(0).normal(size=(1000, 20))
    Y[:count] += np.repeat([4, -4], 10)
    assert np.all(lk.jackstraw_pca(Y, 1, rng=0).qvalues[:count] <= 0.05)


def test_rows_of_equal_variance_get_the_lectures_formula():
    result = run(scale=True)
    counts = np.sum(result.null >= result.statistic[:, None], axis=1)
    assert_allclose(result.pvalues, (1 + counts) / (1 + result.s * result.B))


def test_sign_flips_hold_their_level_beside_a_very_noisy_column():
    # Flips about the plain row mean, with equal weights, give 18%.
    noise = np.random.default_rng(0).normal(size=(10, 1000, 20)) * np.r_[10, np.ones(19)]
    assert np.mean([run(Y).pvalues <= 0.05 for Y in noise]) < 0.07


@pytest.mark.parametrize("scale", [False, True])
def test_the_effect_is_the_loading(scale):
    frame = pd.DataFrame(100 * J)
    loadings = lk.pca(frame, 2, scale=scale).loadings
    assert_allclose(run(frame, 2, components=2, scale=scale).to_frame()["effect"], loadings["PC2"])
    table = run(frame, 2, scale=scale).to_frame()
    assert_allclose(table[["loading on PC1", "loading on PC2"]], loadings)
