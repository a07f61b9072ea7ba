"""Over-representation: does a cluster hold more of a pathway's proteins than chance would give?"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from lecturekit.arrays import Array
from lecturekit.inputs import check_count
from lecturekit.significance.fdr import qvalues
from lecturekit.summary import Summarised, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Enrichment", "enrichment"]

COLUMNS = ["cluster", "pathway", "name", "measured", "sites", "proteins", "expected", "p"]


@dataclass(frozen=True, repr=False, eq=False)
class Enrichment(Summarised):
    """One test for each cluster and pathway.

    Attributes
    ----------
    table
        ``cluster``, ``pathway`` and its ``name``; how many of its proteins were ``measured``; the
        cluster's ``sites`` on them, its distinct ``proteins`` among them and the number
        ``expected``; ``p``; and ``q``, Benjamini and Hochberg's adjustment over the whole table.
    """

    table: pd.DataFrame
    tested: str
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """The table, smallest p-value first."""
        return self.table.sort_values("p", kind="stable", ignore_index=True)

    def plot(self) -> "Figure":
        """The bubble chart of clusters by pathways."""
        from lecturekit import plots

        return plots.bubbles(self)

    def _summary(self) -> Summary:
        found = f"{np.sum(self.table['q'] <= 0.05)} of {len(self.table)} pairs at q ≤ 0.05"
        return Summary(self.tested, {"Over-represented": found}, self.notes)


def enrichment(
    members: Any,
    pathways: Any,
    *,
    background: Iterable[Hashable],
    min_size: int = 3,
    match_sites: bool = True,
) -> Enrichment:
    """Test each cluster for each pathway, counting a protein once however many sites it has.

    The null hypothesis is that a cluster's proteins are a random draw from the measured ones.
    This is Fisher's one-sided exact test if ``background`` names each protein once.

    Parameters
    ----------
    members
        The proteins (or genes) of one cluster, a mapping from clusters to their proteins, or
        ``proteins.groupby(labels)``.
        Repeat a protein for each of its sites. A cluster may be empty.
    pathways
        A mapping from pathways to their proteins, or ``lk.datasets.reactome()``.
    background
        The protein of every row that could have been a member: what was measured and clustered.
    min_size
        Pathways with fewer measured proteins are not tested.
    match_sites
        A protein with many sites has many chances to enter a cluster. So the random draw swaps
        a protein only for one that appears as often in ``background``.

    Examples
    --------
    >>> import lecturekit as lk
    >>> result = lk.enrichment(list("abc"), {"first": list("abc")}, background=list("abcdef"))
    >>> result.table["p"].round(6).tolist()
    [0.05]
    """
    sites = _counted(background, "background")
    clusters = _clusters(members, sites)
    tested, names = _pathways(pathways, sites, check_count(min_size, "min_size"))
    stratum = {protein: count if match_sites else 1 for protein, count in sites.items()}
    available = Counter(stratum.values())
    in_pathway = {key: Counter(map(stratum.__getitem__, found)) for key, found in tested.items()}
    hypergeometric = cache(_hypergeometric)

    rows = []
    for cluster, own in clusters.items():
        drawn = Counter(map(stratum.__getitem__, own))
        for key, proteins in tested.items():
            # Each stratum is an urn, and the overlap is the sum of the draws from all urns.
            urns = [(available[s], n, drawn[s]) for s, n in in_pathway[key].items() if s in drawn]
            shared, chances = proteins & own.keys(), np.ones(1)
            for urn in urns if shared else ():
                chances = np.convolve(chances, hypergeometric(*urn))
            expected = sum(marked * draws / size for size, marked, draws in urns)
            counts = (len(proteins), sum(map(own.__getitem__, shared)), len(shared), expected)
            rows.append((cluster, key, names.get(key, key), *counts, chances[len(shared) :].sum()))

    table = pd.DataFrame(rows, columns=COLUMNS)
    table["p"] = table["p"].astype(float).clip(np.finfo(float).tiny, 1)
    # Counts give coarse p-values, many of them 1, from which π0 cannot be estimated.
    table["q"] = qvalues(table["p"], pi0=1) if rows else table["p"]
    notes = ["Proteins were compared with others that have as many sites."] * (len(available) > 1)
    notes += ["There are no members to test."] * (not any(clusters.values()))
    title = (
        f"Enrichment of {len(tested)} pathway{'s' * (len(tested) != 1)} in {len(clusters)} "
        f"cluster{'s' * (len(clusters) != 1)}, against {len(sites)} measured proteins"
    )
    return Enrichment(table, title, tuple(notes))


def _hypergeometric(size: int, marked: int, draws: int) -> Array:
    """The chances of 0, 1, … marked items in ``draws`` from ``size`` without replacement."""
    x = np.arange(min(marked, draws) + 1)
    cells = np.array([x, marked - x, draws - x, size - marked - draws + x])
    logs = np.where(cells[3] < 0, -np.inf, -gammaln(np.abs(cells) + 1).sum(axis=0))
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def _listed(proteins: Any, name: str) -> list[Any]:
    if isinstance(proteins, str | bytes | pd.DataFrame) or not isinstance(proteins, Iterable):
        raise ValueError(f"{name} must be a list of proteins, not a {type(proteins).__name__}.")
    return proteins.tolist() if hasattr(proteins, "tolist") else list(proteins)


def _counted(proteins: Any, name: str) -> Counter[Any]:
    listed = _listed(proteins, name)
    missing = pd.isna(pd.Series(listed, dtype=object))
    if missing.any():
        raise ValueError(f"{name} has no protein at row {missing.argmax()}. Name it or omit it.")
    return Counter(listed)


def _clusters(members: Any, sites: Counter[Any]) -> dict[Any, Counter[Any]]:
    """Each cluster's proteins, with their numbers of sites."""
    if isinstance(members, pd.api.typing.SeriesGroupBy):
        members = dict(list(members))
    named = members if isinstance(members, Mapping) else {"members": members}
    clusters = {cluster: _counted(own, "members") for cluster, own in named.items()}
    for protein in (protein for own in clusters.values() for protein in own):
        if protein not in sites:
            raise ValueError(
                f"members has {protein!r}, which is not in background. Give the members as "
                "proteins, and as background everything that was measured."
            )
    return clusters


def _pathways(pathways: Any, sites: Counter[Any], min_size: int) -> tuple[dict, dict]:
    """The measured proteins of each pathway that has enough of them, and the pathways' names."""
    sets = getattr(pathways, "sets", pathways)
    if not isinstance(sets, Mapping):
        raise ValueError("pathways must be a mapping from each pathway to its proteins.")
    measured = {
        key: sites.keys() & _listed(own, f"The pathway {key!r}") for key, own in sets.items()
    }
    tested = {key: own for key, own in measured.items() if len(own) >= min_size}
    if not tested:
        raise ValueError(
            f"None of the pathways has min_size = {min_size} of the {len(sites)} proteins in "
            "background. Check that both use the same identifiers, or lower min_size."
        )
    return tested, dict(getattr(pathways, "names", {}).items())
