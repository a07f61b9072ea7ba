"""Prediction problems in which we know which features matter."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Seed
from lecturekit.inputs import as_numbers, check_count, check_share, require_memory
from lecturekit.summary import Summarised, Summary

__all__ = [
    "FeatureProblem",
    "correlated_groups",
    "epistasis",
    "many_valued_noise",
    "redundant_copies",
    "shifted_means",
    "xor",
]


@dataclass(frozen=True, repr=False, eq=False)
class FeatureProblem(Summarised):
    """Features, a target and the truth. It unpacks as ``X, y``.

    Attributes
    ----------
    X, y
        Observations × features, and the target.
    source
        For each feature, the signal that it carries, or "noise". Features with the same source
        are redundant: one of each source makes a minimal set.
    """

    X: pd.DataFrame
    y: pd.Series
    source: pd.Series

    @property
    def relevant(self) -> pd.Series:
        """Whether each feature carries information about ``y``, alone or with others."""
        return (self.source != "noise").rename("relevant")

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))

    def _summary(self) -> Summary:
        title = "Simulated data: {} observations × {} features".format(*self.X.shape)
        relevant = self.relevant.sum()
        return Summary(title, {"Relevant": f"{relevant}", "Noise": f"{self.X.shape[1] - relevant}"})


def shifted_means(
    n: int = 100, *, n_relevant: int = 5, n_noise: int = 45, shift: float = 1.0, rng: Seed = None
) -> FeatureProblem:
    """Two classes and independent normal features, ``n_relevant`` of them higher in class 1.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X, y = lk.simulate.shifted_means(20, n_relevant=1, n_noise=2, rng=0)
    >>> list(X.columns)
    ['signal1', 'noise1', 'noise2']
    """
    rng = _start(n, check_count(n_relevant, "n_relevant", 0), n_noise, rng)
    y = _two_classes(n, rng)
    signal = rng.normal(size=(n, n_relevant)) + as_numbers(shift, "shift") * y[:, None]
    return _problem(signal, _numbered("signal", n_relevant), rng.normal(size=(n, n_noise)), y)


def redundant_copies(
    n: int = 200,
    *,
    n_copies: int = 2,
    n_noise: int = 20,
    copy_noise: float = 0.01,
    rng: Seed = None,
) -> FeatureProblem:
    """Two classes, a "strong" feature (shift 3), its noisy copies, and a "weak" one (shift 1).

    The weak feature is independent of the strong one within each class, so it adds information;
    the copies, which differ from the strong one by noise of SD ``copy_noise``, add none.
    """
    rng = _start(n, 2 + check_count(n_copies, "n_copies", 0), n_noise, rng)
    y = _two_classes(n, rng)
    strong, weak = rng.normal(size=(2, n)) + np.outer([3, 1], y)
    noise = rng.normal(size=(n, n_noise))
    copies = strong + as_numbers(copy_noise, "copy_noise") * rng.normal(size=(n_copies, n))
    names = ["strong", *_numbered("copy", n_copies), "weak"]
    sources = ["strong"] * (1 + n_copies) + ["weak"]
    return _problem(np.column_stack([strong, *copies, weak]), names, noise, y, sources)


def xor(n: int = 200, *, n_noise: int = 8, spread: float = 0.4, rng: Seed = None) -> FeatureProblem:
    """Class 1 where exactly one of two features is high, so that neither tells anything alone.

    "xor1" and "xor2" form four equal clouds of SD ``spread`` around (±1, ±1). The noise features
    have the same two-humped distribution.
    """
    rng = _start(n, 2, n_noise, rng)
    corners = rng.permutation(np.resize([[-1, -1], [-1, 1], [1, 1], [1, -1]], (n, 2)))
    spread = float(as_numbers(spread, "spread"))
    pair = corners + spread * rng.normal(size=(n, 2))
    noise = rng.choice([-1, 1], (n, n_noise)) + spread * rng.normal(size=(n, n_noise))
    return _problem(pair, ["xor1", "xor2"], noise, (corners.prod(axis=1) < 0).astype(int))


def epistasis(
    n: int = 400, *, n_noise: int = 98, penetrance: float = 0.9, rng: Seed = None
) -> FeatureProblem:
    """Genotypes 0, 1, 2 at allele frequency ½, of which two SNPs act only together.

    The disease has probability ``penetrance`` if exactly one of "snp1" and "snp2" is
    heterozygous, and 1 − ``penetrance`` otherwise. Either SNP alone is independent of it.
    """
    rng = _start(n, 2, n_noise, rng)
    risk = check_share(penetrance, "penetrance", zero=True, one=True)
    pair = rng.binomial(2, 0.5, (n, 2))
    y = (rng.random(n) < np.where(pair.sum(axis=1) % 2, risk, 1 - risk)).astype(int)
    return _problem(pair, ["snp1", "snp2"], rng.binomial(2, 0.5, (n, n_noise)), y)


def many_valued_noise(
    n: int = 300, *, n_noise: int = 10, agreement: float = 0.7, rng: Seed = None
) -> FeatureProblem:
    """A 0/1 "signal" that equals the class with probability ``agreement``, among noise.

    The noise features offer ever more split points: "noise1" has 2 possible values, the last ``n``.
    """
    rng = _start(n, 1, n_noise, rng)
    y = _two_classes(n, rng)
    agrees = rng.random(n) < check_share(agreement, "agreement", zero=True, one=True)
    levels = np.geomspace(2, n, n_noise).round().astype(int)
    noise = rng.integers(levels, size=(n, n_noise))
    return _problem(np.where(agrees, y, 1 - y)[:, None], ["signal"], noise, y)


def correlated_groups(
    n: int = 100,
    *,
    n_groups: int = 3,
    group_size: int = 5,
    n_noise: int = 25,
    correlation: float = 0.9,
    rng: Seed = None,
) -> FeatureProblem:
    """A regression on groups of features with the given ``correlation`` within each group.

    The target is the sum of the groups' means plus standard normal noise, so each member has
    the true coefficient 1 / ``group_size``. "group2_3" is the third member of "group2".
    """
    size = check_count(n_groups, "n_groups") * check_count(group_size, "group_size")
    rng = _start(n, size, n_noise, rng)
    rho = check_share(correlation, "correlation", zero=True, one=True)
    shared = np.repeat(rng.normal(size=(n, n_groups)), group_size, axis=1)
    members = np.sqrt(rho) * shared + np.sqrt(1 - rho) * rng.normal(size=(n, size))
    y = members.sum(axis=1) / group_size + rng.normal(size=n)
    groups = _numbered("group", n_groups)
    names = [name for group in groups for name in _numbered(f"{group}_", group_size)]
    sources = [group for group in groups for _ in range(group_size)]
    return _problem(members, names, rng.normal(size=(n, n_noise)), y, sources)


def _start(n: int, n_relevant: int, n_noise: int, rng: Seed) -> np.random.Generator:
    n, p = check_count(n, "n", 4), n_relevant + check_count(n_noise, "n_noise", 0)
    require_memory(24 * n * p, f"Simulating {n:,} × {p:,} values")
    return np.random.default_rng(rng)


def _two_classes(n: int, rng: np.random.Generator) -> Array:
    return rng.permutation(np.arange(n) % 2)


def _numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{j}" for j in range(1, count + 1)]


def _problem(
    signal: Array, names: list[str], noise: Array, y: Array, sources: list[str] | None = None
) -> FeatureProblem:
    X = pd.DataFrame(np.hstack([signal, noise]), columns=names + _numbered("noise", noise.shape[1]))
    source = pd.Series((sources or names) + ["noise"] * noise.shape[1], X.columns, name="source")
    return FeatureProblem(X, pd.Series(y, name="y"), source)
