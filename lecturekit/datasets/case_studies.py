"""Loaders of the data sets that are downloaded on first use."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata

from lecturekit.datasets.containers import (
    Features,
    Genotypes,
    LocatedGenotypes,
    Pathways,
    SiteTimeCourse,
    TimeCourse,
)
from lecturekit.datasets.credits import CREDITS
from lecturekit.datasets.download import require

# Each region's name here, in the superadmixture package, and in the lfa package.
_REGIONS = [
    ("Africa", "Africa", "AFRICA"),
    ("Middle East", "MiddleEast", "MIDDLE_EAST"),
    ("Europe", "Europe", "EUROPE"),
    ("Central and South Asia", "CSAsia", "CENTRAL_SOUTH_ASIA"),
    ("East Asia", "EAsia", "EAST_ASIA"),
    ("Oceania", "Oceania", "OCEANIA"),
    ("Americas", "Americas", "AMERICA"),
]


def yeast() -> TimeCourse:
    """Load the lecture's yeast cell-cycle matrix.

    Returns
    -------
    TimeCourse
        - ``Y``: 5981 genes × 13 time points, labelled by minute. Rows are not centred.
        - ``time``: the 13 minutes, 0 to 390 in steps of 30 without 300.
    """
    contents = _read_r(*require("yeast"))
    minutes = pd.Index(contents["time"].astype(int), name="time point")
    Y = _frame(contents["gene_expression"], "gene").set_axis(minutes, axis="columns")
    return TimeCourse(**CREDITS["yeast"], Y=Y, time=minutes.to_series(name="minutes"))


def hgdp() -> LocatedGenotypes:
    """Load genotypes of the Human Genome Diversity Project, unfiltered.

    Returns
    -------
    LocatedGenotypes
        - ``G``: 10,000 SNPs × 929 individuals, int8, with −1 for the 9% of calls that are missing.
        - ``region``: each individual's region of the world, one of seven.
        - ``people``: 929 × 3, each individual's ``population``, ``latitude`` and ``longitude``.
    """
    genotype_file, family_file = require("hgdp")
    calls = _frame(_read_r(genotype_file)["X_hgdp"], "individual", "SNP")
    G = calls.fillna(-1).astype(np.int8).T
    family = _read_r(family_file)["fam_hgdp"].set_index("id").loc[G.columns].set_axis(G.columns)
    return LocatedGenotypes(
        **CREDITS["hgdp"],
        G=G,
        region=_regions(family["subpop"], G.columns),
        people=family[["population", "latitude", "longitude"]].astype({"population": str}),
    )


def hgdp_subset() -> Genotypes:
    """Load the small HGDP example of R's lfa package, for comparisons with R.

    Returns
    -------
    Genotypes
        - ``G``: 5000 SNPs × 159 individuals, int8, with nothing missing.
        - ``region``: each individual's region of the world, one of seven.
    """
    calls = _frame(_read_r(*require("hgdp_subset"))["hgdp_subset"], "SNP")
    # The source labels each column by its region, so the labels repeat.
    individuals = pd.RangeIndex(1, calls.shape[1] + 1, name="individual")
    return Genotypes(
        **CREDITS["hgdp_subset"],
        G=calls.astype(np.int8).set_axis(individuals, axis="columns"),
        region=_regions(calls.columns.to_series(), individuals),
    )


def cysteine_optm() -> SiteTimeCourse:
    """Load the time course of cysteine oxidation in the mouse heart, unfiltered.

    Returns
    -------
    SiteTimeCourse
        - ``Y``: 848 sites × 6 time points, labelled by day. Ratios, not logged; NaN if missing.
        - ``time``: days 1, 3, 5, 7, 10 and 14.
        - ``sites``: 848 × 4, each site's ``protein`` (UniProt accession), ``residue`` and
          ``modification``, and whether the authors ``selected`` it. They selected 758, of which
          437 are complete: ``data.Y[data.sites["selected"]].dropna()``.
    """
    table = _read_r(*require("cysteine_optm"))["cys_optm"]
    types = {"protein": str, "residue": str, "modification": str, "selected": bool}
    sites = table.iloc[:, :4].set_axis(list(types), axis="columns").astype(types)
    labels = sites["protein"] + " " + sites["residue"] + " " + sites["modification"]
    sites.index = pd.Index(labels, name="site")
    days = pd.Index(table.columns[4:].astype(int), name="time point")
    Y = pd.DataFrame(table.iloc[:, 4:].to_numpy(float), index=sites.index, columns=days)
    return SiteTimeCourse(
        **CREDITS["cysteine_optm"], Y=Y, time=days.to_series(name="days"), sites=sites
    )


def reactome() -> Pathways:
    """Load the Reactome pathways of the mouse.

    Returns
    -------
    Pathways
        - ``sets``: a dict from a pathway's identifier, such as ``"R-MMU-70326"``, to the
          frozenset of its proteins' UniProt accessions.
        - ``names``: each pathway's name, indexed by identifier.
    """
    (path,) = require("reactome")
    lines = path.read_text(encoding="utf-8").splitlines()
    rows = [line.strip().split("\t") for line in lines if line.strip() and line[0] != "#"]
    sets = {identifier: frozenset(proteins) for identifier, _, *proteins in rows}
    names = pd.Series({identifier: name.strip() for identifier, name, *_ in rows}, name="name")
    return Pathways(**CREDITS["reactome"], sets=sets, names=names.rename_axis("pathway"))


def jurkat() -> Features:
    """Load the single-cell example of R's jackstraw package, for comparisons with R.

    Returns
    -------
    Features
        - ``X``: 3381 cells × 10 principal components. Its rows are what gets clustered.
    """
    X = _frame(_read_r(*require("jurkat"))["Jurkat293T"], "cell", "component")
    return Features(**CREDITS["jurkat"], X=X)


def _read_r(path: Path) -> dict[str, Any]:
    with warnings.catch_warnings():
        # A tibble is read as the data frame that it is; rdata warns about doing so.
        warnings.filterwarnings("ignore", "Missing constructor for R class")
        return dict(rdata.read_rda(path))


def _frame(matrix: Any, rows: str, columns: str | None = None) -> pd.DataFrame:
    row_names, column_names = (matrix[axis].to_numpy().tolist() for axis in matrix.dims)
    return pd.DataFrame(
        matrix.to_numpy(),
        index=pd.Index(row_names, name=rows),
        columns=pd.Index(column_names, name=columns),
    )


def _regions(codes: pd.Series, individuals: pd.Index) -> pd.Series:
    names = {code: name for name, *spellings in _REGIONS for code in spellings}
    regions = pd.Categorical([names[code] for code in codes], [name for name, *_ in _REGIONS])
    return pd.Series(regions, index=individuals, name="region")
