"""The F test of rows against estimated latent variables, shared by the linear latent models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lecturekit.arrays import Array, Data, row_squares, unit_rows
from lecturekit.inputs import Matrix, as_design, check_count
from lecturekit.jackstraw.engine import Plan
from lecturekit.significance.linear import model_basis, nested_f
from lecturekit.summary import listing


@dataclass(frozen=True, eq=False)
class Association:
    """Which of ``r`` latent variables are tested (counted from 0), and the covariates' basis."""

    r: int
    tested: list[int]
    covariates: Array

    @classmethod
    def read(
        cls, Y: Matrix, r: int, components: int | Sequence[int] | None, covariates: Data
    ) -> Self:
        """Check the caller's arguments."""
        m, n = Y.values.shape
        basis = model_basis(as_design(covariates, "covariates", Y).values, "covariates")
        c = basis.shape[1]
        if n - 2 - c < 1:
            raise ValueError(
                f"Y has {n} columns, but an intercept, a component and {c} covariates leave the "
                f"noise no degrees of freedom. At least {c + 3} columns are needed."
            )
        why = (
            f"The test needs more rows than components, and the noise needs a degree of freedom: "
            f"r ≤ m − 1 = {m - 1} and r ≤ n − 2 − covariates = {n - 2 - c}."
        )
        check_count(r, "r", 1, min(m - 1, n - 2 - c), why)
        chosen = range(1, r + 1) if components is None else np.ravel(components).tolist()
        why = f"Components are numbered from 1 to r = {r}."
        tested = sorted({check_count(k, "Each of components", 1, r, why) - 1 for k in chosen})
        if not tested:
            raise ValueError(f"components is empty. {why}")
        return cls(r, tested, basis)

    def check_estimate(self, latent: Array, sizes: Array | None = None) -> None:
        """Refuse latent variables that are not all there, or that repeat the covariates."""
        if sizes is not None and (rank := int(np.sum(sizes > 1e-12 * sizes[0]))) < self.r:
            raise ValueError(f"r is {self.r}, but the rows of Y span only {rank}. Lower r.")
        model_basis(np.hstack([self.covariates, latent.T]), "the latent variables and covariates")

    def f(self, rows: Array, latent: Array, *, orthonormal: bool = False) -> Array:
        """F for centred ``rows`` against centred ``latent``, r × n. Both may be stacked."""
        order = [k for k in range(self.r) if k not in self.tested] + self.tested
        terms = latent[..., order, :].mT
        if self.covariates.size or not orthonormal:
            known = np.broadcast_to(self.covariates, (*terms.shape[:-1], self.covariates.shape[1]))
            terms = np.linalg.qr(np.concatenate([known, terms], axis=-1))[0]
        return nested_f(rows, terms, len(self.tested))

    def describe(
        self, m: int, n: int, names: Sequence[str], rows: str = "rows", columns: str = "columns"
    ) -> str:
        """What is tested against what, in words."""
        c = self.covariates.shape[1]
        adjusted = [name for k, name in enumerate(names) if k not in self.tested]
        adjusted += [f"{c} covariate{'s' * (c > 1)}"] * (c > 0)
        tested = listing([names[k] for k in self.tested])
        text = f"Jackstraw of {m} {rows} against {tested} of {n} {columns}"
        return text + (f", adjusted for {listing(adjusted)}" if adjusted else "")


def keeping_covariates(plan: Plan, basis: Array) -> Plan:
    """Shuffle only what the covariates' ``basis`` leaves: a true null may still follow them."""

    def shuffle_residuals(rows: Array, rng: np.random.Generator) -> Array:
        residuals = rows - rows @ basis @ basis.T
        shuffled = plan.shuffler(residuals, rng)
        shuffled = unit_rows(shuffled - shuffled @ basis @ basis.T)
        return rows - residuals + shuffled * np.sqrt(row_squares(residuals))[..., None]

    return replace(plan, shuffler=shuffle_residuals) if basis.size else plan
