"""What the jackknife and the bootstrap return."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from lecturekit.arrays import Array, Data
from lecturekit.inputs import check_choice, check_share
from lecturekit.resampling import intervals
from lecturekit.resampling.design import Design
from lecturekit.summary import Summarised, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Bootstrap", "Interval", "Jackknife"]

METHODS = {"percentile": "percentile", "basic": "basic", "normal": "normal", "bca": "BCa"}
#: A fitted distribution need not centre its replicates on the estimate, which every method but
#: the percentile assumes. A shrinking model shrinks again on each refit, which the basic undoes.
DEFAULT_METHOD = {
    "ordinary": "bca",
    "pairs": "bca",
    "parametric": "percentile",
    "smooth": "percentile",
    "residual": "basic",
}


class Interval(NamedTuple):
    """The ends of a confidence interval: numbers, or one for each value of the statistic."""

    low: Data
    high: Data


@dataclass(frozen=True, repr=False, eq=False)
class Resampled(Summarised):
    """Values are held as a vector and as rounds × values, and shown in the statistic's form."""

    _estimate: Array
    _replicates: Array
    _names: pd.Index | None
    n: int

    @property
    def estimate(self) -> Data:
        """The statistic on the data."""
        return self._shaped(self._estimate)

    @property
    def replicates(self) -> Data:
        """The statistic on each resample, one to a row."""
        return self._stacked(self._replicates)

    @property
    def bias(self) -> Data:
        raise NotImplementedError

    @property
    def standard_error(self) -> Data:
        raise NotImplementedError

    def interval(self, level: float = 0.95, method: str | None = None) -> Interval:
        raise NotImplementedError

    def to_frame(self, level: float = 0.95, method: str | None = None) -> pd.DataFrame:
        """One row for each value: estimate, bias, standard error and the interval's ends."""
        columns = {"estimate": self.estimate, "bias": self.bias}
        columns |= {"standard_error": self.standard_error, **self.interval(level, method)._asdict()}
        return pd.DataFrame({k: np.ravel(v) for k, v in columns.items()}, index=self._names)

    def _shaped(self, values: Array) -> Data:
        if self._estimate.ndim == 0:
            return values.item()
        return values.copy() if self._names is None else pd.Series(values, self._names)

    def _stacked(self, values: Array, rows: pd.Index | None = None) -> Data:
        if self._estimate.ndim == 0:
            return values[:, 0].copy() if rows is None else pd.Series(values[:, 0], rows)
        if rows is None and self._names is None:
            return values.copy()
        return pd.DataFrame(values, rows, self._names)

    def _describe(self, title: str, method: str, notes: list[str]) -> Summary:
        estimates, errors = np.ravel(self.estimate), np.ravel(self.standard_error)
        try:
            ends = zip(*map(np.ravel, self.interval()), strict=True)
            spans = [f"{low:.4g} to {high:.4g}" for low, high in ends]
        except ValueError as reason:
            spans, notes = ["none"] * len(errors), [*notes, str(reason)]
        if not errors.all():
            notes.append("A standard error of 0 means only that no resample changed the value.")
        if self._estimate.ndim == 0:
            facts = {"Estimate": f"{estimates[0]:.4g}", "Standard error": f"{errors[0]:.3g}"}
            return Summary(title, facts | {f"95% {method} interval": spans[0]}, notes)
        names: Any = range(len(errors)) if self._names is None else self._names
        facts = {
            str(name): f"{value:.4g}, standard error {error:.3g}, 95% {method} interval {span}"
            for name, value, error, span in zip(names, estimates[:8], errors, spans, strict=False)
        }
        more = [f"All {len(errors)} values are in .to_frame()."] * (len(errors) > 8)
        return Summary(title, facts, [*notes, *more])


@dataclass(frozen=True, repr=False, eq=False)
class Jackknife(Resampled):
    """A statistic with each observation left out in turn; row i of ``replicates`` omits i."""

    _labels: pd.Index | None

    @property
    def replicates(self) -> Data:
        """The statistic without each observation."""
        return self._stacked(self._replicates, self._labels)

    @property
    def bias(self) -> Data:
        """(n − 1) times the gap between the mean of the replicates and the estimate."""
        return self._shaped(-self._influence.mean(axis=0))

    @property
    def standard_error(self) -> Data:
        """The root of (n − 1)/n times the replicates' sum of squares."""
        return self._shaped(np.sqrt((self.n - 1) / self.n) * intervals.spread(self._replicates))

    @property
    def influence(self) -> Data:
        """How hard each observation pulls the estimate up: (n − 1)(estimate − replicate)."""
        return self._stacked(self._influence, self._labels)

    @property
    def pseudo_values(self) -> Data:
        """The estimate plus each influence. Their mean is the estimate less its bias."""
        return self._stacked(self._estimate + self._influence, self._labels)

    @property
    def _influence(self) -> Array:
        return (self.n - 1) * (self._estimate - self._replicates)

    def interval(self, level: float = 0.95, method: str | None = None) -> Interval:
        """The estimate less its bias, ± a ``"t"`` (default) or ``"normal"`` quantile × SE."""
        shares = intervals.tails(check_share(level, "level"))
        method = check_choice("t" if method is None else method, "method", ("t", "normal"))
        reach = stdtrit(self.n - 1, shares) if method == "t" else ndtri(shares)
        ends = self._estimate - np.ravel(self.bias) + reach * np.ravel(self.standard_error)
        return Interval(*map(self._shaped, ends))

    def plot(self) -> "Figure":
        """The statistic without each observation; for a vector, each value's interval."""
        from lecturekit import plots

        return plots.jackknife(self)

    def _summary(self) -> Summary:
        notes = []
        if self.n > 6 and any(1 < len(np.unique(column)) <= 3 for column in self._replicates.T):
            notes.append(
                "The replicates take at most three values. If the statistic is a median or "
                "another quantile, this standard error is unreliable: use the bootstrap."
            )
        return self._describe(f"Jackknife of {self.n} observations", "t", notes)


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Resampled):
    """A statistic on each of many resamples.

    Attributes
    ----------
    kind
        How the resamples were drawn.
    dropped
        The number of resamples left out because the statistic was not finite on them.
    """

    kind: str
    dropped: int
    _design: Design
    _left_out: Callable[[], Array]

    @property
    def bias(self) -> Data:
        """The mean of the replicates less the estimate."""
        return self._shaped((self._replicates - self._estimate).mean(axis=0))

    @property
    def standard_error(self) -> Data:
        """The standard deviation of the replicates."""
        return self._shaped(intervals.standard_deviation(self._replicates))

    def interval(self, level: float = 0.95, method: str | None = None) -> Interval:
        """A confidence interval for each value of the statistic.

        With ``groups``, ``strata`` or ``block``, a long table may hold few independent units, so
        the interval is widened as Student's t widens a normal one.

        Parameters
        ----------
        method : "percentile", "basic", "normal" or "bca"
            By default BCa for the ordinary and pairs bootstraps, percentile for the parametric
            and smooth, and basic for the residual bootstrap.
        """
        level = check_share(level, "level")
        method = DEFAULT_METHOD[self.kind] if method is None else method
        method = check_choice(method.lower() if method == "BCa" else method, "method", METHODS)
        if (len(self._replicates) + 1) * (1 - level) < 2 - 1e-9 and method != "normal":
            raise ValueError(
                f"{len(self._replicates)} replicates do not reach the ends of an interval of "
                f"level {level:g}. Set B to at least {np.ceil(2 / (1 - level) - 1 - 1e-6):.0f}."
            )
        ends = self._ends(level, method)
        if not self._design.is_plain:
            centre = self._ends(0, method)
            factor = intervals.widening(level, self._design.units, self._design.strata)
            ends = centre + factor * (ends - centre)
        return Interval(*map(self._shaped, ends))

    def _ends(self, level: float, method: str) -> Array:
        if method == "percentile":
            return intervals.percentile(self._replicates, level)
        if method == "bca":
            return intervals.bca(self._estimate, self._replicates, level, self._acceleration)
        formula = intervals.basic if method == "basic" else intervals.normal
        return formula(self._estimate, self._replicates, level)

    @cached_property
    def _acceleration(self) -> Array:
        left_out = self._left_out()
        if not np.isfinite(left_out).all():
            raise ValueError(
                "There is no BCa interval, because the statistic is not finite when one of the "
                'observations, groups or blocks is left out. Use method="percentile".'
            )
        return intervals.acceleration(left_out)

    def plot(self) -> "Figure":
        """The replicates, the estimate and its interval; for a vector, each value's interval."""
        from lecturekit import plots

        return plots.bootstrap(self)

    def _summary(self) -> Summary:
        B = len(self._replicates)
        sample = f"{self.n} observations{self._design.describe()}"
        title = f"{self.kind.capitalize()} bootstrap of {sample}, {B} resamples"
        notes = [f"The statistic was not finite on {self.dropped} more."] * (self.dropped > 0)
        return self._describe(title, METHODS[DEFAULT_METHOD[self.kind]], notes)
