"""The test of rows against estimated latent variables: which are tested, and the F statistic."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from lecturekit.arrays import Array, row_squares
from lecturekit.inputs import Matrix, check_count, listing, noise_freedom
from lecturekit.latent.pca import component_names
from lecturekit.significance.linear import nested_f

Components: TypeAlias = int | Sequence[int] | None

COLUMN_MEANS = (
    "The tested components include a difference in column means, which most rows follow. "
    "If it is an artefact, subtract each column's mean first."
)
MIXED = (
    "PC{} and PC{} have similar variance, so each may mix the same latent variables. "
    "Test them together."
)


class Association(NamedTuple):
    """The ``names`` of the latent variables, those ``tested`` (from 0), and ``c`` covariates."""

    names: list[str]
    tested: list[int]
    c: int

    def f(self, rows: Array, latent: Array) -> Array:
        """F against orthonormal ``latent``. Both are centred and free of the covariates."""
        return nested_f(rows, latent, self.tested, rows.shape[1] - 1 - len(latent) - self.c)

    def effects(self, loadings: Array) -> dict[str, Array]:
        """The tested columns of ``loadings``, by name."""
        return {f"loading on {self.names[k]}": loadings[:, k] for k in self.tested}

    def describe(self, data: Matrix, rows: str = "rows", columns: str = "columns") -> str:
        """What is tested against what, in words."""
        (m, n), tested = data.values.shape, [self.names[k] for k in self.tested]
        adjusted = [name for name in self.names if name not in tested]
        adjusted += [f"{self.c} covariate{'s' * (self.c > 1)}"] * (self.c > 0)
        text = f"Jackstraw of {m} {rows} against {listing(tested)} of {n} {columns}"
        return text + (f", adjusted for {listing(adjusted)}" if adjusted else "")


def association(data: Matrix, r: int, components: Components, c: int, prefix: str) -> Association:
    """Check ``r`` and ``components``. The latent variables are named ``prefix`` and a number."""
    m, n = data.values.shape
    why = "The test needs more rows than components, and the noise needs a degree of freedom."
    check_count(r, "r", 1, min(m - 1, noise_freedom(n, 1, c)), why)
    chosen = range(1, r + 1) if components is None else np.ravel(components).tolist()
    why = f"Components are numbered from 1 to r = {r}."
    tested = sorted({check_count(k, "Each of components", 1, r, why) - 1 for k in chosen})
    if not tested:
        raise ValueError(f"components is empty. {why}")
    return Association(component_names(r, prefix), tested, c)


def cautions(loadings: Array, tested: list[int]) -> Iterator[str]:
    """Notes on limits of the test that these rows × components loadings run into."""
    along_means = loadings[:, tested] @ loadings[:, tested].mean(axis=0)
    if along_means.mean() ** 2 > 0.5 * np.mean(along_means**2):
        yield COLUMN_MEANS
    variances = row_squares(loadings.T)
    for k in range(1, len(variances)):
        if (k - 1 in tested) != (k in tested) and variances[k] > 0.8 * variances[k - 1]:
            yield MIXED.format(k, k + 1)
