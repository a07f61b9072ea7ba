"""The one place that decides how many threads the library uses.

Linear algebra (BLAS) and scikit-learn (OpenMP) start a thread for every core, and those threads
spin while they wait for one another. When a class shares a server, the spinning can take forty
times as long as the work. So every method runs them on one thread. Work that falls into
independent tasks uses the other cores through ``in_parallel``, whose threads sleep when they wait.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import RLock
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which is found only once loaded)
from joblib import Parallel, cpu_count, delayed, effective_n_jobs
from threadpoolctl import ThreadpoolController

Outcome = TypeVar("Outcome")

#: Each thread holds a task's arrays, so a large computer uses no more than these unasked.
MOST_THREADS = 4

#: The limit on BLAS holds for the whole process, so one thread at a time sets and lifts it.
_setting_blas = RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Run BLAS and OpenMP on one thread, and restore them afterwards, even after Ctrl+C.

    Write ``@one_thread()`` above a function, or ``with one_thread():`` above a block. Never hold
    it across a ``yield``: an interrupted generator would keep the limit.
    """
    blas, openmp = _pools(len(sys.modules))
    with ExitStack() as restore:
        if _setting_blas.acquire(blocking=False):
            restore.callback(_setting_blas.release)
            restore.enter_context(blas.limit(limits=1))
        restore.enter_context(openmp.limit(limits=1))
        yield


def in_parallel(
    work: Callable[..., Outcome],
    tasks: Iterable[tuple[Any, ...]],
    n_jobs: int | None,
    *,
    large: bool = False,
) -> Iterator[Outcome]:
    """Yield ``work(*task)`` for each task in order, from ``n_jobs`` workers of one thread each.

    ``large`` work is safe in threads and worth starting them for, so it gets a few unasked.
    """
    if large and n_jobs is None and effective_n_jobs(None) == 1:
        n_jobs = _spare_threads()
    calls = (delayed(_alone)(work, *task) for task in tasks)
    return Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")(calls)


def _alone(work: Callable[..., Outcome], *task: Any) -> Outcome:
    # OpenMP's limit belongs to a thread, so each worker sets its own.
    with one_thread():
        return work(*task)


def _spare_threads() -> int:
    """The cores that this process may use, within any limit that the user set for OpenMP."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(MOST_THREADS, cpu_count(), int(asked) if asked.isdigit() else MOST_THREADS))


@lru_cache(maxsize=1)
def _pools(modules_loaded: int) -> tuple[ThreadpoolController, ThreadpoolController]:
    """The BLAS and OpenMP libraries. The search is slow, so it is repeated only after an import."""
    found = ThreadpoolController()
    return found.select(user_api="blas"), found.select(user_api="openmp")
