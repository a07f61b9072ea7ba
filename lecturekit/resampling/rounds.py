"""Run the rounds of a resampling method: seeds, batches, workers and progress."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from lecturekit.arrays import Seed
from lecturekit.inputs import require_memory
from lecturekit.progress import progress

Outcome = TypeVar("Outcome")

#: Numbers held by one batch: enough to hide Python's overhead, few enough to stay in cache.
BATCH_NUMBERS = 2**18
#: With fewer numbers in all, starting threads costs more than it saves.
THREADED_NUMBERS = 2**22
#: Each thread holds a round's arrays, so a large computer uses no more than these unasked.
MOST_THREADS = 4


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
    Work that calls none of the user's code says how many ``numbers`` one round handles. Large
    rounds then take over the threads that linear algebra would have used, to better effect.
    """
    require_memory(16 * B, f"Keeping the results of {B:,} rounds", "Use fewer rounds.")
    entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    starts = range(0, B, batch)
    tasks = (
        delayed(work)(min(batch, B - start), np.random.default_rng([*entropy, start]))
        for start in starts
    )
    if n_jobs is None and effective_n_jobs(None) == 1 and B * numbers >= THREADED_NUMBERS:
        n_jobs = min([MOST_THREADS, *(library["num_threads"] for library in _blas().info())])

    def outcomes() -> Iterator[Outcome]:
        # NumPy and SciPy each have a pool of threads, which fight each other and our workers.
        with _blas().limit(limits=1) if numbers or effective_n_jobs(n_jobs) > 1 else nullcontext():
            yield from Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")(tasks)

    return progress(outcomes(), len(starts), label)


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (only loaded libraries are found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
