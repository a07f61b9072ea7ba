"""The linear algebra of LFA, for matrices that are only ever seen a block of SNPs at a time."""

from collections.abc import Callable

import numpy as np

from lecturekit.arrays import Array
from lecturekit.latent.decomposition import DENSE_SIZE, iterated_eigenvectors, top_eigenvectors
from lecturekit.latent.genotypes import MISSING, blocks

#: A matrix of up to this many numbers may be held whole.
WHOLE_NUMBERS = 2**24


def gram_matrix(G: Array, means: Array) -> Array:
    """The cross-products of the individuals' centred genotypes, in the precision of ``means``."""
    return _cross_products(lambda snps: _centred(G[snps], means[snps]), G.shape)


def project(G: Array, means: Array, components: Array) -> Array:
    """Each SNP's loadings on the components, which are centred columns."""
    components = np.ascontiguousarray(components, dtype=means.dtype)
    loadings = np.empty((len(G), components.shape[1]), means.dtype)
    for snps in blocks(*G.shape):
        block = G[snps]
        # A SNP's mean has no loading, so only missing calls need it.
        block = _centred(block, means[snps]) if block.min() == MISSING else block
        loadings[snps] = block.astype(means.dtype, copy=False) @ components
    return loadings


def leading_directions(gram: Array, r: int) -> Array:
    """The right singular vectors, as columns, of the matrix whose cross-products are ``gram``."""
    if _is_small(len(gram), r):
        return top_eigenvectors(gram[None], r)[0]
    return iterated_eigenvectors(lambda v: gram @ v.astype(gram.dtype), len(gram), r)


def directions_of_blocks(rows: Callable[[slice], Array], shape: tuple[int, int], r: int) -> Array:
    """The same for the matrix whose ``rows`` are computed on demand."""
    m, n = shape
    if _is_small(n, r) or m * n > WHOLE_NUMBERS:
        return leading_directions(_cross_products(rows, shape), r)
    Z = rows(slice(None))
    return iterated_eigenvectors(lambda v: (Z @ v.astype(Z.dtype)) @ Z, n, r)


def _is_small(n: int, r: int) -> bool:
    return n <= max(DENSE_SIZE, 10 * r)


def _cross_products(rows: Callable[[slice], Array], shape: tuple[int, ...]) -> Array:
    m, n = shape
    # Adding up n × n matrices pays only if each comes from many SNPs.
    parts = map(rows, blocks(m, n, least=min(4 * n, 4096)))
    products = (part.T @ part for part in parts)
    gram = next(products)
    for product in products:
        gram += product
    return gram


def _centred(G: Array, means: Array) -> Array:
    deviations = G.astype(means.dtype)
    deviations -= means[:, None]
    if G.min() == MISSING:
        np.copyto(deviations, 0, where=G == MISSING)
    return deviations
