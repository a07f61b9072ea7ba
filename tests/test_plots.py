"""The figures that seaborn draws show the right numbers, under the user's own names."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import lecturekit as lk

AWKWARD = ["$a^$", "_b", "x" * 40 + "1", "x" * 40 + "2"]


def tick_names(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def test_boruta_boxes_keep_each_feature_apart_and_span_its_rounds():
    history = pd.DataFrame(np.arange(5.0)[:, None] + [10, 30, 20, 0], columns=AWKWARD)
    history.iloc[3:, 3] = np.nan  # rejected after three rounds
    decisions = pd.Series(["tentative", "confirmed", "confirmed", "rejected"], AWKWARD)
    figure = lk.plots.boruta_boxes(history, pd.Series(np.arange(5.0)), decisions)
    (ax,) = figure.axes
    assert tick_names(ax) == ["_b", "x" * 27 + "…", "$a^$", "x" * 27 + "…"]
    boxes = [box for container in ax.containers for box in container]
    assert [box.median.get_xdata()[0] for box in boxes] == [32, 22, 12, 1]
    assert [[cap.get_xdata()[0] for cap in box.caps] for box in boxes][::3] == [[30, 34], [0, 2]]
    assert ax.yaxis_inverted()
    assert figure.png()


def test_mrmr_bars_follow_the_picks():
    history = pd.DataFrame(
        {"feature": AWKWARD, "relevance": [4, 1, 3, 2], "redundancy": [0, 5, 7, 6]}, range(1, 5)
    )
    figure = lk.plots.mrmr_path(history)
    assert [[bar.get_width() for bar in ax.patches] for ax in figure.axes] == [
        [4, 1, 3, 2],
        [0, 5, 7, 6],
    ]
    assert tick_names(figure.axes[0])[:2] == ["1. $a^$", "2. _b"]
    assert figure.png()


def test_a_comparison_draws_the_means_of_its_table():
    X, y = lk.simulate.shifted_means(60, n_relevant=2, n_noise=4, rng=0)
    selectors = {name: lk.MRMR(k) for k, name in enumerate(AWKWARD[:2], 1)}
    result = lk.compare_selectors(selectors, X, y)
    figure, table = result.plot(), result.to_frame()
    assert tick_names(figure.axes[0]) == list(table.index)
    assert figure.axes[0].lines[0].get_xdata() == pytest.approx(table["score"].to_numpy())
    assert figure.png()


def test_a_bubbles_area_is_proportional_to_its_sites():
    proteins = list("abcdefghijkl")
    pathways = {"one": proteins[:6], "two": proteins[4:]}
    result = lk.enrichment({1: proteins[:5], 2: proteins[6:]}, pathways, background=proteins)
    areas, sites = result.plot().axes[0].collections[0].get_sizes(), result.table["sites"]
    assert areas / areas.max() == pytest.approx((sites / sites.max()).to_numpy())


def test_a_figure_looks_the_same_once_a_notebook_has_used_pyplot():
    program = """
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats
shell = InteractiveShell.instance()
import lecturekit as lk
figure = lk.plots.bars({"$a^$": 1}, xlabel="x")
figure.png()  # settles the layout
select_figure_formats(shell, {"png"})
shown = shell.display_formatter.format(figure)[0]["image/png"]
assert shown == figure.png()
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
