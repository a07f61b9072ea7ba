"""Mixed signals for ICA, and blocks with joint and individual variation for AJIVE."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lecturekit.arrays import Array, Data, Seed, centre_rows, unit_rows
from lecturekit.inputs import (
    as_numbers,
    check_choice,
    check_count,
    check_share,
    listing,
    require_memory,
)
from lecturekit.simulate.latent import LatentStudy, latent_study
from lecturekit.summary import Summarised, Summary

__all__ = ["JointStudy", "joint_blocks", "mixed_signals"]

SOURCES = ("square", "sawtooth", "sine", "spikes", "normal")


@dataclass(frozen=True, repr=False, eq=False)
class JointStudy(Summarised):
    """Simulated blocks with their truth. Lists have one entry for each block.

    Attributes
    ----------
    blocks, ranks
        The data, each variables × observations, and the number of latent variables in each.
    joint, individual
        The latent variables that all blocks follow, and those of each block alone.
    follows_joint, follows_individual, is_null
        Which rows follow a joint latent variable, an individual one, or none.
    """

    blocks: list[Array]
    ranks: list[int]
    joint: Array
    individual: list[Array]
    follows_joint: list[Array]
    follows_individual: list[Array]
    is_null: list[Array]

    def _summary(self) -> Summary:
        shapes = listing(["{} × {}".format(*block.shape) for block in self.blocks])
        facts = {
            "Joint rank": str(len(self.joint)),
            "Individual ranks": listing([len(own) for own in self.individual]),
        }
        return Summary(f"Simulated blocks of {shapes}", facts)


def mixed_signals(
    m: int = 200,
    n: int = 150,
    *,
    sources: Sequence[str] = ("square", "sawtooth", "spikes"),
    null_share: float = 0.5,
    effect: float = 1.0,
    column_sd: Data = 1.0,
    rng: Seed = None,
) -> LatentStudy:
    """Simulate ``m`` sensors that record mixtures of signals at ``n`` times, with normal noise.

    The rows of ``L`` are the signals, each with variance 1. A non-null sensor hears one of them
    in turn, and each of the others with probability ½; ``B`` is 0 for those it does not hear.

    Parameters
    ----------
    sources : each of {"square", "sawtooth", "sine", "spikes", "normal"}
        The shapes of the signals.
    effect
        The first signal's coefficients are uniform between half of this and all of it. Each
        later signal is 0.8 times as loud as the one before.

    The other arguments are those of :func:`latent_study`.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.mixed_signals(sources=["sine", "spikes"], rng=0)
    >>> study.Y.shape, study.L.shape
    ((200, 150), (2, 150))
    """
    if np.ndim(sources) != 1 or not len(sources):
        raise ValueError(f"sources must be a list of shapes from {SOURCES}, not {sources!r}.")
    check_share(null_share, "null_share", zero=True, one=True)
    rng = np.random.default_rng(rng)
    noise = latent_study(m, n, null_share=1, column_sd=column_sd, rng=rng).Y
    r = len(sources)
    # Frequencies in the golden ratio never fall into step with each other.
    L = _standard([_signal(shape, 4 * 1.618**k, n, rng) for k, shape in enumerate(sources)])
    hears = (rng.uniform(size=(m, r)) < 0.5) | (np.arange(m)[:, None] % r == np.arange(r))
    hears[round(m * (1 - null_share)) :] = False
    B = hears * rng.uniform(0.5, 1, (m, r)) * as_numbers(effect, "effect") * 0.8 ** np.arange(r)
    return LatentStudy(B @ L + noise, B, L, ~B.any(axis=1))


def joint_blocks(
    sizes: Sequence[int] = (150, 100),
    n: int = 40,
    *,
    joint_rank: int = 1,
    individual_rank: int = 1,
    null_share: float = 0.5,
    effect: float = 1.5,
    column_sd: Data = 1.0,
    rng: Seed = None,
) -> JointStudy:
    """Simulate blocks of ``sizes`` rows on the same ``n`` observations, with normal noise.

    The latent variables are independent normal scores with variance 1. Each non-null row follows
    one of its block's latent variables, in turn.

    Parameters
    ----------
    joint_rank, individual_rank
        The number of latent variables that all blocks share, and that each has alone.
    effect
        Coefficients have random signs, and sizes uniform between half of this and all of it.

    The other arguments are those of :func:`latent_study`.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.joint_blocks(joint_rank=2, rng=0)
    >>> [block.shape for block in study.blocks], study.ranks
    ([(150, 40), (100, 40)], [3, 3])
    """
    if np.ndim(sizes) != 1 or len(sizes) < 2:
        raise ValueError(f"sizes must list the rows of at least two blocks, not {sizes!r}.")
    rows = sum(check_count(m, "Each of sizes") for m in sizes)
    check_count(n, "n", 4)
    r = check_count(joint_rank, "joint_rank", 0, n - 1)
    r += check_count(individual_rank, "individual_rank", 0, n - 1 - r)
    check_share(null_share, "null_share", zero=True, one=True)
    require_memory(24 * rows * n, f"Simulating {rows:,} × {n:,} numbers")
    rng = np.random.default_rng(rng)

    joint = _standard(rng.standard_normal((joint_rank, n)))
    individual = [_standard(rng.standard_normal((individual_rank, n))) for _ in sizes]
    blocks, follows = [], []
    for m, own in zip(sizes, individual, strict=True):
        turns = np.arange(m)[:, None] % max(r, 1) == np.arange(r)
        turns[round(m * (1 - null_share)) :] = False
        strengths = as_numbers(effect, "effect") * rng.uniform(0.5, 1, (m, r))
        B = turns * strengths * rng.choice([-1, 1], (m, r))
        noise = latent_study(m, n, null_share=1, column_sd=column_sd, rng=rng).Y
        blocks.append(B @ np.vstack([joint, own]) + noise)
        follows.append(B != 0)
    return JointStudy(
        *(blocks, [r] * len(sizes), joint, individual),
        follows_joint=[B[:, :joint_rank].any(axis=1) for B in follows],
        follows_individual=[B[:, joint_rank:].any(axis=1) for B in follows],
        is_null=[~B.any(axis=1) for B in follows],
    )


def _signal(shape: str, cycles: float, n: int, rng: np.random.Generator) -> Array:
    phase = (cycles * np.arange(n) / n + rng.uniform()) % 1
    match check_choice(shape, "Each of sources", SOURCES):
        case "square":
            return np.where(phase < 0.5, 1.0, -1.0)
        case "sawtooth":
            return phase
        case "sine":
            return np.sin(2 * np.pi * phase)
        case "spikes":
            return rng.exponential(size=n) ** 2
    return rng.standard_normal(n)


def _standard(rows: Data) -> Array:
    centred = centre_rows(np.asarray(rows))
    return unit_rows(centred) * np.sqrt(centred.shape[1]) if len(centred) else centred
