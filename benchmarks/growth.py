"""How time and memory grow at ten times the size: ``python -m benchmarks.growth``."""

import tracemalloc
from functools import partial

import numpy as np

import lecturekit as lk
from benchmarks.timing import Settings, best_time


def study(rows, columns):
    return lk.simulate.latent_study(rows, columns, r=2, null_share=0.5, rng=0).Y


def classes(rows, columns):
    X, y = np.random.default_rng(0).normal(size=(rows, columns)), np.arange(rows) % 2
    X[:, :3] += y[:, None]
    return X, y


def jackstraw(test, simulate):
    return lambda rows, columns, B: partial(test, simulate(rows, columns), 2, B=B, rng=0)


def selector(make):
    return lambda rows, columns, *rounds: partial(make(*rounds).fit, *classes(rows, columns))


def parallel_analysis(rows, columns, B):
    return partial(lk.parallel_analysis, study(rows, columns), B=B, rng=0)


def bootstrap(rows, columns, B):
    return partial(lk.bootstrap, study(rows, columns), partial(np.mean, axis=0), B=B, rng=0)


def genotypes(rows, columns):
    return lk.simulate.admixed(rows, columns, rng=0).G


# Each method with its rows, columns and rounds (or features picked).
METHODS = {
    "jackstraw_pca": (jackstraw(lk.jackstraw_pca, study), (2000, 30, 100)),
    "jackstraw_cluster": (jackstraw(lk.jackstraw_cluster, study), (1000, 20, 20)),
    "jackstraw_lfa": (jackstraw(lk.jackstraw_lfa, genotypes), (1000, 50, 10)),
    "parallel_analysis": (parallel_analysis, (1000, 20, 50)),
    "bootstrap": (bootstrap, (500, 4, 500)),
    "UnivariateFilter": (selector(lambda: lk.UnivariateFilter("kruskal")), (200, 2000)),
    "MRMR": (selector(lk.MRMR), (200, 2000, 10)),
    "ReliefF": (selector(lk.ReliefF), (300, 300)),
}


def cost(call):
    seconds = best_time(call, Settings())
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([seconds, peak])


if __name__ == "__main__":
    print("| Method | From | 10 × rows | 10 × columns | 10 × rounds |\n|---|---|---|---|---|")
    for name, (prepare, size) in METHODS.items():
        base, cells = cost(prepare(*size)), ["", "", ""]
        for k in range(len(size)):
            larger = [10 * value if j == k else value for j, value in enumerate(size)]
            cells[k] = "{:.1f}× time, {:.1f}× memory".format(*cost(prepare(*larger)) / base)
        print(f"| {name} | {', '.join(map(str, size))} | {' | '.join(cells)} |", flush=True)
