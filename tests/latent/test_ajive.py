import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse

import lecturekit as lk


@pytest.fixture(scope="module")
def study():
    return lk.simulate.joint_blocks((40, 30), 25, rng=0)


def test_nutrimouse_agrees_with_mvlearn():
    # Recorded from mvlearn 0.5.0: AJIVE(init_signal_ranks=[3, 3]) on standardised variables.
    fit = lk.ajive(lk.datasets.nutrimouse().blocks, [3, 3], scale=True, rng=0)
    assert (fit.joint_rank, fit.individual_ranks) == (2, [1, 1])
    assert np.allclose(fit.overlaps[:4], [1.90877417, 1.61990282, 1.27811142, 0.72188858])
    joint = [[0.25656151, 0.00793522, 0.00960995], [0.17097894, 0.13220682, 0.12201935]]
    assert np.allclose(fit.joint.iloc[:, :3].abs(), joint)
    first_mouse = [[0.19863195, 0.22068994, -0.04559451], [0.35011092, 0.12951808, -0.29324814]]
    for k, expected in enumerate(first_mouse):
        assert np.allclose((fit.individual_loadings[k] @ fit.individual[k]).iloc[:3, 0], expected)
    assert (fit.random_bound, fit.wedin_bound) == pytest.approx((1.550, 1.513), abs=0.03)


@pytest.mark.parametrize("sizes", [(30, 8), (6, 40, 12)])
def test_bounds_equal_a_plain_simulation_with_full_frames(sizes):
    rng, n, r = np.random.default_rng(0), 14, 2
    blocks = lk.simulate.joint_blocks(sizes, n, effect=3, null_share=0, rng=rng).blocks
    centring = linalg.null_space(np.ones((1, n)))

    def frames(space):
        return space @ np.linalg.qr(rng.normal(size=(3000, space.shape[1], r)))[0]

    def norms(matrices):
        return np.linalg.norm(matrices, 2, axis=(1, 2))

    wedin = len(blocks)
    for Y in (block @ centring for block in blocks):
        U, d, Vt = np.linalg.svd(Y)
        tilt = np.maximum(norms(Y @ frames(Vt[r:].T)), norms(Y.T @ frames(U[:, r:])))
        wedin = wedin - (tilt / d[r - 1]) ** 2
    chance = norms(np.concatenate([frames(centring) for _ in blocks], axis=2)) ** 2
    fit = lk.ajive(blocks, [r] * len(blocks), rng=rng)
    assert fit.random_bound == pytest.approx(np.quantile(chance, 0.95), rel=0.02)
    assert len(blocks) - fit.wedin_bound == pytest.approx(
        len(blocks) - np.quantile(wedin, 0.05), rel=0.04
    )


@pytest.mark.parametrize("joint_rank", [0, 1, 2])
@pytest.mark.parametrize("sizes", [(150, 100), (80, 60, 40)])
def test_recovers_planted_ranks(joint_rank, sizes):
    for rng in np.random.default_rng(joint_rank).spawn(4):
        study = lk.simulate.joint_blocks(sizes, joint_rank=joint_rank, rng=rng)
        fit = lk.ajive(study.blocks, study.ranks, rng=rng)
        assert (fit.joint_rank, fit.individual_ranks) == (joint_rank, [1] * len(sizes))
        assert np.all(np.linalg.norm(study.joint @ fit.joint.T, axis=1) > 0.9 * np.sqrt(40))


def test_blocks_without_noise_are_rebuilt_exactly():
    rng = np.random.default_rng(0)
    joint, *own = rng.normal(size=(3, 1, 30))
    blocks = [rng.normal(size=(12, 2)) @ np.vstack([joint, L]) for L in own]
    fit = lk.ajive(blocks, [2, 2], rng=0)
    assert (fit.joint_rank, fit.individual_ranks) == (1, [1, 1])
    for k, Y in enumerate(blocks):
        parts = fit.joint_loadings[k] @ fit.joint + fit.individual_loadings[k] @ fit.individual[k]
        assert np.allclose(parts, Y - Y.mean(axis=1, keepdims=True))
        assert np.allclose(fit.joint @ fit.individual[k].T, 0)
    assert np.allclose(fit.variance_share[:, :2].sum(axis=1), 1)


def test_a_direction_that_is_weak_in_one_block_is_dropped():
    rng = np.random.default_rng(0)
    a, b, c = np.linalg.qr(np.c_[np.ones(60), rng.normal(size=(60, 3))])[0].T[1:]
    # The second block holds a tilted copy of a, hardly above a direction of its own.
    blocks = [[a, 0.1 * c], [np.cos(0.8) * a + np.sin(0.8) * b, 0.99 * c]]
    fit = lk.ajive(blocks, [1, 1], rng=0)
    assert fit.overlaps[0] > max(fit.random_bound, fit.wedin_bound)
    assert fit.joint_rank == 0
    assert "too weak" in repr(fit)


def test_ranks_that_fill_the_space_find_nothing_and_say_why():
    fit = lk.ajive(list(np.random.default_rng(0).normal(size=(2, 30, 8))), [4, 4], rng=0)
    assert fit.joint_rank == 0
    assert "Lower them" in repr(fit)
    assert fit.plot().png()


@pytest.mark.parametrize("given", [0, 2])
def test_a_given_joint_rank_is_obeyed_and_compared(study, given):
    fit = lk.ajive(study.blocks, [2, 2], joint_rank=given, rng=0)
    assert fit.joint_rank == given
    assert "would choose 1" in repr(fit)


@pytest.mark.parametrize(
    "change",
    [
        lambda Y: Y * 1e200,
        lambda Y: Y * -1e-200,
        lambda Y: Y.tolist(),
        lambda Y: np.vstack([Y, np.ones(25)]),
        lambda Y: pd.DataFrame(Y, dtype="Float64"),
        sparse.csr_array,
    ],
)
def test_units_types_and_constant_rows_do_not_matter(study, change):
    clean = lk.ajive(study.blocks, [2, 2], rng=0)
    fit = lk.ajive([study.blocks[0], change(study.blocks[1])], [2, 2], rng=0)
    assert np.allclose(fit.joint, clean.joint)
    assert np.allclose(fit.variance_share, clean.variance_share)
    assert np.isclose(fit.wedin_bound, clean.wedin_bound)


def test_columns_are_matched_by_label(study):
    first, second = (pd.DataFrame(Y).add_prefix("mouse ") for Y in study.blocks)
    fit = lk.ajive([first, second.iloc[:, ::-1]], [2, 2], rng=0)
    assert fit.joint.columns.equals(first.columns)
    assert np.allclose(fit.joint, lk.ajive(study.blocks, [2, 2], rng=0).joint)
    with pytest.raises(ValueError, match=r"blocks\[1\].*no label 'mouse 0'"):
        lk.ajive([first, second.add_suffix("b")], [2, 2])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (lambda A, B: (A, [2, 2]), "list of at least two"),
        (lambda A, B: ([A], [2]), "list of at least two"),
        (lambda A, B: ([A, B], 2), "one number for each of the 2"),
        (lambda A, B: ([A.T, B.T], [2, 2]), "transpose each block"),
        (lambda A, B: ([A, B], [2, 24]), r"ranks\[1\].*from 1 to 23"),
        (lambda A, B: ([A, B], [0, 2]), r"ranks\[0\]"),
        (lambda A, B: ([A, B * 0], [2, 2]), r"blocks\[1\] needs at least 2 rows"),
        (lambda A, B: ([A, B[[0] * 9]], [2, 2]), "span only 1"),
        (lambda A, B: ([A, B * np.nan], [2, 2]), r"blocks\[1\] has a missing value"),
    ],
)
def test_errors_name_the_argument(study, arguments, words):
    with pytest.raises(ValueError, match=words):
        lk.ajive(*arguments(*study.blocks))


def test_the_joint_rank_cannot_exceed_a_blocks_rank(study):
    with pytest.raises(ValueError, match="joint_rank must be a whole number from 0 to 2"):
        lk.ajive(study.blocks, [2, 3], joint_rank=3)


def test_simulated_blocks_carry_their_truth():
    study = lk.simulate.joint_blocks((90, 60), 200, joint_rank=2, null_share=0.2, rng=0)
    assert study.ranks == [3, 3]
    for k, Y in enumerate(study.blocks):
        p = lk.linear_test(Y, study.joint.T, covariates=study.individual[k].T).pvalues
        assert np.array_equal(p < 1e-6, study.follows_joint[k])
        assert np.array_equal(
            study.is_null[k], ~study.follows_joint[k] & ~study.follows_individual[k]
        )
        assert study.is_null[k].mean() == 0.2
    assert lk.simulate.joint_blocks(joint_rank=0, individual_rank=0).is_null[0].all()
    with pytest.raises(MemoryError, match="GB"):
        lk.simulate.joint_blocks((10**9, 10**9), 10**4)


def test_what_two_of_three_blocks_share_is_not_joint():
    two = lk.simulate.joint_blocks(individual_rank=0, effect=0.7, rng=0).blocks
    third = lk.simulate.joint_blocks(joint_rank=0, effect=0.7, rng=1).blocks[0]
    fit = lk.ajive([*two, third], [1, 1, 1], rng=0)
    assert (fit.joint_rank, fit.individual_ranks) == (0, [1, 1, 1])
