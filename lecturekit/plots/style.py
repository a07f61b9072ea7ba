"""One look for every figure, without touching matplotlib's global settings."""

from collections.abc import Callable
from functools import wraps
from io import BytesIO
from typing import Any, ParamSpec, TypeVar, cast

import matplotlib
from IPython import get_ipython
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatterMathtext, NullFormatter
from PIL import Image

__all__ = ["NON_NULL", "NULL", "PALETTE", "REFERENCE", "SELECTED", "canvas"]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
NULL = "#8c8c8c"
NON_NULL = "#0072b2"
SELECTED = "#e69f00"
REFERENCE = "#222222"
PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442"]
DIVERGING = "RdBu_r"

STYLE: dict[Any, Any] = {
    "font.size": 13,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "legend.fontsize": 12,
    "legend.framealpha": 0.85,
    "legend.edgecolor": "#bbbbbb",
    "lines.linewidth": 2,
    "figure.facecolor": "white",
    # A feature named $a$ stays that text.
    "text.parse_math": False,
}

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")


def styled(draw: Callable[Arguments, Drawn]) -> Callable[Arguments, Drawn]:
    """Run a function that draws in the style of the course."""

    @wraps(draw)
    def in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Drawn:
        with matplotlib.rc_context(STYLE):
            return draw(*args, **kwargs)

    return in_style


class Chart(Figure):
    """A figure that shows itself in a notebook without pyplot."""

    def plain_log_ticks(self) -> None:
        """Label logarithmic axes with plain numbers, since text is never read as mathematics."""
        for axis in (axis for ax in self.axes for axis in (ax.xaxis, ax.yaxis)):
            if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter(NullFormatter())

    @styled
    def draw(self, renderer: Any) -> None:
        self.plain_log_ticks()
        super().draw(renderer)

    def png(self, *, quick: bool = False) -> bytes:
        """The picture; ``quick`` gives up a smaller file for speed."""
        surface = FigureCanvasAgg(self)
        surface.draw()
        picture = Image.frombuffer("RGBA", surface.get_width_height(), surface.buffer_rgba())
        buffer = BytesIO()
        picture.convert("RGB").save(buffer, "png", compress_level=1 if quick else 6)
        return buffer.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"image/png": self.png(), "text/plain": repr(self)}

    def __repr__(self) -> str:
        return "<Figure>"


# Once a notebook has used pyplot, as seaborn does, IPython would crop and lay out a Chart anew.
if (shell := get_ipython()) is not None:
    shell.display_formatter.formatters["image/png"].for_type(Chart, Chart.png)


@styled
def canvas(
    columns: int = 1, rows: int = 1, *, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Chart, Any]:
    """An empty figure and its axes. The default ``size``, in inches, fits on a slide.

    Other ``options`` go to ``Figure.subplots``.
    """
    size = size or (7 if columns == 1 else 10, 3.4 if rows == 1 else 4.8)
    figure = Chart(figsize=size, dpi=100, layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def panel(ax: Axes | None) -> tuple[Chart, Axes]:
    """The given axes with their figure, or new ones."""
    return canvas() if ax is None else (cast(Chart, ax.figure), ax)
