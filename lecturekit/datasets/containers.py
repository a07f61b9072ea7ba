"""The frozen objects that the loaders return, and their notebook summary."""

from collections.abc import Sized
from dataclasses import dataclass, fields

import pandas as pd

from lecturekit.summary import Summarised, Summary


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Summarised):
    """What every data set says about itself.

    Attributes
    ----------
    title, description : str
        What was measured, and on whom.
    citation : str
        The paper to cite.
    source, licence : str
        Where this copy comes from, and on what terms.
    """

    title: str
    description: str
    citation: str
    source: str
    licence: str

    def _summary(self) -> Summary:
        own_fields = fields(self)[len(fields(Dataset)) :]
        contents = {f".{field.name}": _outline(getattr(self, field.name)) for field in own_fields}
        credit = {"Cite": self.citation, "Source": f"{self.source} ({self.licence})"}
        return Summary(self.title, {"About": self.description, **contents, **credit})


def _outline(value: Sized) -> str:
    if isinstance(value, pd.DataFrame):
        rows, columns = value.index.name or "row", value.columns.name or "column"
        return f"{value.shape[0]} {rows}s × {value.shape[1]} {columns}s"
    if not isinstance(value, pd.Series):
        return f"{len(value)} entries"
    if isinstance(value.dtype, pd.CategoricalDtype):
        counts = value.value_counts(sort=False)
        if len(counts) > 7:
            return f"{value.name}: {len(counts)} classes"
        return f"{value.name}: " + ", ".join(f"{label} ({n})" for label, n in counts.items())
    return f"{value.name}: {len(value)} values"


@dataclass(frozen=True, eq=False, repr=False)
class Features(Dataset):
    """Observations × features, with no target."""

    X: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Supervised(Features):
    """Observations × features, and a target for each observation."""

    y: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class Annotated(Supervised):
    """A supervised data set whose features have longer names too."""

    gene_names: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class TrainTest(Supervised):
    """A supervised data set with the test set that its authors kept apart."""

    X_test: pd.DataFrame
    y_test: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Features):
    """A sample, and the population that it was drawn from."""

    population: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class PValues(Dataset):
    """The p-values of a published study."""

    pvalues: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class TimeCourse(Dataset):
    """Variables × time points."""

    Y: pd.DataFrame
    time: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class PhasedTimeCourse(TimeCourse):
    """A time course of genes whose cell-cycle phase is known."""

    phase: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class SiteTimeCourse(TimeCourse):
    """A time course of modified sites on proteins."""

    sites: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Genotypes(Dataset):
    """SNPs × individuals, as int8 allele counts with −1 for missing."""

    G: pd.DataFrame
    region: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class LocatedGenotypes(Genotypes):
    """Genotypes of people whose population and place are known."""

    people: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class TwoBlocks(Dataset):
    """Two blocks of variables × observations, measured on the same mice."""

    genes: pd.DataFrame
    lipids: pd.DataFrame
    genotype: pd.Series
    diet: pd.Series

    @property
    def blocks(self) -> list[pd.DataFrame]:
        """Both blocks, genes first."""
        return [self.genes, self.lipids]


@dataclass(frozen=True, eq=False, repr=False)
class Pathways(Dataset):
    """Named sets of proteins."""

    sets: dict[str, frozenset[str]]
    names: pd.Series
