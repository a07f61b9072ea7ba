"""Everyday charts in the style of the course. Each can draw into ``ax``.

The explorers redraw these at every move of a slider, so they call matplotlib directly. Seaborn
draws the same charts, but takes longer.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lecturekit.arrays import Data
from lecturekit.plots.style import DIVERGING, PALETTE, REFERENCE, Chart, panel, styled

__all__ = ["bars", "heatmap", "histogram", "lines", "scatter"]

Colours = Mapping[Any, str] | None


def _named(series: Data) -> dict[Any, Any]:
    return dict(series.items()) if isinstance(series, Mapping | pd.DataFrame) else {"": series}


def _colour(name: Any, position: int, colors: Colours) -> str:
    return (colors or {}).get(name, PALETTE[position % len(PALETTE)])


def _finish(ax: Axes, keys: dict[Any, Any], xlabel: str, ylabel: str, title: str) -> None:
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)
    keys = {str(name): artist for name, artist in keys.items() if name != ""}
    if len(keys) > 4:
        ax.legend(keys.values(), keys, loc="center left", bbox_to_anchor=(1, 0.5))
    elif keys:
        ax.legend(keys.values(), keys)


@styled
def histogram(
    samples: Data,
    *,
    xlabel: str,
    title: str = "",
    bins: Any = 30,
    density: bool = False,
    marks: Mapping[str, float] | None = None,
    colors: Colours = None,
    ax: Axes | None = None,
) -> Chart:
    """One sample, or a mapping of named samples overlaid. ``marks`` are named vertical lines."""
    figure, ax = panel(ax)
    named = {name: np.ravel(values) for name, values in _named(samples).items()}
    edges = np.histogram_bin_edges(np.concatenate(list(named.values())), bins)
    keys: dict[Any, Any] = {}
    for k, (name, values) in enumerate(named.items()):
        heights = np.histogram(values, edges, density=density)[0]
        alpha = 0.55 if len(named) > 1 else 0.85
        keys[name] = ax.stairs(
            heights, edges, fill=True, color=_colour(name, k, colors), alpha=alpha
        )
    for k, (name, x) in enumerate((marks or {}).items()):
        keys[name] = ax.axvline(x, color=REFERENCE, linestyle=("--", ":", "-.")[k % 3])
    _finish(ax, keys, xlabel, "density" if density else "count", title)
    return figure


@styled
def lines(
    x: Data,
    series: Data,
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    marks: Mapping[str, float] | None = None,
    logx: bool = False,
    colors: Colours = None,
    ax: Axes | None = None,
) -> Chart:
    """One series, or a mapping of named series, against ``x``. ``marks`` are horizontal lines."""
    figure, ax = panel(ax)
    keys: dict[Any, Any] = {}
    for k, (name, y) in enumerate(_named(series).items()):
        marker = "osD^v"[k % 5] if len(x) <= 30 else ""
        (keys[name],) = ax.plot(
            x, np.asarray(y), marker=marker, ms=5, color=_colour(name, k, colors)
        )
    for k, (name, y) in enumerate((marks or {}).items()):
        keys[name] = ax.axhline(y, color=REFERENCE, lw=1.5, linestyle=("--", ":", "-.")[k % 3])
    if logx:
        ax.set_xscale("log")
    elif np.asarray(x).dtype.kind == "i":
        ax.locator_params("x", integer=True)
    _finish(ax, keys, xlabel, ylabel, title)
    return figure


@styled
def scatter(
    x: Data,
    y: Data,
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    groups: Data = None,
    colors: Colours = None,
    ax: Axes | None = None,
) -> Chart:
    """Points, with a colour and shape for each of ``groups``, in the order of ``colors``."""
    figure, ax = panel(ax)
    x, y = np.asarray(x), np.asarray(y)
    labels = np.full(len(x), "") if groups is None else np.asarray(groups)
    present = np.unique(labels).tolist()
    order = dict.fromkeys([*(name for name in colors or {} if name in present), *present])
    keys = {}
    for k, name in enumerate(order):
        (keys[name],) = ax.plot(
            *(x[labels == name], y[labels == name], "os^Dv<>PX*"[k % 10]),
            color=_colour(name, k, colors),
            markersize=7 if len(x) <= 200 else 4.5,
            markeredgewidth=0,
            alpha=0.75,
        )
    _finish(ax, keys, xlabel, ylabel, title)
    return figure


@styled
def bars(
    values: Data,
    *,
    xlabel: str,
    title: str = "",
    marks: Mapping[str, float] | None = None,
    colors: Colours = None,
    ax: Axes | None = None,
) -> Chart:
    """A horizontal bar for each entry of a Series or mapping, from the top down."""
    figure, ax = panel(ax)
    values = pd.Series(values)
    shades = [_colour(name, 0, colors) for name in values.index]
    ax.barh(range(len(values)), values.to_numpy(), color=shades)
    ax.set_yticks(range(len(values)), [str(name) for name in values.index])
    ax.invert_yaxis()
    keys = {n: ax.axvline(x, color=REFERENCE, linestyle="--") for n, x in (marks or {}).items()}
    _finish(ax, keys, xlabel, "", title)
    return figure


@styled
def heatmap(
    Y: Data,
    *,
    xlabel: str = "observation",
    ylabel: str = "variable",
    title: str = "",
    label: str | None = "value",
    limit: float | None = None,
    ax: Axes | None = None,
) -> Chart:
    """A matrix from blue (−``limit``) to red (``limit``). ``label=None`` omits the colour bar."""
    figure, ax = panel(ax)
    values = np.asarray(Y, dtype=float)
    limit = limit or float(np.nanquantile(np.abs(values), 0.99)) or 1.0
    image = ax.imshow(
        values, cmap=DIVERGING, vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest"
    )
    ax.locator_params(integer=True)
    for axis, names in ((ax.yaxis, "index"), (ax.xaxis, "columns")):
        if isinstance(Y, pd.DataFrame) and len(getattr(Y, names)) <= 14:
            ticks = [str(name) for name in getattr(Y, names)]
            axis.set_ticks(range(len(ticks)), ticks)
    if label is not None:
        figure.colorbar(image, ax=ax, label=label)
    _finish(ax, {}, xlabel, ylabel, title)
    return figure
