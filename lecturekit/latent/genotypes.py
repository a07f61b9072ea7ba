"""Genotypes as one byte each, and the blocks in which they become floating-point numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import Matrix, require_memory

MISSING = -1
#: Genotypes worked on at a time; as floats they still fit in the processor's cache.
BLOCK_NUMBERS = 2**16


def blocks(m: int, n: int, *, least: int = 1) -> Iterator[slice]:
    """Split ``m`` SNPs of ``n`` individuals into runs of at least ``least``."""
    size = max(least, BLOCK_NUMBERS // n)
    return (slice(start, start + size) for start in range(0, m, size))


def genotype_counts(G: Array) -> Array:
    """How many individuals have 0, 1 and 2 copies of each SNP's allele: SNPs × 3."""
    counts = np.empty((len(G), 3), dtype=int)
    for rows in blocks(*G.shape):
        for copies in range(3):
            counts[rows, copies] = (G[rows] == copies).sum(axis=1, dtype=np.int32)
    return counts


def mean_genotypes(counts: Array) -> Array:
    """Each SNP's mean over the individuals with a call; 0 if there are none."""
    return counts @ np.arange(3) / np.maximum(counts.sum(axis=1), 1)


def varies(counts: Array) -> Array:
    """Whether each SNP has at least two different genotypes."""
    return np.count_nonzero(counts, axis=1) > 1


def as_genotypes(G: Data) -> Matrix:
    """Read SNPs × individuals as int8. NaN, ``pd.NA``, masked entries and −1 are missing."""
    labels = (G.index, G.columns) if isinstance(G, pd.DataFrame) else (None, None)
    table = _as_table(G)
    m, n = table.shape
    # Bytes that are already in order are checked where they lie.
    in_place = type(table) is np.ndarray and table.dtype == np.int8 and table.flags.c_contiguous
    if not in_place:
        require_memory(m * n, f"G, with {m:,} SNPs of {n:,} individuals,", "Use fewer SNPs.")
    values = table if in_place else np.empty((m, n), dtype=np.int8)
    for rows in blocks(m, n, least=2048):
        calls = _as_calls(table.iloc[rows] if isinstance(table, pd.DataFrame) else table[rows])
        if (
            calls.min() < MISSING
            or calls.max() > 2
            or (calls.dtype.kind == "f" and np.any(calls % 1))
        ):
            raise ValueError(_wrong_code(calls, rows.start, labels))
        if not in_place:
            values[rows] = calls
    return Matrix(values, *labels)


def _as_table(G: Data) -> Any:
    if hasattr(G, "tocsr"):
        G = G.tocsr()
    elif isinstance(G, pd.DataFrame):
        kinds = set(G.dtypes)
        G = G.to_numpy() if len(kinds) == 1 and isinstance(kinds.pop(), np.dtype) else G
    elif not np.ma.isMaskedArray(G):
        try:
            G = np.asarray(G)
        except ValueError:
            raise ValueError("G must be a table whose rows have equal length.") from None
    if len(G.shape) != 2 or 0 in G.shape:
        raise ValueError(f"G must be a table of SNPs × individuals, but its shape is {G.shape}.")
    return G


def _as_calls(block: Any) -> Array:
    block = block.toarray() if hasattr(block, "toarray") else block
    if type(block) is np.ndarray and block.dtype.kind in "iu":
        return block
    try:
        if isinstance(block, pd.DataFrame) or block.dtype == object:
            block = pd.DataFrame(block).astype("Float64").to_numpy(dtype=float, na_value=np.nan)
        calls = np.ma.filled(block.astype(float, casting="same_kind"), np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"G must hold numbers ({error}). Code each genotype as 0, 1 or 2 copies of one allele."
        ) from None
    return np.where(np.isnan(calls), MISSING, calls)


def _wrong_code(calls: Array, first_row: int, labels: tuple[Any, Any]) -> str:
    i, j = np.argwhere(~np.isin(calls, (MISSING, 0, 1, 2)))[0].tolist()
    row, column = (
        k if names is None else names[k : k + 1].tolist()[0]
        for k, names in zip((first_row + i, j), labels, strict=True)
    )
    return (
        f"G has the code {calls[i, j]:g} at row {row!r}, column {column!r}. A genotype is 0, 1 or "
        "2. Recode a missing call as -1 or NaN, and round an imputed dosage."
    )
