"""Over-representation: does a cluster hold more of a pathway's proteins than chance would give?"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import gammaln

from lecturekit.arrays import Array
from lecturekit.inputs import check_count
from lecturekit.significance.fdr import qvalues
from lecturekit.summary import Summarised, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Enrichment", "enrichment"]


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

    # 1. Count what each cluster shares with each pathway.
    in_pathway, in_cluster = _incidence(tested.values(), sites), _site_counts(clusters, sites)
    shared = in_pathway @ np.sign(in_cluster)
    # 2. Proteins with equally many sites form an urn, from which each cluster has drawn some.
    strata = np.fromiter(sites.values(), int) if match_sites else np.ones(len(sites), int)
    in_urn = np.equal.outer(strata, np.unique(strata)).astype(int)
    sizes, marked, drawn = in_urn.sum(axis=0), in_pathway @ in_urn, np.sign(in_cluster).T @ in_urn
    # 3. Find the chance that random draws would share as many.
    p = np.ravel([_tails(sizes, marked, *own) for own in zip(drawn, shared.T, strict=True)])
    p = p.clip(np.finfo(float).tiny, 1)

    table = pd.DataFrame(
        {
            "cluster": [cluster for cluster in clusters for _ in tested],
            "pathway": list(tested) * len(clusters),
            "name": [names.get(key, key) for key in tested] * len(clusters),
            "measured": np.tile(marked.sum(axis=1), len(clusters)),
            "sites": (in_pathway @ in_cluster).T.ravel(),
            "proteins": shared.T.ravel(),
            "expected": (drawn / sizes @ marked.T).ravel(),
            "p": p,
            # Counts give coarse p-values, many of them 1, from which π0 cannot be estimated.
            "q": qvalues(p, pi0=1) if clusters else p,
        }
    )
    notes = ["Proteins were compared with others that have as many sites."] * (len(sizes) > 1)
    notes += ["There are no members to test."] * (not any(clusters.values()))
    title = (
        f"Enrichment of {len(tested)} pathway{'s' * (len(tested) != 1)} in {len(clusters)} "
        f"cluster{'s' * (len(clusters) != 1)}, against {len(sites)} measured proteins"
    )
    return Enrichment(table, title, tuple(notes))


def _tails(sizes: Array, marked: Array, drawn: Array, shared: Array) -> Array:
    """For each pathway, the chance of ``shared`` or more marked proteins from all urns together."""
    chances: dict[int, list[Array]] = {i: [] for i in np.flatnonzero(shared).tolist()}
    for urn in np.flatnonzero(drawn):
        by_count = _hypergeometric(sizes[urn], np.unique(marked[:, urn]), drawn[urn])
        counts = marked[:, urn].tolist()
        for i in filter(counts.__getitem__, chances):
            chances[i].append(by_count[counts[i]])
    p = np.ones(len(shared))
    for i, of_urns in chances.items():
        p[i] = reduce(np.convolve, of_urns)[shared[i] :].sum()
    return p


def _hypergeometric(size: int, counts: Array, draws: int) -> dict[int, Array]:
    """For each count of marked items, the chances of 0, 1, … of them in ``draws`` from ``size``."""
    marked, x = counts[:, None], np.arange(min(counts.max(), draws) + 1)
    # A negative cell is impossible, and the logarithm of its factorial is infinite.
    logs: Any = -sum(gammaln(n + 1) for n in (x, marked - x, draws - x, size - marked - draws + x))
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return {count: row[: count + 1] for count, row in zip(counts.tolist(), weights, strict=True)}


def _incidence(sets: Collection[Collection[Any]], proteins: Collection[Any]) -> csr_array:
    """Sets × proteins, with 1 where a set holds a protein."""
    position = {protein: j for j, protein in enumerate(proteins)}
    columns = np.fromiter(map(position.__getitem__, chain.from_iterable(sets)), int)
    starts = np.cumsum([0, *map(len, sets)])
    return csr_array((np.ones_like(columns), columns, starts), (len(sets), len(proteins)))


def _site_counts(clusters: dict[Any, Counter[Any]], proteins: Collection[Any]) -> Array:
    """Proteins × clusters: how many of a protein's sites a cluster holds."""
    counts = _incidence(clusters.values(), proteins)
    counts.data[:] = [count for own in clusters.values() for count in own.values()]
    return counts.toarray().T


def _listed(proteins: Any, name: str) -> list[Any]:
    if isinstance(proteins, str | bytes | pd.DataFrame) or not isinstance(proteins, Iterable):
        raise ValueError(f"{name} must be a list of proteins, not a {type(proteins).__name__}.")
    return proteins.tolist() if hasattr(proteins, "tolist") else list(proteins)


def _counted(proteins: Any, name: str) -> Counter[Any]:
    listed = _listed(proteins, name)
    missing = pd.isna(np.fromiter(listed, object))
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
