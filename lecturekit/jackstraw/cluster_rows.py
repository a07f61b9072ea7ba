"""What happens to the rows before they are clustered: preprocessing, centring and covariates."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lecturekit.arrays import Array, Data, centre_rows, magnitude, row_squares, unit_rows
from lecturekit.inputs import Matrix, as_design, as_matrix
from lecturekit.jackstraw.association import keeping_covariates
from lecturekit.jackstraw.engine import Plan, plan_rounds
from lecturekit.significance.linear import model_basis


@dataclass(frozen=True, eq=False)
class Rows:
    """The ``raw`` rows that vary, marked in ``kept``, and the steps that prepare them."""

    raw: Array
    kept: Array
    basis: Array
    preprocess: Callable[[Array], Data] | None
    center: bool

    @classmethod
    def of(
        cls, Y: Matrix, covariates: Data, preprocess: Callable[[Array], Data] | None, center: bool
    ) -> Self:
        """Check the settings, and set aside the rows that leave nothing to test."""
        if preprocess is not None and not callable(preprocess):
            raise ValueError(
                f"preprocess must be a function of the matrix, not a {type(preprocess).__name__}. "
                "For a scikit-learn transformer, pass its fit_transform method."
            )
        basis = as_design(covariates, "covariates", Y).values
        rows = cls(Y.values, np.ones(len(Y.values), dtype=bool), basis, preprocess, center)
        rows.freedom(Y.values.shape[1])
        if basis.size:
            rows = replace(rows, basis=model_basis(basis, "covariates"))
        kept = row_squares(rows.residuals(unit_rows(centre_rows(Y.values)))) > 1e-20
        return replace(rows, raw=Y.values[kept], kept=kept)

    def freedom(self, n: int, name: str = "Y") -> int:
        """The degrees of freedom that ``n`` columns leave for the noise."""
        c = self.basis.shape[1]
        if n - 2 - c < 1:
            terms = f"the centre and {c} for covariates" if c else "and one for the centre"
            raise ValueError(
                f"{name} has {n} column{'s' * (n > 1)}, which leave no degrees of freedom for the "
                f"noise: the test spends one on a row's mean{', one on' * bool(c)} {terms}. "
                f"It needs at least {3 + c} columns, and many more to have power."
            )
        return n - 2 - c

    def residuals(self, Y: Array) -> Array:
        """The rows without their means and the covariates' effects."""
        return self._adjusted(centre_rows(Y))

    def prepare(self, raw: Array) -> Array:
        """The matrix that is clustered."""
        Y = raw if self.preprocess is None else self._checked(self.preprocess(raw.copy()))
        return self.residuals(Y) if self.center else self._adjusted(Y)

    def plan(self, s: int | None, B: int | None, shuffle: str) -> Plan:
        """The rounds. A shuffled raw row keeps its mean and the covariates' effects."""
        plan = plan_rounds(self.residuals(self.raw), s=s, B=B, shuffle=shuffle)
        shuffler = keeping_covariates(plan, self.basis).shuffler
        unit = magnitude(self.raw)

        def shuffle_raw(raw: Array, rng: np.random.Generator) -> Array:
            means = raw.mean(axis=-1, keepdims=True) if self.basis.size else 0
            return shuffler((raw - means) / unit, rng) * unit + means

        return replace(plan, shuffler=shuffle_raw)

    def _adjusted(self, Y: Array) -> Array:
        return Y - Y @ self.basis @ self.basis.T if self.basis.size else Y

    def _checked(self, result: Data) -> Array:
        try:
            Y = as_matrix(result, "The result of preprocess").values
        except ValueError as error:
            raise ValueError(
                f"{error} Shuffled rows go through preprocess too, and sign flips can make them "
                "negative, so take any logarithms before the call."
            ) from None
        m, n = self.raw.shape
        if len(Y) != m or (self.basis.size and Y.shape[1] != n):
            raise ValueError(
                f"preprocess turned {m} × {n} values into {len(Y)} × {Y.shape[1]}. "
                "It must keep every row, and with covariates every column."
            )
        self.freedom(Y.shape[1], "The result of preprocess")
        return Y
