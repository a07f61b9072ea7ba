import dataclasses
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from lecturekit import datasets, read_table
from lecturekit.datasets.bundled import FOLDER
from lecturekit.datasets.credits import CREDITS
from lecturekit.datasets.download import FILES

SHAPES = {
    "diabetes": {"X": (442, 10), "y": (442,)},
    "breast_cancer": {"X": (569, 30), "y": (569,)},
    "golub": {"X": (38, 3051), "y": (38,), "gene_names": (3051,)},
    "khan": {"X": (63, 2308), "y": (63,), "X_test": (20, 2308), "y_test": (20,)},
    "prostate": {"X": (97, 8), "y": (97,)},
    "ozone": {"X": (203, 12), "y": (203,)},
    "law_schools": {"X": (15, 2), "population": (82, 2)},
    "hedenfalk": {"pvalues": (3170,)},
    "cell_cycle_genes": {"Y": (800, 14), "time": (14,), "phase": (800,)},
    "thousand_genomes": {"G": (5666, 2504), "region": (2504,)},
    "blood_cells": {"X": (700, 765), "y": (700,)},
    "nutrimouse": {"genes": (120, 40), "lipids": (21, 40), "genotype": (40,), "diet": (40,)},
    "yeast": {"Y": (5981, 13), "time": (13,)},
    "hgdp": {"G": (10_000, 929), "region": (929,), "people": (929, 3)},
    "hgdp_subset": {"G": (5000, 159), "region": (159,)},
    "cysteine_optm": {"Y": (848, 6), "time": (6,), "sites": (848, 4)},
    "reactome": {"names": (1653,)},
    "jurkat": {"X": (3381, 10)},
}
NAMES = [
    pytest.param(name, marks=[pytest.mark.case_data(name)] if name in FILES else [])
    for name in CREDITS
]


@cache
def load(name):
    return getattr(datasets, name)()


@pytest.mark.parametrize("name", NAMES)
def test_shapes_and_labels(name):
    data = load(name)
    parts = {part: getattr(data, part) for part in SHAPES[name]}
    assert {part: value.shape for part, value in parts.items()} == SHAPES[name]
    assert all(axis.is_unique for value in parts.values() for axis in value.axes)
    axes = [axis for value in parts.values() if value.ndim == 2 for axis in value.axes]
    for series in (value for value in parts.values() if value.ndim == 1):
        assert series.notna().all()
        assert not axes or any(series.index.equals(axis) for axis in axes)


@pytest.mark.parametrize("name", NAMES)
def test_summary_and_credits(name):
    data = load(name)
    assert data.citation in repr(data) and data.licence in data._repr_html_()
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    (row,) = [line for line in page.splitlines() if line.startswith(f"| `{name}()`")]
    assert all(fact in row for fact in (data.citation, data.source, data.licence))


def test_a_data_set_is_frozen_escaped_and_fresh_each_time():
    data = datasets.prostate()
    with pytest.raises(dataclasses.FrozenInstanceError):
        data.X = None
    assert "&lt;b&gt;x" in dataclasses.replace(data, title="<b>x</b>")._repr_html_()
    data.X.iloc[:, 0] = 0.0
    assert datasets.prostate().X.iloc[:, 0].std() > 1


def test_the_bundled_files_are_small():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 8e6


def test_published_facts():
    law = load("law_schools")
    assert law.X.corr().iloc[0, 1] == pytest.approx(0.776, abs=5e-4)
    assert law.population.corr().iloc[0, 1] == pytest.approx(0.760, abs=5e-4)
    assert (load("hedenfalk").pvalues <= 0.05).sum() == 606
    assert load("prostate").X.loc[32, "lweight"] == pytest.approx(6.108, abs=5e-4)
    assert load("diabetes").X["age"].iloc[0] == 59
    assert load("khan").y.value_counts().to_dict() == {"EWS": 23, "RMS": 20, "NB": 12, "BL": 8}
    assert load("breast_cancer").y.value_counts()["malignant"] == 212
    assert load("ozone").X["month"].is_monotonic_increasing
    assert np.allclose(load("nutrimouse").lipids.sum(), 100, atol=0.1)


def test_labels_belong_to_their_values():
    golub, cells = load("golub"), load("blood_cells")
    means = golub.X.groupby(golub.y).mean()
    assert "Cystatin C" in golub.gene_names[(means.loc["AML"] - means.loc["ALL"]).idxmax()]
    assert cells.X["CD79A"].groupby(cells.y).mean().idxmax() == "CD19+ B"


def test_thousand_genomes_are_unpacked_in_the_order_of_their_labels():
    data = load("thousand_genomes")
    G = data.G.to_numpy()
    assert G.dtype == np.int8 and (G.min(), G.max()) == (0, 2)
    assert np.abs(G.mean(axis=1) / 2 - 0.5).max() <= 0.45
    people = data.G.iloc[::8].T.astype(float)
    centres = people.groupby(data.region).mean()
    nearest = (people @ centres.T - (centres**2).sum(axis=1) / 2).idxmax(axis=1)
    assert (nearest == data.region.astype(str)).mean() > 0.95


@pytest.mark.case_data("hgdp")
def test_hgdp_marks_missing_calls():
    G = load("hgdp").G.to_numpy()
    assert G.dtype == np.int8 and set(np.unique(G[:200])) == {-1, 0, 1, 2}
    calls = np.ma.masked_less(G, 0)
    common = np.abs(calls.mean(axis=1) / 2 - 0.5) <= 0.45
    assert (common & (calls.mask.mean(axis=1) <= 0.05)).sum() == 2981


@pytest.mark.case_data("cysteine_optm", "reactome")
def test_oxidised_sites_match_the_pathways():
    data, pathways = load("cysteine_optm"), load("reactome")
    selected = data.Y[data.sites["selected"]]
    assert (len(selected), len(selected.dropna())) == (758, 437)
    assert pathways.sets["R-MMU-70326"] & set(data.sites["protein"])
    assert pathways.names["R-MMU-70326"] == "Glucose metabolism"


def test_the_example_files_hold_the_bundled_data():
    mice = read_table(datasets.example_file(), transpose=True)
    source = load("nutrimouse")
    assert mice.pop("genotype").tolist() == source.genotype.tolist()
    assert mice.pop("diet").tolist() == source.diet.tolist()
    assert mice.isna().sum().sum() == (mice.to_numpy() != source.genes.T.to_numpy()).sum() == 23
    prostate = read_table(datasets.example_file("prostate.tsv"))
    np.testing.assert_allclose(prostate.drop(columns="lpsa"), load("prostate").X)
