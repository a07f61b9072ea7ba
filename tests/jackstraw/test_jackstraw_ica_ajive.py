import warnings

import joblib
import numpy as np
import pandas as pd
import pytest

import lecturekit as lk
from lecturekit.jackstraw import ajive, ica

SIGNALS = lk.simulate.mixed_signals(60, 50, effect=2, rng=0).Y
BLOCKS = lk.simulate.joint_blocks((40, 30), 25, joint_rank=2, individual_rank=2, rng=0).blocks


def run_ica(Y=SIGNALS, r=3, **options):
    return lk.jackstraw_ica(Y, r, **{"components": 1, "B": 6, "rng": 0} | options)


def run_ajive(Y=BLOCKS[0], r=4, **options):
    return lk.jackstraw_ajive([Y, BLOCKS[1]], [r, 4], **{"B": 6, "rng": 0} | options)[0]


both = pytest.mark.parametrize(("run", "Y"), [(run_ica, SIGNALS), (run_ajive, BLOCKS[0])])


def plain_f(rows, latent, component):
    if component is None:
        return lk.linear_test(rows, latent.T).statistic
    others = np.delete(latent, component - 1, axis=0)
    return lk.linear_test(rows, latent[component - 1], covariates=others.T).statistic


@pytest.mark.parametrize("component", [None, 1, 3])
def test_ica_rounds_equal_running_ica_again(record_rounds, component):
    calls = record_rounds(ica)
    result = run_ica(components=component, s=20)
    fits = [(Y[rows], lk.ica(Y, 3)) for Y, rows in calls[0]]
    null = np.array([plain_f(rows, fit.components, component) for rows, fit in fits])
    # Where FastICA does not settle, rounding errors decide where it stops.
    settled = [fit.converged for _, fit in fits]
    assert sum(settled) >= 4
    assert np.allclose(result.null.reshape(6, 20)[settled], null[settled], rtol=1e-6)
    assert np.allclose(result.latent, lk.ica(SIGNALS, 3).components)
    assert np.allclose(result.statistic, plain_f(SIGNALS, result.latent, component))


@pytest.mark.parametrize("part", ["joint", "individual"])
@pytest.mark.parametrize("component", [None, 2])
def test_ajive_rounds_equal_a_plain_decomposition(record_rounds, part, component):
    calls = record_rounds(ajive)
    options = {"joint_rank": 2, "part": part, "components": component, "s": 8, "B": 10, "rng": 0}
    results = lk.jackstraw_ajive(BLOCKS, [4, 4], **options)

    def latent(blocks, k, r):
        blocks = [Y - Y.mean(axis=1, keepdims=True) for Y in blocks]
        joint = np.linalg.svd(np.vstack([np.linalg.svd(Y).Vh[:4] for Y in blocks])).Vh[:2]
        if part == "individual":
            return np.linalg.svd(blocks[k] - blocks[k] @ joint.T @ joint).Vh[:r]
        shares = sum(np.sum((Y @ joint.T) ** 2, axis=0) / np.sum(Y**2) for Y in blocks)
        return joint[np.argsort(-shares)]

    for k, result in enumerate(results):
        null = [
            plain_f(Y[rows], latent([*BLOCKS[:k], Y, *BLOCKS[k + 1 :]], k, result.r), component)
            for Y, rows in calls[k]
        ]
        assert np.allclose(result.null, np.concatenate(null))
        observed = plain_f(BLOCKS[k], latent(BLOCKS, k, result.r), component)
        assert np.allclose(result.statistic, observed)


def test_all_independent_components_are_the_test_of_pca():
    ours, pca = run_ica(components=None), lk.jackstraw_pca(SIGNALS, 3, B=6, rng=0)
    assert np.allclose(ours.statistic, pca.statistic)
    assert np.array_equal(ours.pvalues, pca.pvalues)


def test_one_independent_component_tells_the_signals_apart():
    study = lk.simulate.mixed_signals(300, 100, rng=1)
    found = run_ica(study.Y, B=30).pvalues <= 0.01
    assert found[study.B[:, 0] != 0].mean() > 0.9
    assert found[(study.B[:, 0] == 0) & ~study.is_null].mean() < 0.15


def test_ajive_tells_joint_rows_from_individual_ones():
    study = lk.simulate.joint_blocks(rng=0)
    kinds = {"joint": study.follows_joint, "individual": study.follows_individual}
    for part, follows in kinds.items():
        for k, result in enumerate(lk.jackstraw_ajive(study.blocks, [2, 2], part=part, rng=0)):
            assert np.mean(result.pvalues[follows[k]] <= 0.01) > 0.9
            assert np.mean(result.pvalues[~follows[k]] <= 0.01) < 0.05


@pytest.mark.parametrize(
    ("part", "planted"), [("joint", {"joint_rank": 0}), ("individual", {"individual_rank": 0})]
)
def test_without_a_component_nothing_is_significant(part, planted):
    blocks = lk.simulate.joint_blocks(rng=0, **planted).blocks
    for result in lk.jackstraw_ajive(blocks, [1, 1], part=part, rng=0):
        assert result.r == 0
        assert np.all(result.qvalues == 1)
        assert f"no {part} component" in repr(result)
        assert result.plot().axes


@both
def test_every_argument_can_change_the_result(run, Y):
    changes = [{"r": 2}, {"components": 2}, {"scale": True}, {"shuffle": "signs"}, {"s": 1}]
    changes += [{"B": 7}, {"rng": 1}]
    if run is run_ica:
        changes += [{"covariates": np.arange(50) % 2}]
    else:
        changes += [{"joint_rank": 1}, {"part": "individual"}]
    usual = run(shuffle="permute").pvalues
    for change in changes:
        assert not np.array_equal(run(**{"shuffle": "permute"} | change).pvalues, usual), change


@both
def test_workers_change_neither_the_answer_nor_the_warning_filters(run, Y):
    B = 40 if run is run_ica else 800
    alone, filters = run(B=B), list(warnings.filters)
    assert np.array_equal(run(B=B, n_jobs=2).null, alone.null)
    assert not any("FastICA" in str(entry) for entry in set(warnings.filters) - set(filters))


@both
def test_units_labels_and_constant_rows(run, Y):
    clean, before = run(), Y.copy()
    for unit in (1e-200, 1e200):
        assert np.allclose(run(Y * unit).statistic, clean.statistic)
    frame = pd.DataFrame(Y)
    frame.loc["<b>x</b>"] = 7.0
    table = run(frame).to_frame()
    assert table.loc["<b>x</b>", ["statistic", "p"]].tolist() == [0, 1]
    assert np.allclose(table.statistic.iloc[:-1], clean.statistic)
    assert np.array_equal(Y, before)


@both
def test_four_rows_work(run, Y):
    options = {"joint_rank": 1} if run is run_ajive else {}
    assert run(Y[:4], 2, **options).null.shape == (6,)


@both
def test_unequal_columns_switch_to_sign_flips(run, Y):
    assert run(Y * np.r_[10, np.ones(Y.shape[1] - 1)]).shuffle == "signs"


@both
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"r": 49}, "from 1 to"),
        ({"components": [0]}, "numbered from 1"),
        ({"components": [5]}, "numbered from 1"),
        ({"s": 60}, "s must be"),
        ({"shuffle": "rows"}, "shuffle must be"),
    ],
)
def test_errors_name_the_limit(run, Y, options, words):
    with pytest.raises(ValueError, match=words):
        run(**options)


@both
def test_too_many_rounds_are_refused(run, Y):
    with pytest.raises(MemoryError, match="Lower s or B"):
        run(B=10**13)


def test_an_unknown_part_is_refused():
    with pytest.raises(ValueError, match="'joint', 'individual'"):
        run_ajive(part="both")


@both
def test_rounds_can_be_sent_to_other_processes(run, Y):
    with joblib.parallel_config("loky"):
        sent = run(n_jobs=2)
    assert np.allclose(sent.null, run().null)
