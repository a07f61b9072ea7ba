"""Awkward input gets the same treatment from every function that takes a matrix."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LinearRegression

import lecturekit as lk

rng = np.random.default_rng(0)
HALVES = np.repeat([1, -1], 6)
Y = np.round(20 * (rng.normal(size=(60, 12)) + np.outer(np.repeat([2, -2, 0], 20), HALVES)))
OTHER = rng.normal(size=(30, 12)) + np.outer(rng.normal(size=30), 2 * HALVES)
Y.flags.writeable = False
QUICK = {"B": 4, "rng": 0}

# Each call, and numbers in its result that do not depend on the units.
CALLS = {
    "linear_test": (lambda Y: lk.linear_test(Y, HALVES), "pvalues"),
    "pca": (lambda Y: lk.pca(Y, 2), "components"),
    "pca_variability": (lambda Y: lk.pca_variability(Y, 1, B=20, rng=0), "standard_error"),
    "parallel_analysis": (lambda Y: lk.parallel_analysis(Y, B=19, rng=0), "variance_share"),
    "tracy_widom": (lk.tracy_widom, "variance_share"),
    "pmd": (lambda Y: lk.pmd(Y, c1=3, c2=2), "components"),
    "sparse_pca": (lambda Y: lk.sparse_pca(Y, c=3), "components"),
    "ica": (lambda Y: lk.ica(Y, 2), "components"),
    "silhouette": (lambda Y: lk.silhouette(Y, max_clusters=3, rng=0), "scores"),
    "gap_statistic": (lambda Y: lk.gap_statistic(Y, max_clusters=3, **QUICK), "scores"),
    "shrunken_loadings": (lambda Y: lk.shrunken_loadings(Y, 1, **QUICK).tests[0], "pvalues"),
    "jackstraw_pca": (lambda Y: lk.jackstraw_pca(Y, 1, **QUICK), "pvalues"),
    "jackstraw_ica": (lambda Y: lk.jackstraw_ica(Y, 2, **QUICK), "pvalues"),
    "jackstraw_cluster": (lambda Y: lk.jackstraw_cluster(Y, 2, **QUICK), "pvalues"),
    "jackstraw_pam": (lambda Y: lk.jackstraw_cluster(Y, 2, method="pam", **QUICK), "pvalues"),
    "jackstraw_subspace": (lambda Y: lk.jackstraw_subspace(Y, lambda Y: Y[0], **QUICK), "pvalues"),
    "jackstraw_ajive": (
        lambda Y: lk.jackstraw_ajive([Y, OTHER], [1, 1], joint_rank=1, **QUICK)[0],
        "pvalues",
    ),
}
every_call = pytest.mark.parametrize("name", CALLS)


def numbers(name, data):
    call, attribute = CALLS[name]
    return np.asarray(getattr(call(data), attribute))


@every_call
def test_any_container_gives_the_same_result(name):
    forms = [Y.tolist(), Y.astype(int), Y.astype("float32"), sparse.csr_array(Y)]
    for form in [*forms, pd.DataFrame(Y).astype("Int64"), np.asfortranarray(Y)]:
        assert_allclose(numbers(name, form), numbers(name, Y), atol=1e-9)


@every_call
@pytest.mark.parametrize("unit", [2.0**-700, 2.0**700])
def test_units_do_not_matter(name, unit):
    assert_allclose(numbers(name, Y * unit), numbers(name, Y), atol=1e-9)


@every_call
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_value_that_is_not_finite_is_located(name, bad):
    frame = pd.DataFrame(Y.copy()).rename(index={3: "third"})
    frame.iloc[3, 7] = bad
    with pytest.raises(ValueError, match="row 'third', column 7.*impute"):
        numbers(name, frame)


@every_call
def test_a_constant_row_is_harmless(name):
    found = numbers(name, np.vstack([Y, np.full(12, 0.1)]))
    assert np.isfinite(found).all()
    assert CALLS[name][1] != "pvalues" or found[-1] == 1


@every_call
def test_names_stay_text(name):
    names = ["<b>x</b>", r"$\nonsense$", "=1+1"]
    frame = pd.DataFrame(Y).rename(index=dict(enumerate(names)))
    if name != "jackstraw_ajive":
        frame = frame.rename(columns=dict(enumerate(names)))
    result = CALLS[name][0](frame)
    assert "<b>x" not in result._repr_html_()
    assert result.plot().png(quick=True)


@pytest.mark.parametrize(
    "call",
    [
        lambda: lk.pca(sparse.csr_array((10**6, 10**6)), 1),
        lambda: lk.anova(sparse.csr_array((10**6, 10**6)), np.arange(10**6) % 2),
        lambda: lk.jackstraw_pca(np.broadcast_to(np.int8(1), (10**6, 10**6)), 1),
        lambda: lk.parallel_analysis(Y, B=10**12),
        lambda: lk.bootstrap(Y[0], np.mean, B=10**12),
        lambda: lk.residual_bootstrap(LinearRegression(), Y[:, :2], Y[:, 2], B=10**12),
        lambda: lk.pca_variability(Y, 1, B=10**12),
        lambda: lk.gap_statistic(Y, B=10**12),
        lambda: lk.jackstraw_ica(Y, 1, B=10**12),
        lambda: lk.jackstraw_cluster(Y, 2, B=10**12),
        lambda: lk.jackstraw_lfa(Y % 3, 1, B=10**12),
        lambda: lk.jackstraw_ajive([Y, OTHER], [1, 1], joint_rank=1, B=10**12),
        lambda: lk.simulate.admixed(10**7, 10**6),
    ],
)
def test_work_that_cannot_fit_is_refused_with_its_size(call):
    with pytest.raises(MemoryError, match=r"needs about [\d,.]+ GB"):
        call()
