"""Angle-based joint and individual variation explained: Yₖ = joint + individual + noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lecturekit.arrays import Array, Data, Seed, unit_rows
from lecturekit.inputs import check_count, labelled
from lecturekit.latent.ajive_bounds import random_bound, wedin_bound
from lecturekit.latent.blocks import Block, read_blocks
from lecturekit.latent.decomposition import fix_signs, leading_svd
from lecturekit.latent.ica import by_variance
from lecturekit.latent.pca import component_names
from lecturekit.summary import Summarised, Summary, listing
from lecturekit.threads import one_thread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["AJIVE", "ajive"]

#: Overlaps this close to a bound are equal to it, as in data without noise.
ROUNDING = 1e-9


@dataclass(frozen=True, repr=False, eq=False)
class AJIVE(Summarised):
    """What blocks share and what each has alone. Lists have one entry for each block.

    Block k, once centred, is about
    ``joint_loadings[k] @ joint + individual_loadings[k] @ individual[k]``.

    Attributes
    ----------
    joint, individual
        Components × observations, by falling variance. Each has length 1 and its largest entry
        positive, and the individual ones are orthogonal to the joint ones.
    joint_loadings, individual_loadings
        Variables × components.
    variance_share
        Blocks × 3: the shares that are joint, individual and left over.
    overlaps
        The squared singular values of the stacked scores. A direction that all K blocks hold has
        K, and one that a single block holds has about 1.
    kept
        The places in ``overlaps`` of the joint directions, counted from 0.
    random_bound, wedin_bound
        The overlap that chance can reach, and the one below which noise is no explanation.
    """

    joint: Data
    individual: list[Data]
    joint_loadings: list[Data]
    individual_loadings: list[Data]
    variance_share: Array
    overlaps: Array
    kept: Array
    random_bound: float
    wedin_bound: float
    notes: tuple[str, ...]

    @property
    def joint_rank(self) -> int:
        """The number of joint components, which may be 0."""
        return len(self.joint)

    @property
    def individual_ranks(self) -> list[int]:
        """The number of individual components in each block."""
        return [len(components) for components in self.individual]

    def plot(self) -> "Figure":
        """The overlaps against both bounds, and how each block's variance divides."""
        from lecturekit import plots

        return plots.ajive(self)

    def _summary(self) -> Summary:
        facts = {"Joint rank": str(self.joint_rank)}
        for k, (joint, own, _) in enumerate(self.variance_share):
            facts[f"Block {k + 1}"] = (
                f"{len(self.joint_loadings[k])} rows; {joint:.0%} of the variance joint, "
                f"{own:.0%} individual (rank {self.individual_ranks[k]})"
            )
        title = f"AJIVE of {len(self.individual)} blocks of {self.joint.shape[1]} columns"
        return Summary(title, facts, self.notes)


@one_thread()
def ajive(
    blocks: Sequence[Data],
    ranks: Sequence[int],
    *,
    joint_rank: int | None = None,
    scale: bool = False,
    rng: Seed = None,
) -> AJIVE:
    """Split the signal of each block into a part that all blocks share and a part of its own.

    Parameters
    ----------
    blocks
        Two or more tables, each variables × the same observations. Rows are centred for you,
        and the columns of DataFrames are matched by label. The blocks' units do not matter.
    ranks
        For each block, how many principal components are signal, joint and individual together.
    joint_rank
        The number of joint components. If not given, the two bounds choose it.
    scale
        Standardise the rows first. Do so if the rows within a block are in different units.
    rng
        The seed for the 1000 random draws behind each bound.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.joint_blocks(joint_rank=2, rng=0)
    >>> fit = lk.ajive(study.blocks, [3, 3], rng=0)
    >>> fit.joint_rank, fit.individual_ranks
    (2, [1, 1])
    """
    return decompose(read_blocks(blocks, ranks, scale), joint_rank, np.random.default_rng(rng))


def decompose(blocks: list[Block], joint_rank: int | None, rng: np.random.Generator) -> AJIVE:
    """The steps of :func:`ajive`, once each block is reduced to its top scores."""
    n, ranks = blocks[0].Y.shape[1], [block.rank for block in blocks]

    # Stack the scores. A direction that every block holds has a large singular value.
    overlaps, directions = shared_directions([block.scores for block in blocks])

    # Keep the directions that pass both bounds and are signal in every block.
    chance, wedin = random_bound(n, ranks, rng), wedin_bound(blocks, rng)
    passes = ((overlaps > chance + ROUNDING) & (overlaps > wedin - ROUNDING))[: min(ranks)]
    strong = np.all([b.squares_along(directions) >= b.threshold**2 for b in blocks], axis=0)
    if joint_rank is None:
        kept = np.flatnonzero(passes & strong)
    else:
        why = "A joint component is part of every block, so the smallest of ranks is the limit."
        kept = np.arange(check_count(joint_rank, "joint_rank", 0, min(ranks), why))
    shares = sum(block.squares_along(directions[kept]) / block.total for block in blocks)
    joint = fix_signs(by_variance(directions[kept], np.asarray(shares)))

    # What stands above a block's noise once the joint part is gone is its individual part.
    individual = []
    for block in blocks:
        d, Vt = beyond_joint(block.Y, joint, block.rank)
        individual.append(Vt[d > block.threshold])

    notes = _notes(passes, strong, joint_rank, chance > len(blocks) - ROUNDING)
    columns = next((b.data.columns for b in blocks if b.data.columns is not None), None)
    pairs = list(zip(blocks, individual, strict=True))
    return AJIVE(
        joint=_named(joint, "JC", columns),
        individual=[_named(own, "IndC", columns) for own in individual],
        joint_loadings=[_loadings(block, joint, "JC") for block in blocks],
        individual_loadings=[_loadings(block, own, "IndC") for block, own in pairs],
        variance_share=np.array([_shares(block, joint, own) for block, own in pairs]),
        overlaps=overlaps,
        kept=kept,
        random_bound=chance,
        wedin_bound=wedin,
        notes=notes,
    )


def shared_directions(scores: Sequence[Array]) -> tuple[Array, Array]:
    """All overlaps of the blocks' ``scores``, and as many directions as could be joint.

    The scores of a block are rank × n, or stacks of those with one for each round.
    """
    rounds = np.broadcast_shapes(*(own.shape[:-2] for own in scores))
    stacked = np.concatenate([np.broadcast_to(V, rounds + V.shape[-2:]) for V in scores], axis=-2)
    squares, weights = np.linalg.eigh(stacked @ stacked.mT)
    leading = weights[..., ::-1][..., : min(own.shape[-2] for own in scores)]
    return np.maximum(squares[..., ::-1], 0), unit_rows(leading.mT @ stacked)


def beyond_joint(Y: Array, joint: Array, r: int) -> tuple[Array, Array]:
    """The top ``r`` singular values and components of ``Y`` without its joint part."""
    return leading_svd(Y - Y @ joint.T @ joint, r)


def _notes(passes: Array, strong: Array, given: int | None, crowded: bool) -> tuple[str, ...]:
    notes = []
    if crowded:
        notes.append("The ranks are so high that even unrelated blocks overlap fully. Lower them.")
    if given is not None and given != (found := np.sum(passes & strong)):
        notes.append(f"The joint rank was given as {given}; the bounds would choose {found}.")
    if given is None and len(weak := np.flatnonzero(passes & ~strong) + 1):
        notes.append(
            "Left out as too weak in some block, though above both bounds: "
            f"direction {listing(weak.tolist())}."
        )
    return tuple(notes)


def _named(components: Array, prefix: str, columns: Data) -> Data:
    names = None if columns is None else component_names(len(components), prefix)
    return labelled(components, names, columns)


def _loadings(block: Block, components: Array, prefix: str) -> Data:
    names = component_names(len(components), prefix)
    return labelled(block.Y @ components.T * block.unit, block.data.rows, names)


def _shares(block: Block, joint: Array, individual: Array) -> list[float]:
    shared, own = (block.squares_along(part).sum() / block.total for part in (joint, individual))
    return [shared, own, max(1 - shared - own, 0)]
