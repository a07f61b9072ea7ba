"""Reuse the positions of a figure's axes: finding them is a third of the time to draw it."""

import re
from collections.abc import Hashable

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.transforms import Bbox

from lecturekit.plots.style import Chart, styled


class Layouts:
    """Draws figures, laying out only the first of those whose labels need the same room."""

    def __init__(self) -> None:
        self._positions: dict[Hashable, list[Bbox]] = {}

    @styled
    def png(self, figure: Chart, *, quick: bool = True) -> bytes:
        figure.plain_log_ticks()
        needs = (*figure.get_size_inches(), *map(_room_needed, figure.axes))
        if needs in self._positions and not figure.texts and not figure.legends:
            figure.set_layout_engine("none")
            for ax, position in zip(figure.axes, self._positions[needs], strict=True):
                ax.set_position(position)
        picture = figure.png(quick=quick)
        self._positions[needs] = [ax.get_position(original=True) for ax in figure.axes]
        return picture


def _room_needed(ax: Axes) -> Hashable:
    """The sizes of whatever sticks out of the axes."""
    ticks = [_widest_tick(axis) for axis in (ax.xaxis, ax.yaxis)]
    lines = [len(text.splitlines()) for text in (ax.get_title(), ax.get_xlabel(), ax.get_ylabel())]
    legend = ax.get_legend()
    beside = legend and legend.get_bbox_to_anchor().width == 0
    key = max(len(text.get_text()) for text in legend.texts) if legend and beside else 0
    return (ax.axison, *ticks, *lines, key)


def _widest_tick(axis: Axis) -> str:
    """The longest tick label in view, with 0 for every digit, since digits are equally wide."""
    places, (low, high) = list(axis.get_majorticklocs()), sorted(axis.get_view_interval())
    labels = zip(places, axis.get_major_formatter().format_ticks(places), strict=True)
    shown = (re.sub(r"\d", "0", label) for place, label in labels if low <= place <= high)
    return max(shown, key=len, default="")
