"""Awkward input gets the same treatment from every function that takes a matrix."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LinearRegression

import lecturekit as lk
from lecturekit import memory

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


LABELS = np.arange(12) % 2


class ForeignFrame:
    """A table of another library, such as polars: it has column names and no index."""

    def __init__(self, values, names):
        self.values, self.columns, self.shape = values, names, values.shape

    def __getitem__(self, name):
        return self.values[:, self.columns.index(name)]


def test_another_librarys_frame_keeps_its_names():
    X = ForeignFrame(Y[[45, 0, 50]].T, ["x2", "x0", "x1"])
    assert lk.anova(X, HALVES).pvalues.idxmin() == "x0"
    for selector in (lk.UnivariateFilter(n_features_to_select=1), lk.MRMR(1)):
        assert selector.fit(X, HALVES).get_feature_names_out().tolist() == ["x0"]
        assert selector.to_frame()["selected"].idxmax() == "x0"


def test_an_anndata_is_told_how_to_become_a_table():
    adata = SimpleNamespace(var_names=["a", "b"], shape=(12, 2))
    for call in (lk.pca, lambda X: lk.anova(X, LABELS), lambda X: lk.MRMR(1).fit(X, LABELS)):
        with pytest.raises(ValueError, match=r"AnnData.*to_df\(\)"):
            call(adata)


def test_a_fresh_index_is_not_matched_to_a_sorted_one():
    table = pd.DataFrame({"gene": Y[0], "y": HALVES}).sort_values("gene")
    fresh = pd.DataFrame(table[["gene"]].to_numpy())
    for call in (
        lambda: lk.anova(fresh, table["y"]),
        lambda: lk.anova(table[["gene"]], table["y"].reset_index(drop=True)),
        lambda: lk.linear_test(fresh.T, table["y"]),
    ):
        with pytest.raises(ValueError, match="index of .* counts 0, 1, 2"):
            call()
    assert lk.anova(fresh, table["y"].to_numpy()).pvalues[0] < 1e-3


def test_measurements_held_as_text_do_not_become_classes():
    ages = np.array([*range(30, 41), 40])
    with pytest.raises(ValueError, match="numbers as text.*to_numeric"):
        lk.linear_test(Y, HALVES, covariates=np.column_stack([ages, list("mf" * 6)]))
    with pytest.raises(ValueError, match="numbers as text"):
        lk.anova(Y.T, ages.astype(str))
    batches = (np.arange(12) % 3).astype(str)
    assert "adjusted for 2 more" in lk.linear_test(Y, HALVES, covariates=batches).tested


def test_missing_genotype_calls_are_never_taken_for_numbers():
    G = np.random.default_rng(0).integers(-1, 3, size=(30, 12), dtype=np.int8)
    for call in (lk.pca, lambda G: lk.anova(G.T, LABELS), lambda G: lk.MRMR(1).fit(G.T, LABELS)):
        for form in (G, pd.DataFrame(G)):
            with pytest.raises(ValueError, match="missing call"):
                call(form)
    assert lk.pca(G.astype(float), 1).components.shape == (1, 12)


@pytest.mark.parametrize(
    ("groups", "file"),
    [
        ("0::/class/student", "class/student/memory.max"),
        ("0::/class/student", "class/memory.max"),
        ("0::/", "memory.max"),
        ("4:memory:/job\n0::/", "memory/job/memory.limit_in_bytes"),
    ],
)
def test_the_memory_guard_respects_a_containers_limit(groups, file, tmp_path, monkeypatch):
    (tmp_path / "groups").write_text(groups)
    (tmp_path / "class/student").mkdir(parents=True)
    (tmp_path / "class/student/memory.max").write_text("max\n")
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("300000000\n")
    monkeypatch.setattr(memory, "OWN_GROUPS", tmp_path / "groups")
    monkeypatch.setattr(memory, "GROUP_SETTINGS", tmp_path)
    with pytest.raises(MemoryError, match="only 0.3 GB"):
        lk.pca(sparse.csr_array((10**4, 10**4)), 1)


def test_the_memory_guard_respects_the_limit_of_the_process(monkeypatch):
    monkeypatch.setattr(psutil, "RLIMIT_AS", 9, raising=False)
    monkeypatch.setattr(psutil.Process, "rlimit", lambda *_: (3 * 10**8, -1), raising=False)
    assert memory.memory_limit() == 3 * 10**8
