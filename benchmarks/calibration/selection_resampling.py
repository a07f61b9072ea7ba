"""Where the stepwise searches stop, and how often intervals for dependent rows cover the truth."""

from functools import partial
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import lecturekit as lk
from benchmarks.calibration import generators

REAL = 3


def three_real_features(target, p, rng):
    """80 rows, in which the first three of ``p`` features matter."""
    X = rng.normal(size=(80, p))
    if target == "numbers":
        return X, X[:, :REAL].sum(axis=1) + 1.5 * rng.normal(size=80)
    y = np.arange(80) % 2
    X[:, :REAL] += 1.5 * y[:, None]
    return X, y


def features_kept(search, target, p, sets):
    """The mean numbers of real and of noise features kept. The scenario's name gives the seed."""
    kept = np.array(
        [
            search.fit(*three_real_features(target, p, g)).support_
            for g in generators(f"{target} {p}", sets)
        ]
    )
    return kept[:, :REAL].sum() / sets, kept[:, REAL:].sum() / sets


#: The search, the target, the number of features, and how many data sets each ``tol`` gets.
#: Logistic fits are slow, and so is ``tol=0`` going backward from more features than rows.
SEARCHES = [
    (lk.ForwardSelection, "numbers", 100, {"auto": 200, 0: 100}),
    (lk.BackwardElimination, "numbers", 100, {"auto": 200}),
    (lk.BackwardElimination, "numbers", 40, {"auto": 100, 0: 100}),
    (lk.ForwardSelection, "classes", 20, {"auto": 8, 0: 8}),
    (lk.BackwardElimination, "classes", 20, {"auto": 5, 0: 5}),
]


def stepwise_table(share=1.0):
    """Real and noise features kept by the default rule and by ``tol=0``."""
    rows = []
    for Search, target, p, counts in SEARCHES:
        for tol, count in counts.items():
            sets = max(1, round(share * count))
            real, noise = features_kept(Search(tol=tol), target, p, sets)
            rule = "default" if tol == "auto" else "tol=0"
            rows.append((Search.__name__, f"{target}, 80 × {p}", rule, sets, real, noise))
    columns = ["Search", "Data", "Rule", "Data sets", f"Real kept, of {REAL}", "Noise kept"]
    return pd.DataFrame(rows, columns=columns).round(2)


def clustered(groups, rng):
    """Half of the variance lies between the groups."""
    return rng.normal(size=groups.max() + 1)[groups] + rng.normal(size=len(groups))


def series(n, rng):
    """Each value keeps 0.7 of the one before. The first 100 only forget the start."""
    return lfilter([1], [1, -0.7], rng.normal(size=100 + n))[100:]


def stratified(strata, rng):
    """Stratum k has mean 2k, and the study fixes how many it takes of each."""
    return 2 * (strata - strata.mean()) + rng.normal(size=len(strata))


FOUR_GROUPS, TEN_GROUPS = np.arange(40) // 10, np.arange(100) // 10
UNEQUAL_GROUPS = np.arange(30).repeat(np.arange(30) % 15 + 2)
THREE_STRATA = np.arange(3).repeat([30, 20, 10])
#: How to draw a study whose true mean is 0, and the argument that describes its design.
STUDIES = {
    "4 groups of 10": (partial(clustered, FOUR_GROUPS), {"groups": FOUR_GROUPS}),
    "10 groups of 10": (partial(clustered, TEN_GROUPS), {"groups": TEN_GROUPS}),
    "30 groups of 2 to 16": (partial(clustered, UNEQUAL_GROUPS), {"groups": UNEQUAL_GROUPS}),
    "104 weeks, blocks of 13": (partial(series, 104), {"block": 13}),
    "520 weeks, blocks of 26": (partial(series, 520), {"block": 26}),
    "strata of 30, 20 and 10": (partial(stratified, THREE_STRATA), {"strata": THREE_STRATA}),
}


def covered(name, studies, *, by_row, B=599):
    """The share of studies whose default 95% interval for the mean holds the truth."""
    draw, design = STUDIES[name]
    options = {"studies": studies, "B": B, "rng": crc32(name.encode())}
    table = lk.interval_coverage(draw, np.mean, 0, **options, **({} if by_row else design))
    return table.loc[table["method"] == "bca", "covers"].mean()


def coverage_table(share=1.0):
    """Coverage of 95% intervals when resampling by row, and with the study's design."""
    studies = max(1, round(share * 1000))
    rows = [
        (name, f"{next(iter(design))}=", studies)
        + tuple(f"{covered(name, studies, by_row=by_row):.1%}" for by_row in (True, False))
        for name, (_, design) in STUDIES.items()
    ]
    return pd.DataFrame(
        rows, columns=["Data", "Argument", "Studies", "By row", "With the argument"]
    )
