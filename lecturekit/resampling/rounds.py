"""Run the rounds of a resampling method: seeds, batches, workers and progress."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from lecturekit.arrays import Seed
from lecturekit.inputs import require_memory
from lecturekit.progress import progress
from lecturekit.threads import in_parallel

Outcome = TypeVar("Outcome")

#: Numbers held by one batch: enough to hide Python's overhead, few enough to stay in cache.
BATCH_NUMBERS = 2**18
#: With fewer numbers in all, starting threads costs more than it saves.
THREADED_NUMBERS = 2**22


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
    numbers: int = 0,
) -> Iterator[Outcome]:
    """Yield ``work(rounds, generator)`` for batches that add up to ``B`` rounds, in order.

    Each batch has a seed of its own, so the answer is the same for any workers and back end.
    Work that calls none of the user's code says how many ``numbers`` one round handles, and large
    rounds then share the cores unasked.
    """
    require_memory(16 * B, f"Keeping the results of {B:,} rounds", "Use fewer rounds.")
    entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    starts = range(0, B, batch)
    tasks = ((min(batch, B - start), np.random.default_rng([*entropy, start])) for start in starts)
    outcomes = in_parallel(work, tasks, n_jobs, large=B * numbers >= THREADED_NUMBERS)
    return progress(outcomes, len(starts), label)
