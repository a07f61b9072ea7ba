"""Run the rounds of a resampling method: seeds, batches, workers and progress."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed

from lecturekit.arrays import Seed
from lecturekit.inputs import require_memory
from lecturekit.progress import progress

Outcome = TypeVar("Outcome")

#: Numbers held by one batch: enough to hide Python's overhead, few enough to stay in cache.
BATCH_NUMBERS = 2**18


def batch_size(numbers_per_round: int) -> int:
    """How many rounds to vectorise together."""
    return max(1, BATCH_NUMBERS // max(1, numbers_per_round))


def run_rounds(
    work: Callable[[int, np.random.Generator], Outcome],
    B: int,
    *,
    batch: int,
    rng: Seed,
    n_jobs: int | None,
    label: str,
) -> Iterator[Outcome]:
    """Yield ``work(rounds, generator)`` for batches that add up to ``B`` rounds, in order.

    Each batch has a seed of its own, so the answer is the same for any workers and back end.
    """
    require_memory(16 * B, f"Keeping the results of {B:,} rounds", "Use fewer rounds.")
    entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    starts = range(0, B, batch)
    tasks = (
        delayed(work)(min(batch, B - start), np.random.default_rng([*entropy, start]))
        for start in starts
    )
    parallel = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
    return progress(parallel(tasks), len(starts), label)
