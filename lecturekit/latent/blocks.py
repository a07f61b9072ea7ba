"""Several tables of variables measured on the same observations, checked and reduced."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg

from lecturekit.arrays import Array, Data, row_squares
from lecturekit.inputs import Matrix, aligned, as_matrix, check_count
from lecturekit.latent.decomposition import GRAM_RANGE, leading_svd
from lecturekit.latent.pca import prepare_rows


@dataclass(frozen=True, eq=False)
class Block:
    """A table, of which ``m`` rows vary; ``Y``, centred and divided by ``unit``; its top scores."""

    data: Matrix
    m: int
    Y: Array
    unit: float
    scores: Array
    singular_values: Array

    @property
    def rank(self) -> int:
        """The number of components taken as signal."""
        return len(self.scores)

    @property
    def threshold(self) -> float:
        """Midway between the last singular value of the signal and the first of the noise."""
        return float(self.singular_values[self.rank - 1 : self.rank + 1].mean())

    @property
    def total(self) -> float:
        """The sum of squares."""
        return float(np.sum(self.singular_values**2))

    def squares_along(self, directions: Array) -> Array:
        """The sum of squares along each of ``directions``, r × n, which may be stacked."""
        return row_squares(directions @ self.Y.T)


def read_blocks(blocks: Sequence[Data], ranks: Sequence[int], scale: bool) -> list[Block]:
    """Check the blocks, put their columns in one order, and find the top scores of each."""
    if not isinstance(blocks, list | tuple) or len(blocks) < 2:
        raise ValueError(
            "blocks must be a list of at least two tables, each variables × observations."
        )
    if np.shape(ranks) != (len(blocks),):
        raise ValueError(
            f"ranks must give one number for each of the {len(blocks)} blocks, not {ranks!r}. "
            "parallel_analysis(block).r suggests one."
        )
    tables = _same_columns([as_matrix(block, f"blocks[{k}]") for k, block in enumerate(blocks)])
    return [_reduce(tables[k], rank, scale, k) for k, rank in enumerate(ranks)]


def _same_columns(tables: list[Matrix]) -> list[Matrix]:
    counts = [table.values.shape[1] for table in tables]
    if len(set(counts)) > 1:
        raise ValueError(
            f"The blocks must have the same observations in their columns, but they have {counts} "
            "columns. If the observations are in the rows, transpose each block."
        )
    labels = next((table.columns for table in tables if table.columns is not None), None)
    matched = []
    for k, table in enumerate(tables):
        if table.columns is not None:
            places = pd.Series(range(counts[k]), index=table.columns)
            order = aligned(places, f"blocks[{k}].T", labels, counts[k], "the other blocks")
            table = Matrix(table.values[:, order.to_numpy()], table.rows, labels)
        matched.append(table)
    return matched


def _reduce(data: Matrix, rank: int, scale: bool, k: int) -> Block:
    n = data.values.shape[1]
    m = int(np.any(data.values != data.values[:, :1], axis=1).sum())
    most = min(m, n - 1)
    if most < 2:
        raise ValueError(
            f"blocks[{k}] needs at least 2 rows that vary and 3 columns, but it has {m} and {n}."
        )
    why = f"{m} varying rows of {n} columns have {most} components; one must be left for noise."
    check_count(rank, f"ranks[{k}]", 1, most - 1, why)
    Y, unit = prepare_rows(data.values, scale)
    d = all_singular_values(Y, rank)[:most]
    if (spanned := int(np.sum(d > 1e-9 * d[0]))) < rank:
        raise ValueError(f"ranks[{k}] is {rank}, but the rows of that block span only {spanned}.")
    return Block(data, m, Y, unit, leading_svd(Y, rank)[1], d)


def all_singular_values(Y: Array, rank: int) -> Array:
    """From the smaller Gram matrix, unless that would blur the first value after ``rank``."""
    gram = Y.T @ Y if len(Y) > Y.shape[1] else Y @ Y.T
    d = np.sqrt(np.maximum(np.linalg.eigvalsh(gram)[::-1], 0))
    return d if d[rank] > GRAM_RANGE * d[0] else linalg.svdvals(Y)
