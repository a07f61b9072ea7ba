"""The one place that decides how many threads the library uses.

Linear algebra (BLAS) and scikit-learn (OpenMP) start a thread for every core, and those threads
spin while they wait for one another. When a class shares a server, the spinning can take forty
times as long as the work. So every method runs them on one thread. Work that falls into
independent tasks uses the other cores through ``in_parallel``, whose threads sleep when they wait.
"""

from collections.abc import Callable, Iterable
from typing import Any

from lecturekit import rounds
from lecturekit.rounds import one_thread as one_thread


def in_parallel(
    work: Callable[..., Any], tasks: Iterable[Any], n_jobs: Any, *, large: bool = False
) -> Any:
    return rounds.in_parallel(lambda task: work(*task), list(tasks), n_jobs, "")
