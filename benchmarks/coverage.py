"""How often each 95% interval covers the truth: ``python -m benchmarks.coverage``."""

import argparse
from functools import partial
from zlib import crc32

import numpy as np

import lecturekit as lk

METHODS = ["normal", "basic", "percentile", "bca"]
#: The name of the generator's method, the statistic, and its value in the population.
SCENARIOS = {
    "mean, normal": ("normal", np.mean, 0.0),
    "mean, exponential": ("exponential", np.mean, 1.0),
    "mean, log-normal": ("lognormal", np.mean, np.exp(0.5)),
    "median, exponential": ("exponential", np.median, np.log(2)),
}


def draw(distribution, n, rng):
    return getattr(rng, distribution)(size=n)


def coverage(scenario, n, studies, B=999):
    """The share of studies covered by each method. The name gives the seed."""
    distribution, statistic, truth = SCENARIOS[scenario]
    seed = crc32(f"{scenario} {n}".encode())
    sample = partial(draw, distribution, n)
    table = lk.interval_coverage(sample, statistic, truth, studies=studies, B=B, rng=seed)
    return table.groupby("method")["covers"].mean()[METHODS]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000, help="samples for each row")
    studies = parser.parse_args().studies
    print("| Statistic, data | n | Normal | Basic | Percentile | BCa |\n|---|--:|--:|--:|--:|--:|")
    for scenario in SCENARIOS:
        for n in (20, 100):
            shares = " | ".join(f"{share:.1%}" for share in coverage(scenario, n, studies))
            print(f"| {scenario} | {n} | {shares} |", flush=True)
