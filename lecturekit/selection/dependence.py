"""How much each feature shares with the target (relevance) and with others (redundancy)."""

from typing import Protocol

import numpy as np

from lecturekit.arrays import Array, centre_rows, row_squares, unit_rows
from lecturekit.selection.columns import (
    by_blocks,
    category_codes,
    contingency,
    mutual_information,
    shifted_with_lengths,
    sorted_ranks,
    unsorted,
)
from lecturekit.selection.univariate import class_basis, f_of_share


class Dependence(Protocol):
    """One way to measure both, on the same data."""

    #: For how many features it pays to compute the redundancy in one go.
    batch: int
    relevance: Array
    correlation: Array | None

    def redundancy(self, features: Array) -> Array:
        """A row for each of ``features``, and a column for every feature."""


class Correlation:
    """Relevance is the F statistic, and redundancy the absolute correlation."""

    batch = 24

    def __init__(self, X: Array, y: Array, is_classes: bool) -> None:
        is_signed = not is_classes or y.max() == 1
        basis = unit_rows(centre_rows(y * 1.0))[:, None] if is_signed else class_basis(y)
        self.rows, self.lengths = shifted_with_lengths(X.T)
        correlations = self.rows @ basis / self.lengths[:, None]
        #: With the target, or with belonging to the second of two classes.
        self.correlation = correlations[:, 0] if is_signed else None
        #: The share of each feature's variance that the target explains: r², or η² for classes.
        self.explained = row_squares(correlations)
        self.relevance = f_of_share(self.explained, basis.shape[1], len(y))

    def redundancy(self, features: Array) -> Array:
        unit = centre_rows(self.rows[features]) / self.lengths[features, None]
        return np.abs(unit @ self.rows.T) / self.lengths


class GaussianInformation(Correlation):
    """Both are −½ log(1 − r²), the mutual information of two normal variables."""

    def __init__(self, X: Array, y: Array, is_classes: bool) -> None:
        super().__init__(X, y, is_classes)
        self.relevance = self._information(self.explained)

    def redundancy(self, features: Array) -> Array:
        return self._information(super().redundancy(features) ** 2)

    @staticmethod
    def _information(explained: Array) -> Array:
        # The cap gives exact copies one finite value, whatever the rounding.
        return -0.5 * np.log1p(-np.minimum(explained, 1 - 1e-12))


class BinnedInformation:
    """Both are the mutual information of a table of counts, in nats."""

    batch = 1
    correlation: Array | None = None

    def __init__(self, X: Array, y: Array, is_classes: bool, n_bins: int) -> None:
        self.codes = by_blocks(lambda rows: binned(rows, n_bins).T, X)
        self.relevance = self._shared_with(y if is_classes else binned(y[None], n_bins)[0])

    def redundancy(self, features: Array) -> Array:
        return np.array([self._shared_with(self.codes[:, j]) for j in features])

    def _shared_with(self, other: Array) -> Array:
        return by_blocks(lambda rows: mutual_information(contingency(rows, other)), self.codes)


def binned(rows: Array, n_bins: int) -> Array:
    """Cut each row into bins of about equal counts, unless it has at most ``n_bins`` values."""
    codes = category_codes(rows)
    many = codes.max(axis=1) >= n_bins
    if many.any():
        order, ranks = sorted_ranks(rows[many])
        codes[many] = unsorted(((ranks - 0.5) * n_bins / rows.shape[1]).astype(int), order)
    return codes.astype(np.int16)
