"""Over-representation of pathways in clusters."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, hypergeom

import lecturekit as lk


def test_one_table_agrees_with_r():
    result = lk.enrichment(range(30), {"a": range(18, 58)}, background=range(200))
    # fisher.test(matrix(c(12, 18, 28, 142), 2), alternative = "greater")
    assert result.table.loc[0, ["proteins", "expected", "p"]].tolist() == pytest.approx(
        [12, 6, 0.0050179993]
    )


def test_many_tables_agree_with_scipy_and_ignore_unmeasured_proteins():
    rng = np.random.default_rng(0)
    pathways = {k: set(rng.integers(150, size=rng.integers(20, 300)).tolist()) for k in range(15)}
    clusters = {
        k: set(rng.integers(100, size=size).tolist()) for k, size in enumerate([1, 30, 300])
    }
    table = lk.enrichment(clusters, pathways, background=range(100)).table
    counts = [
        (len(own & proteins) - 1, 100, len(proteins & set(range(100))), len(own))
        for own, proteins in product(clusters.values(), pathways.values())
    ]
    p = hypergeom.sf(*np.transpose(counts))
    assert table["p"].tolist() == pytest.approx(p)
    assert table["q"].tolist() == pytest.approx(false_discovery_control(p))


def test_matching_sites_equals_counting_every_possible_draw():
    background, pathway = list("aabbccddefghi"), set("abef")
    options = {"members": list("aabeg"), "pathways": {"x": pathway}, "background": background}
    draws = product(combinations("abcd", 2), combinations("efghi", 2))
    overlaps = np.array([len(pathway & {*many, *few}) for many, few in draws])
    row = lk.enrichment(**options).table.iloc[0]
    assert (row["sites"], row["proteins"]) == (4, 3)
    assert (row["p"], row["expected"]) == pytest.approx((np.mean(overlaps >= 3), overlaps.mean()))
    unmatched = lk.enrichment(**options, match_sites=False).table
    assert unmatched["p"][0] == pytest.approx(hypergeom.sf(2, 9, 4, 4))


def test_a_pathway_of_proteins_with_many_sites_is_not_enriched_in_random_clusters():
    rng = np.random.default_rng(0)
    sites = np.repeat(np.arange(200), np.where(np.arange(200) < 40, 6, 1))
    clusters = {k: rng.choice(sites, 80, replace=False) for k in range(400)}

    def rejected(**options):
        table = lk.enrichment(clusters, {"x": range(20, 50)}, background=sites, **options).table
        return np.mean(table["p"] <= 0.05)

    assert rejected() <= 0.058
    assert rejected(match_sites=False) > 0.5


@pytest.mark.parametrize("members", [[], {}, {1: []}, pd.Series([], dtype=str).groupby([])])
def test_an_empty_set_gives_an_answer_and_a_figure(members):
    result = lk.enrichment(members, {"x": list("abc")}, background=list("abcd"))
    assert (result.to_frame()["q"] == 1).all()
    assert "no members" in repr(result)
    assert result.plot().png().startswith(b"\x89PNG")


def test_grouped_proteins_work_and_names_stay_text():
    proteins = pd.Series(list("abcdefghijkl"))
    pathways = {"$a$": list("abcdef"), "<b>x</b>": list("agh"), "small": list("ab")}
    result = lk.enrichment(proteins.groupby([1] * 6 + [2] * 6), pathways, background=proteins)
    assert result.to_frame().loc[0, ["cluster", "name"]].tolist() == [1, "$a$"]
    assert "1 of 4 pairs" in repr(result)
    labels = result.plot().axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["$a$", "<b>x</b>"]
    assert not labels[0].get_parse_math()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"members": ["z"]}, "'z', which is not in background"),
        ({"members": "abc"}, "must be a list of proteins"),
        ({"background": ["a", np.nan]}, "no protein at row 1"),
        ({"pathways": {"x": list("ABC")}}, "same identifiers"),
        ({"pathways": [["a"]]}, "must be a mapping"),
        ({"min_size": 4}, "lower min_size"),
    ],
)
def test_errors_name_the_cause(options, words):
    usual = {"members": ["a"], "pathways": {"x": list("abc")}, "background": list("abcd")}
    with pytest.raises(ValueError, match=words):
        lk.enrichment(**usual | options)
