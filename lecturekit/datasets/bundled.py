"""Loaders of the data sets that come with the package and need no network."""

from pathlib import Path

import numpy as np
import pandas as pd

from lecturekit.datasets.containers import (
    Annotated,
    Genotypes,
    PhasedTimeCourse,
    PValues,
    Sample,
    Supervised,
    TrainTest,
    TwoBlocks,
)
from lecturekit.datasets.credits import CREDITS
from lecturekit.inputs import check_choice

FOLDER = Path(__file__).with_name("data")
EXAMPLE_FILES = ("mice.csv", "prostate.tsv")


def diabetes() -> Supervised:
    """Load the diabetes data in their original units.

    Returns
    -------
    Supervised
        - ``X``: 442 patients × 10 features: age, sex, bmi, bp (blood pressure) and the blood
          tests s1 to s6.
        - ``y``: disease progression after a year, a number.
    """
    from sklearn.datasets import load_diabetes  # slow to import, and only two loaders need it

    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    table = X.assign(progression=y).rename_axis(index="patient", columns="feature")
    return Supervised(**CREDITS["diabetes"], y=table.pop("progression"), X=table)


def breast_cancer() -> Supervised:
    """Load the Wisconsin breast cancer data.

    Returns
    -------
    Supervised
        - ``X``: 569 tumours × 30 features.
        - ``y``: categorical, "benign" (357) or "malignant" (212).
    """
    from sklearn.datasets import load_breast_cancer

    source = load_breast_cancer()
    X = pd.DataFrame(source.data, columns=source.feature_names.tolist())
    X = X.rename_axis(index="tumour", columns="feature")
    y = pd.Series(source.target_names[source.target], X.index, "category", "diagnosis")
    return Supervised(**CREDITS["breast_cancer"], X=X, y=y)


def golub() -> Annotated:
    """Load Golub's leukaemia data. ``X.T`` is the lecture's genes × samples matrix.

    Returns
    -------
    Annotated
        - ``X``: 38 patients × 3051 genes, labelled by probe, such as "M27891_at".
        - ``y``: categorical, "ALL" (27) or "AML" (11).
        - ``gene_names``: the 3051 genes' full names, indexed by probe.
    """
    X, y = _labelled("golub", "gene")
    return Annotated(**CREDITS["golub"], X=X, y=y, gene_names=_read("golub_genes")["name"])


def khan() -> TrainTest:
    """Load Khan's four childhood tumours, with the original test set.

    Returns
    -------
    TrainTest
        - ``X``, ``X_test``: 63 and 20 tumours × 2308 genes, labelled V1 to V2308.
        - ``y``, ``y_test``: categorical, "BL", "EWS", "NB" or "RMS".
    """
    X, y = _labelled("khan_train", "gene")
    X_test, y_test = _labelled("khan_test", "gene")
    return TrainTest(**CREDITS["khan"], X=X, y=y, X_test=X_test, y_test=y_test)


def prostate() -> Supervised:
    """Load the prostate cancer data, as first published.

    Returns
    -------
    Supervised
        - ``X``: 97 patients, numbered from 1, × 8 features: lcavol (log cancer volume), lweight
          (log prostate weight), age, lbph (log benign hyperplasia), svi (seminal vesicle
          invasion), lcp (log capsular penetration), gleason and pgg45 (grades of the tumour).
          Patient 32's lweight of 6.108 is probably a typing error, and is left in.
        - ``y``: lpsa, the log of prostate-specific antigen.
    """
    table = _read("prostate", "feature")
    return Supervised(**CREDITS["prostate"], y=table.pop("lpsa"), X=table)


def ozone() -> Supervised:
    """Load the Los Angeles ozone data, complete rows only.

    Returns
    -------
    Supervised
        - ``X``: 203 days × 12 features, all numbers. In R's mlbench they are V1 to V3 (month,
          day_of_month, day_of_week) and V5 to V13 (pressure_height, wind_speed, humidity,
          temp_sandburg, temp_el_monte, inversion_height, pressure_gradient, inversion_temp,
          visibility).
        - ``y``: the day's highest hourly ozone reading, V4 in R.
    """
    table = _read("ozone", "feature")
    return Supervised(**CREDITS["ozone"], y=table.pop("ozone"), X=table)


def law_schools() -> Sample:
    """Load Efron's sample of law schools, and the population it came from.

    Returns
    -------
    Sample
        - ``X``: 15 schools × 2 features, LSAT and GPA, whose correlation is 0.776.
        - ``population``: all 82 schools, whose correlation is 0.760.
    """
    X, population = _read("law_sample", "feature"), _read("law_population", "feature")
    return Sample(**CREDITS["law_schools"], X=X, population=population)


def hedenfalk() -> PValues:
    """Load the p-values on which Storey and Tibshirani (2003) showed the q-value.

    Returns
    -------
    PValues
        - ``pvalues``: a Series with one p-value for each of 3170 genes.
    """
    return PValues(**CREDITS["hedenfalk"], pvalues=_read("hedenfalk")["p"])


def cell_cycle_genes() -> PhasedTimeCourse:
    """Load the elutriation series of the 800 yeast genes that follow the cell cycle.

    Returns
    -------
    PhasedTimeCourse
        - ``Y``: 800 genes × 14 time points, labelled by minute. Log ratios; NaN if missing.
        - ``time``: the 14 minutes, 0 to 390 in steps of 30.
        - ``phase``: categorical, when each gene peaks: "M/G1", "G1", "S", "G2" or "M".
    """
    Y = _read("cell_cycle_genes")
    phase = Y.pop("phase").astype(pd.CategoricalDtype(["M/G1", "G1", "S", "G2", "M"]))
    Y.columns = pd.Index(Y.columns.astype(int), name="time point")
    time = Y.columns.to_series(name="minutes")
    return PhasedTimeCourse(**CREDITS["cell_cycle_genes"], Y=Y, time=time, phase=phase)


def thousand_genomes() -> Genotypes:
    """Load common SNPs (minor allele frequency at least 0.05) of the 1000 Genomes Project.

    Returns
    -------
    Genotypes
        - ``G``: 5666 SNPs × 2504 individuals, int8, with nothing missing. A SNP's label is
          "chromosome:position:reference:alternative" in GRCh37, and they are in genome order.
        - ``region``: categorical, each individual's ancestry: "AFR", "AMR", "EAS", "EUR", "SAS".
    """
    with np.load(FOLDER / "thousand_genomes.npz") as stored:
        packed, snps, regions = stored["genotypes"], stored["snps"], stored["regions"]
    # Each byte holds four genotypes of two bits.
    calls = np.stack([(packed >> shift) & 3 for shift in (0, 2, 4, 6)], axis=-1).view(np.int8)
    individuals = pd.RangeIndex(1, len(regions) + 1, name="individual")
    G = pd.DataFrame(calls.reshape(len(snps), -1), pd.Index(snps, name="SNP"), individuals)
    region = pd.Series(regions, individuals, "category", "region")
    return Genotypes(**CREDITS["thousand_genomes"], G=G, region=region)


def blood_cells() -> Supervised:
    """Load single-cell gene expression of blood cells.

    Returns
    -------
    Supervised
        - ``X``: 700 cells × 765 genes; each gene was logged and scaled. To cluster the cells,
          pass ``X`` as it is: its rows are what gets clustered and tested.
        - ``y``: categorical, one of ten cell types, assigned by likeness to purified cells.
    """
    X, y = _labelled("blood_cells", "gene")
    return Supervised(**CREDITS["blood_cells"], X=X, y=y)


def nutrimouse() -> TwoBlocks:
    """Load two kinds of measurement on the same 40 mice.

    Returns
    -------
    TwoBlocks
        - ``genes``: 120 genes × 40 mice.
        - ``lipids``: 21 fatty acids × 40 mice, in percent.
        - ``blocks``: the list ``[genes, lipids]``.
        - ``genotype``: categorical, "ppar" (lacking PPARα) or "wt" (wild type).
        - ``diet``: categorical, the oil in the feed: "coc", "fish", "lin", "ref" or "sun".
    """
    genes, genotype = _labelled("nutrimouse_genes", "gene")
    lipids, diet = _labelled("nutrimouse_lipids", "lipid")
    return TwoBlocks(
        **CREDITS["nutrimouse"], genes=genes.T, lipids=lipids.T, genotype=genotype, diet=diet
    )


def example_file(name: str = "mice.csv") -> Path:
    """Return the path of a file to practise `read_table` on.

    Parameters
    ----------
    name : {"mice.csv", "prostate.tsv"}
        The first is `nutrimouse`'s genes as a European spreadsheet saves them, with a title,
        one line for each gene, and 23 values removed. The second is `prostate` with R's header.
    """
    return FOLDER / check_choice(name, "name", EXAMPLE_FILES)


def _read(name: str, columns: str | None = None) -> pd.DataFrame:
    table = pd.read_csv(FOLDER / f"{name}.csv.gz", index_col=0)
    return table.rename_axis(columns=columns)


def _labelled(name: str, columns: str) -> tuple[pd.DataFrame, pd.Series]:
    """Read a table whose first column holds classes, and whose others hold numbers."""
    table = _read(name, columns)
    classes = table.iloc[:, 0].astype("category")
    # One array, not one for each column, keeps later work on thousands of columns fast.
    return pd.DataFrame(table.iloc[:, 1:].to_numpy(float), table.index, table.columns[1:]), classes
