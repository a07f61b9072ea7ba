"""The jackstraw for any latent model.

Each round shuffles ``s`` rows of the original data, repeats the whole procedure that gave the
observed statistics, and scores the shuffled rows. Their scores form the null distribution.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import TypeAlias

import numpy as np

from lecturekit.arrays import Array, Seed
from lecturekit.inputs import check_count, require_memory
from lecturekit.resampling.rounds import run_rounds
from lecturekit.resampling.shuffles import Shuffle, choose_shuffle, shuffler_for

#: ``procedure(Y, rows, rng)`` fits the model to all of ``Y`` and scores ``Y[rows]``.
Procedure: TypeAlias = Callable[[Array, Array, np.random.Generator], Array]
#: ``score(rows, shuffled, rng)`` does so for a batch of rounds. It is given row numbers
#: (rounds × s) and what replaces those rows (rounds × s × n), and returns rounds × s × anything.
Score: TypeAlias = Callable[[Array, Array, np.random.Generator], Array]


@dataclass(frozen=True, eq=False)
class Plan:
    """Which rows can be shuffled, how, how many at a time and how often."""

    varying: Array
    s: int
    B: int
    shuffle: str
    reason: str
    shuffler: Shuffle


def plan_rounds(
    Y: Array,
    *,
    s: int | None,
    B: int | None,
    shuffle: str,
    shuffler: Shuffle | None = None,
    varying: Array | None = None,
) -> Plan:
    """Fill in the defaults. A model with its own ``shuffler`` names it in ``shuffle``."""
    # A constant row is no test, and its zeros would thin out the null distribution.
    varying = np.any(Y[:, :1] != Y, axis=1) if varying is None else varying
    m = int(varying.sum())
    if m < 2:
        raise ValueError(f"The jackstraw needs at least 2 rows that vary, but there are {m}.")
    why = "Some rows must stay unshuffled; a tenth of them is usual."
    s = max(1, m // 10) if s is None else check_count(s, "s", 1, m - 1, why)
    B = ceil(max(10 * m, 10_000) / s) if B is None else check_count(B, "B")
    require_memory(24 * s * B, f"Keeping s × B = {s * B:,} null statistics", "Lower s or B.")
    reason = "as asked"
    if shuffler is None:
        shuffle, reason = choose_shuffle(Y, shuffle)
        shuffler = shuffler_for(Y, shuffle)
    return Plan(varying, s, B, shuffle, reason, shuffler)


def null_statistics(
    Y: Array,
    score: Score,
    plan: Plan,
    *,
    rng: Seed,
    n_jobs: int | None,
    batch: int = 1,
    numbers: int = 0,
) -> Array:
    """The scores of the s × B shuffled rows. For ``batch`` and ``numbers``, see ``run_rounds``."""
    candidates = np.flatnonzero(plan.varying)

    def some_rounds(rounds: int, rng: np.random.Generator) -> Array:
        rows = candidates[_deal(len(candidates), plan.s, rounds, rng)]
        scores = score(rows, plan.shuffler(Y[rows], rng), rng)
        return scores.reshape(rounds * plan.s, *scores.shape[2:])

    batches = run_rounds(
        some_rounds, plan.B, batch=batch, rng=rng, n_jobs=n_jobs, label="Jackstraw", numbers=numbers
    )
    return np.concatenate(list(batches))


def _deal(m: int, s: int, rounds: int, rng: np.random.Generator) -> Array:
    """Deal ``s`` different rows to each round, like hands of cards from shuffled packs."""
    hands = min(m // s, rounds)
    packs = [rng.choice(m, hands * s, replace=False) for _ in range(ceil(rounds / hands))]
    return np.concatenate(packs).reshape(-1, s)[:rounds]


def refitting(Y: Array, procedure: Procedure) -> Score:
    """Score each round the plain way: put the shuffled rows in a copy of ``Y`` and start again."""

    def score(rows: Array, shuffled: Array, rng: np.random.Generator) -> Array:
        scores = []
        for chosen, replacement in zip(rows, shuffled, strict=True):
            changed = Y.copy()
            changed[chosen] = replacement
            scores.append(procedure(changed, chosen, rng))
        return np.stack(scores)

    return score


def empirical_pvalues(observed: Array, null: Array) -> Array:
    """(1 + the number of null statistics at least as large) / (1 + their number)."""
    # Rounding must not break a tie.
    below = np.searchsorted(np.sort(null), observed * (1 - 1e-10 * np.sign(observed)))
    return (1 + len(null) - below) / (1 + len(null))
