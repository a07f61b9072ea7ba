"""Every method runs BLAS and OpenMP on one thread, and gives the other threads back."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sklearn.cluster  # noqa: F401  (loads OpenMP)
from threadpoolctl import threadpool_info, threadpool_limits

import lecturekit as lk
from lecturekit.rounds import in_parallel, one_thread


def threads():
    return {pool["num_threads"] for pool in threadpool_info()}


@pytest.fixture(autouse=True)
def two_threads():
    limits = threadpool_limits(2)  # a with block would keep other threads from setting any limit
    yield
    after = threads()
    limits.restore_original_limits()
    assert after == {2}


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_every_worker_has_one_thread(n_jobs):
    with one_thread():
        assert in_parallel(lambda _: threads(), range(4), n_jobs, "") == [{1}] * 4


def test_an_interrupted_method_restores_the_threads_while_its_traceback_lives():
    seen = []

    def fit(Y):
        seen.append(threads())
        if len(seen) == 3:
            raise KeyboardInterrupt
        return Y.mean(axis=0)

    # A notebook keeps the last traceback, and with it every generator that was running.
    with pytest.raises(KeyboardInterrupt) as kept:
        lk.jackstraw_subspace(np.random.default_rng(0).normal(size=(30, 8)), fit)
    assert seen == [{1}] * 3
    assert kept.traceback and threads() != {1}


def test_a_thread_other_than_the_main_one_is_limited_too():
    # JupyterLab may run a widget's callbacks in a thread of their own.
    one_thread()(threads)()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(one_thread()(threads)).result() == {1}


def test_calls_that_overlap_in_two_threads_restore_the_threads():
    entered, finish = threading.Event(), threading.Event()

    @one_thread()
    def slow():
        entered.set()
        finish.wait()

    other = threading.Thread(target=slow)
    with one_thread():
        other.start()
        entered.wait()
    finish.set()
    other.join()
