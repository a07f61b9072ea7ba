"""The jackstraw for AJIVE's joint and individual components."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import check_choice
from lecturekit.jackstraw.association import Association
from lecturekit.jackstraw.cautions import pca_cautions
from lecturekit.jackstraw.engine import Plan, Score, null_statistics, plan_rounds
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.ajive import beyond_joint, decompose, shared_directions
from lecturekit.latent.blocks import Block, read_blocks
from lecturekit.latent.decomposition import changed_components, changed_variances
from lecturekit.latent.ica import by_variance
from lecturekit.latent.pca import component_names
from lecturekit.resampling.rounds import batch_size
from lecturekit.threads import one_thread

__all__ = ["jackstraw_ajive"]

PREFIXES = {"joint": "JC", "individual": "IndC"}


@one_thread()
def jackstraw_ajive(
    blocks: Sequence[Data],
    ranks: Sequence[int],
    *,
    joint_rank: int | None = None,
    part: str = "joint",
    components: int | Sequence[int] | None = None,
    scale: bool = False,
    shuffle: str = "auto",
    s: int | None = None,
    B: int | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> list[Jackstraw]:
    """Test each row of each block against the joint components, or its block's individual ones.

    A round shuffles rows of one block and decomposes all blocks again, with every rank held
    fixed. There is one result for each block; if it has no such component, every p-value is 1.

    Parameters
    ----------
    blocks, ranks, joint_rank, scale
        As for :func:`ajive`.
    part : {"joint", "individual"}
        The kind of component to test. Neither test is adjusted for the other kind.
    components
        Those of that kind to test, numbered from 1, adjusting for the rest. All by default.

    The other arguments are those of :func:`jackstraw_pca`, and apply to each block in turn.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.joint_blocks(rng=0)
    >>> first, second = lk.jackstraw_ajive(study.blocks, [2, 2], B=20, rng=0)
    >>> second.tested
    'Jackstraw of 100 rows against JC1 of 40 columns (block 2, joint part)'
    """
    check_choice(part, "part", PREFIXES)
    rng = np.random.default_rng(rng)
    reduced = read_blocks(blocks, ranks, scale)
    fit = decompose(reduced, joint_rank, rng)

    results = []
    for k, block in enumerate(reduced):
        Y, (m, n) = block.Y, block.Y.shape
        plan, where = plan_rounds(Y, s=s, B=B, shuffle=shuffle), f" (block {k + 1}, {part} part)"
        estimate = fit.joint if part == "joint" else fit.individual[k]
        latent, r = np.asarray(estimate), len(estimate)
        if r == 0:
            results.append(_nothing_to_test(block, plan, part, where, fit.notes))
            continue
        association = Association.read(block.data, r, components, None)
        observed = association.f(Y, latent, orthonormal=True)
        score = _scoring(reduced, k, fit.kept, part, association)
        batch = batch_size(n * (plan.s + n))
        null = null_statistics(Y, score, plan, rng=rng, n_jobs=n_jobs, batch=batch)
        cautions = pca_cautions(Y, np.sqrt(block.squares_along(latent)), latent, list(range(r)))
        result = Jackstraw.from_null(
            *(observed, null, plan, block.data.rows),
            latent=estimate,
            tested=association.describe(m, n, component_names(r, PREFIXES[part])) + where,
            notes=(*fit.notes, *cautions),
        )
        results.append(result)
    return results


def _scoring(
    blocks: list[Block], k: int, kept: Array, part: str, association: Association
) -> Score:
    """Score shuffled rows of block ``k`` against the components that they help to build."""
    block, others = blocks[k], blocks[:k] + blocks[k + 1 :]
    scores_after = changed_components(block.Y, block.singular_values[: block.rank])

    def individual(rows: Array, shuffled: Array, joint: Array) -> Array:
        changed = block.Y.copy()
        changed[rows] = shuffled
        return beyond_joint(changed, joint, association.r)[1]

    def score(rows: Array, shuffled: Array, _: np.random.Generator) -> Array:
        scores = [scores_after(rows, shuffled), *(other.scores for other in others)]
        found = shared_directions(scores)[1][:, kept]
        if part == "individual":
            found = np.stack([*map(individual, rows, shuffled, found)])
        elif len(association.tested) < association.r:
            # A shuffle keeps each row's sum of squares, and so the block's total.
            shares = changed_variances(block.Y, rows, shuffled, found) / block.total
            shares += sum(other.squares_along(found) / other.total for other in others)
            found = by_variance(found, shares)
        return association.f(shuffled, found, orthonormal=True)

    return score


def _nothing_to_test(
    block: Block, plan: Plan, part: str, where: str, notes: tuple[str, ...]
) -> Jackstraw:
    empty = Jackstraw.without_structure(block.data, plan)
    remedy = "Give joint_rank" if part == "joint" else "Raise this block's rank"
    reason = f"There is no {part} component, so every p-value is 1. {remedy} to test anyway."
    return replace(empty, tested=empty.tested + where, notes=(reason, *notes))
