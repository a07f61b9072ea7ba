"""Leading singular vectors, at no more cost than they need."""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from lecturekit.arrays import Array, row_squares

#: Up to this size a dense eigensolver beats an iterative one.
DENSE_SIZE = 300
#: A Gram matrix holds squares, so it loses components this much smaller than the first.
GRAM_RANGE = 1e-3


def top_eigenvectors(grams: Array, r: int) -> Array:
    """The ``r`` leading eigenvectors, as columns, of each symmetric matrix in a stack."""
    n = grams.shape[-1]
    solve = linalg.get_lapack_funcs("syevr", (grams,))
    vectors = np.empty((len(grams), n, r))
    for k, gram in enumerate(grams):
        _, vectors[k], _, _, failed = solve(gram.T, range="I", il=n - r + 1, iu=n)
        if failed:
            raise linalg.LinAlgError("The eigenvectors did not converge.")
    return vectors[..., ::-1]


def iterated_eigenvectors(times: Callable[[Array], Array], n: int, r: int) -> Array:
    """The same for one large matrix, known only by what it does to a vector."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    operator = LinearOperator((n, n), matvec=times, dtype=float)
    return eigsh(operator, r, which="LA", v0=np.cos(np.arange(n)), tol=1e-12)[1][:, ::-1]


def leading_svd(Y: Array, r: int) -> tuple[Array, Array]:
    """The ``r`` largest singular values of ``Y``, and their right singular vectors as rows."""
    m, n = Y.shape
    if 2 * r < min(m, n) and (n <= DENSE_SIZE or min(m, n) > DENSE_SIZE):
        if n <= DENSE_SIZE:
            V = top_eigenvectors((Y.T @ Y)[None], r)[0]
        else:
            V = iterated_eigenvectors(lambda v: Y.T @ (Y @ v), n, r)
        d = np.linalg.norm(Y @ V, axis=0)
        if d[-1] > GRAM_RANGE * d[0]:
            return d, fix_signs(V.T)
    # The triangle of a tall matrix has the same singular values and right vectors.
    _, d, Vt = np.linalg.svd(np.linalg.qr(Y, mode="r") if m > n else Y, full_matrices=False)
    return d[:r], fix_signs(Vt[:r])


def changed_components(Y: Array, d: Array) -> Callable[[Array, Array], Array]:
    """A function that gives the leading components of ``Y`` after some rows are replaced.

    ``d`` holds the leading singular values of ``Y``. The function takes row numbers (rounds × s)
    and their replacements (rounds × s × n), and returns rounds × len(d) × n.
    The components are the eigenvectors of YᵀY, a sum over rows, so only s terms change.
    """
    (m, n), r = Y.shape, len(d)
    gram = Y.T @ Y if n <= max(m, DENSE_SIZE) else None

    def from_scratch(rows: Array, new: Array) -> Array:
        changed = Y.copy()
        changed[rows] = new
        return leading_svd(changed, r)[1]

    def by_iteration(rows: Array, new: Array) -> Array:
        old = Y[rows]
        return iterated_eigenvectors(lambda v: gram @ v - v @ old.T @ old + v @ new.T @ new, n, r).T

    def components(rows: Array, new: Array) -> Array:
        if gram is None or d[-1] <= GRAM_RANGE * d[0]:
            return np.stack([*map(from_scratch, rows, new)])
        if n > DENSE_SIZE:
            return np.stack([*map(by_iteration, rows, new)])
        old = Y[rows]
        return top_eigenvectors(gram - old.mT @ old + new.mT @ new, r).mT

    return components


def changed_variances(Y: Array, rows: Array, new: Array, components: Array) -> Array:
    """The sum of squares along each round's ``components`` once ``new`` replaces ``Y[rows]``."""
    whole, removed, added = (row_squares(components @ part.mT) for part in (Y, Y[rows], new))
    return whole - removed + added


def fix_signs(components: Array) -> Array:
    """Make each row's largest entry positive, so that results agree across computers."""
    peaks = np.abs(components).round(12).argmax(axis=1)
    return components * np.where(components[np.arange(len(peaks)), peaks] < 0, -1, 1)[:, None]
