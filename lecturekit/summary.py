"""The short summary that a result shows in a notebook or a terminal."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, ClassVar, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Summary(NamedTuple):
    """What was done, a few rounded facts, and any cautions."""

    title: str
    facts: dict[str, str]
    notes: Sequence[str] = ()


def plain_html(body: str) -> str:
    """Wrap HTML so that a notebook does not read dollar signs in it as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


class Summarised:
    """Base of the result classes, which are frozen dataclasses with ``repr=False``."""

    def _summary(self) -> Summary:
        raise NotImplementedError

    def __repr__(self) -> str:
        title, facts, notes = self._summary()
        lines = [f"  {label}: {value}" for label, value in facts.items()]
        return "\n".join([title, *lines, *(f"  Note: {note}" for note in notes)])

    def _repr_html_(self) -> str:
        title, facts, notes = self._summary()
        cell = '<td style="text-align:left;padding:2px 10px">{}</td>'
        rows = "".join(
            f"<tr>{cell.format(escape(label))}{cell.format(escape(value))}</tr>"
            for label, value in facts.items()
        )
        remarks = "".join(f"<div><i>Note:</i> {escape(note)}</div>" for note in notes)
        table = f'<table style="margin:4px 0;font-size:inherit">{rows}</table>'
        return plain_html(f"<b>{escape(title)}</b>{table}{remarks}")


class Plotted(Summarised):
    """Base of the results that have a figure. ``_figure`` names it in ``lecturekit.plots``."""

    _figure: ClassVar[str]

    def plot(self) -> "Figure":
        """Draw the result."""
        from lecturekit import plots

        return getattr(plots, self._figure)(self)
