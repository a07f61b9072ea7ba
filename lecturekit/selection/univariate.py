"""Five tests of one feature at a time, each computed for all features at once."""

from collections.abc import Callable

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr

from lecturekit.arrays import Array, Data, centre_rows, row_squares, unit_rows
from lecturekit.inputs import Matrix, as_matrix, labelled, require_memory
from lecturekit.selection.columns import (
    by_blocks,
    category_codes,
    contingency,
    correlations,
    expected_counts,
    mutual_information,
    sorted_ranks,
    text_as_codes,
)
from lecturekit.selection.target import as_groups, as_measurement
from lecturekit.significance.result import Significance
from lecturekit.threads import one_thread

__all__ = ["anova", "chi_squared", "kruskal", "mann_whitney", "pearson"]

#: Up to this size of the smaller class, Mann-Whitney p-values are exact, as in SciPy.
EXACT_CLASS_SIZE = 8


@one_thread()
def anova(X: Data, y: Data) -> Significance:
    """Test whether the mean of each feature differs between classes, by the one-way F test.

    It assumes roughly normal noise with one variance in all classes.

    Parameters
    ----------
    X : observations × features
    y : one class label per observation

    Examples
    --------
    >>> import lecturekit as lk
    >>> X = [[1], [2], [3], [4], [5], [6], [7], [8], [9]]
    >>> lk.anova(X, list("aaabbbccc")).statistic.round(6)
    array([27.])
    """
    data = _features(X)
    groups, sizes = as_groups(y, data, "anova")
    N, K = len(groups), len(sizes)
    # The share of each feature's sum of squares that lies between the class means.
    between = np.sum(correlations(data.values, class_basis(groups)) ** 2, axis=0)
    F = f_of_share(between, K - 1, N)
    return _result(data, "ANOVA", "F", F, fdtrc(K - 1, N - K, F), f"{K} classes")


def class_basis(groups: Array) -> Array:
    """Centred orthonormal columns that span the differences between class means."""
    require_memory(32.0 * len(groups) * groups.max(), "Comparing so many classes")
    indicators = np.equal.outer(np.arange(1, groups.max() + 1), groups).astype(float)
    return np.linalg.qr(centre_rows(indicators).T)[0]


@one_thread()
def kruskal(X: Data, y: Data) -> Significance:
    """Test whether each feature tends to be higher in some classes, by Kruskal and Wallis's H.

    It is ANOVA on ranks, so outliers and skew do not matter. Ties share their mean rank.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X = [[1], [2], [3], [4], [5], [6], [7], [8], [9]]
    >>> lk.kruskal(X, list("aaabbbccc")).statistic.round(6)
    array([7.2])
    """
    data = _features(X)
    groups, sizes = as_groups(y, data, "kruskal")
    N, K = len(groups), len(sizes)
    excess, total = _rank_sums(data.values, groups)
    between = (1 / sizes) @ excess**2
    H = (N - 1) * between / np.where(total > 0, total, 1)
    return _result(data, "Kruskal-Wallis", "H", H, chdtrc(K - 1, H), f"{K} classes")


@one_thread()
def mann_whitney(X: Data, y: Data) -> Significance:
    """Test whether each feature tends to be higher in one of two classes (two-sided).

    U counts the pairs in which the first class, in sorted order, has the higher value. The
    p-value is exact for a feature without ties if a class has at most eight members. Otherwise
    it is the normal approximation, corrected for ties and continuity.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.mann_whitney([[1], [2], [3], [4], [5], [6]], list("aaabbb")).pvalues.round(6)
    array([0.1])
    """
    data = _features(X)
    groups, sizes = as_groups(y, data, "mann_whitney")
    if len(sizes) > 2:
        raise ValueError(f"mann_whitney compares two classes, but y has {len(sizes)}. Use kruskal.")
    N, pairs = len(groups), float(sizes[0]) * sizes[1]
    (excess, _), total = _rank_sums(data.values, groups)
    U = pairs / 2 + excess
    sd = np.sqrt(pairs * np.where(total > 0, total, 1) / (N * (N - 1)))
    p = np.minimum(1, 2 * ndtr((0.5 - np.abs(excess)) / sd))
    untied = np.flatnonzero(total == (N**3 - N) / 12)
    if sizes.min() <= EXACT_CLASS_SIZE and untied.size:
        p[untied] = _exact_pvalues(data.values, groups, U, untied)
    return _result(data, "Mann-Whitney", "U", U, p, "2 classes")


def _rank_sums(X: Array, groups: Array) -> tuple[Array, Array]:
    """Each class's sum of centred ranks (classes × features), and their total sum of squares."""
    N, K = len(groups), groups.max() + 1

    def of_block(rows: Array) -> Array:
        order, ranks = sorted_ranks(rows)
        centred = ranks - (N + 1) / 2
        cells = groups.take(order) + K * np.arange(len(rows))[:, None]
        sums = np.bincount(cells.ravel(), centred.ravel()).reshape(-1, K)
        return np.vstack([sums.T, row_squares(centred)])

    sums = by_blocks(of_block, X)
    return sums[:-1], sums[-1]


def _exact_pvalues(X: Array, groups: Array, U: Array, columns: Array) -> Array:
    from scipy.stats import mannwhitneyu

    # Features with the same U have the same p-value, so one of each is enough.
    _, one_of_each, copies = np.unique(U[columns], return_index=True, return_inverse=True)
    few = X[:, columns[one_of_each]]
    return mannwhitneyu(few[groups == 0], few[groups == 1], method="exact").pvalue[copies]


@one_thread()
def chi_squared(X: Data, y: Data, *, cautious: bool = True) -> Significance:
    """Test whether each categorical feature is independent of the class, by Pearson's χ².

    Every distinct value of a feature, number or text, is a category. There is no continuity
    correction. scikit-learn's ``chi2`` is another test, for features that are counts.

    If a table expects fewer than 5 in some cell, one or two rare observations can make χ² huge.
    A p-value of 0.05 or less from such a table is therefore raised to that of the likelihood-ratio
    test, if that is larger. ``cautious=False`` gives the textbook p-value throughout.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X = [["AB"]] * 20 + [["AA"]] * 10 + [["BB"]] * 10
    >>> print(f"{lk.chi_squared(X, [0] * 20 + [1] * 20).pvalues[0]:.0e}")
    2e-09
    """
    data = _features(X if isinstance(X, Matrix) else text_as_codes(X))
    groups, sizes = as_groups(y, data, "chi_squared")

    def of_block(rows: Array) -> Array:
        observed = contingency(category_codes(rows), groups)
        expected = expected_counts(observed)
        chi2 = np.sum((observed - expected) ** 2 / np.where(expected > 0, expected, 1), axis=(1, 2))
        thin = np.any((expected > 0) & (expected < 5), axis=(1, 2))
        G = np.where(thin, 2 * len(groups) * mutual_information(observed), np.inf)
        return np.array([chi2, G, observed.any(axis=2).sum(axis=1)])

    chi2, G, levels = by_blocks(of_block, data.values)
    _require_categories(data, levels)
    df = np.maximum(levels - 1, 1) * (len(sizes) - 1)
    p = chdtrc(df, chi2)
    raised = cautious & (p <= 0.05) & (chi2 > G)
    p[raised] = chdtrc(df[raised], G[raised])
    note = f"{raised.sum()} small p-values rested on expected counts below 5, and were raised."
    notes = (note,) if raised.any() else ()
    return _result(data, "Chi-squared", "chi2", chi2, p, f"{len(sizes)} classes", notes)


def _require_categories(data: Matrix, levels: Array) -> None:
    j, N = int(levels.argmax()), len(data.values)
    if levels[j] > max(3, N / 2):
        name = j if data.columns is None else data.columns.tolist()[j]
        raise ValueError(
            f"chi_squared needs categories, but column {name!r} of X has {levels[j]:.0f} distinct "
            f"values in {N} rows. Use anova or kruskal, or bin it with pandas.qcut."
        )


@one_thread()
def pearson(X: Data, y: Data) -> Significance:
    """Test each feature for a linear association with a numeric target (two-sided).

    The statistic is the correlation r. Two classes count as 0 and 1, in sorted order.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.pearson([[1], [2], [3], [4]], [1.0, 3.0, 2.0, 4.0]).statistic.round(6)
    array([0.8])
    """
    data = _features(X)
    target = unit_rows(centre_rows(as_measurement(y, data)))
    N, (r,) = len(target), correlations(data.values, target[:, None])
    return _result(data, "Pearson", "r", r, fdtrc(1, N - 2, f_of_share(r**2, 1, N)), "the target")


def f_of_share(explained: Array, terms: int, N: int) -> Array:
    """The F statistic of ``terms`` variables that explain this share of the variance."""
    return (explained / terms) / (np.maximum(1 - explained, 1e-14) / (N - 1 - terms))


def _features(X: Data) -> Matrix:
    return X if isinstance(X, Matrix) else as_matrix(X, "X")


def _result(
    data: Matrix,
    test: str,
    symbol: str,
    statistic: Array,
    p: Array,
    against: str,
    notes: tuple[str, ...] = (),
) -> Significance:
    N, m = data.values.shape
    return Significance(
        statistic=labelled(statistic, data.columns, name=symbol),
        pvalues=labelled(p, data.columns, name="p"),
        tested=f"{test} test of {m} feature{'s' * (m > 1)} against {against} in {N} observations",
        notes=notes,
    )


TESTS: dict[str, Callable[[Data, Data], Significance]] = {
    test.__name__: test for test in (anova, kruskal, mann_whitney, chi_squared, pearson)
}
