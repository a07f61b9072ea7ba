"""One logistic regression for each SNP, all with the same design and fitted together.

The model is genotype ~ Binomial(2, π), with logit π = coefficients @ design.T. It is worked in
h = ½ logit π, because the expected genotype is then 1 + tanh h and its variance ½(1 − tanh² h).
"""

import numpy as np
from scipy.special import xlogy

from lecturekit.arrays import Array
from lecturekit.latent.genotypes import MISSING, blocks
from lecturekit.progress import progress

#: A Newton step that moves no logit further than this cannot lower the likelihood.
SAFE_STEP = 1.75
MOST_STEPS = 100


def regress(
    G: Array, basis: Array, *, tolerance: float = 1e-9, label: str = ""
) -> tuple[Array, Array]:
    """Fit each SNP to an intercept and the centred, orthonormal columns of ``basis``.

    Returns the coefficients, intercept first, and the log-likelihoods. The deviances end within
    about ``tolerance`` of their least. A ``label`` asks for a progress bar.
    """
    m, n = G.shape
    design = np.column_stack([np.ones(n), basis * np.sqrt(n)])
    coefficients, likelihoods = np.empty((m, design.shape[1])), np.empty(m)
    parts = list(blocks(m, n, least=512))
    for rows in progress(parts, len(parts), label) if label else parts:
        coefficients[rows], likelihoods[rows] = _newton(G[rows], design, tolerance)
    coefficients[:, 1:] *= np.sqrt(n)
    return coefficients, likelihoods


def common_likelihood(counts: Array) -> Array:
    """Each SNP's log-likelihood if everyone has the same allele frequency."""
    alleles = counts @ np.array([[2, 0], [1, 1], [0, 2]])
    return xlogy(alleles, alleles / np.maximum(alleles.sum(axis=1, keepdims=True), 1)).sum(axis=1)


def log_likelihood(G: Array, logits: Array) -> Array:
    """Each SNP's Σ g log π + (2 − g) log(1 − π), over the individuals with a call."""
    return np.einsum("ij,ij->i", (G - 1) * (G != MISSING), logits) + _log_variances(G, logits)


def _log_variances(G: Array, logits: Array) -> Array:
    """Σ log π(1 − π), which is what the log-likelihood holds beside Σ (g − 1) logit π."""
    falling = -np.abs(logits)  # so that nothing overflows
    tails = np.exp(falling)
    tails += 1
    np.log(tails, out=tails)
    if G.min() == MISSING:
        np.copyto(falling, 0, where=G == MISSING)
        np.copyto(tails, 0, where=G == MISSING)
    ones = np.ones(G.shape[1])
    return falling @ ones - 2 * (tails @ ones)


def _newton(G: Array, design: Array, tolerance: float) -> tuple[Array, Array]:
    n, k = design.shape
    called = None if G.min() != MISSING else G != MISSING
    products = (design[:, :, None] * design[:, None, :]).reshape(n, k * k)
    if called is None:
        observed, weight = (
            (G - 1).astype(float) @ design,
            np.tile(products.sum(axis=0), (len(G), 1)),
        )
    else:
        observed, weight = (
            ((G - 1) * called).astype(float) @ design,
            called.astype(float) @ products,
        )
    weight += 1e-10 * np.eye(k).ravel()  # keeps steps defined if the design separates genotypes

    # Start from one frequency for everyone, where the first step needs no matrix inverse.
    mean = np.clip(observed[:, 0] / weight[:, 0], 1e-14 - 1, 1 - 1e-14)
    beta = np.zeros((len(G), k))
    beta[:, 0] = 2 * np.arctanh(mean)
    active = np.flatnonzero(np.abs(observed[:, 0]) + 0.5 < weight[:, 0])  # both alleles occur
    step = ((observed - mean[:, None] * weight[:, :k]) * (2 / n / (1 - mean**2))[:, None])[active]
    gain = np.full(len(active), np.inf)
    for _ in range(MOST_STEPS):
        reach = _take_steps(beta, step, active, G, design)
        # Newton's method squares its error, so little is left to gain after a short step.
        active = active[gain * np.minimum(reach + 1e-3, 1) ** 2 > tolerance]
        if not len(active):
            break
        expected = beta[active] / 2 @ design.T
        np.tanh(expected, out=expected)
        if called is not None:
            np.copyto(expected, 0, where=~called[active])
        gradient = observed[active] - expected @ design
        curvature = (weight[active] - np.square(expected, out=expected) @ products) / 2
        step = np.linalg.solve(curvature.reshape(-1, k, k), gradient[..., None])[..., 0]
        gain = np.einsum("ij,ij->i", step, gradient)
    return beta, np.einsum("ij,ij->i", observed, beta) + _log_variances(G, beta @ design.T)


def _take_steps(beta: Array, step: Array, rows: Array, G: Array, design: Array) -> Array:
    """Add each step to ``beta[rows]``, halved until it does not lower the likelihood.

    Returns the most that each whole step would move a logit.
    """
    moves = design.astype(np.float32) @ step.T.astype(np.float32)
    reach = np.abs(moves, out=moves).max(axis=0, initial=0)
    trying, share = np.flatnonzero(reach > SAFE_STEP), 1.0
    if len(trying):
        before = log_likelihood(G[rows[trying]], beta[rows[trying]] @ design.T)
    while len(trying):
        after = log_likelihood(G[rows[trying]], (beta[rows[trying]] + step[trying]) @ design.T)
        step[trying[after < before]] /= 2
        share /= 2
        again = (after < before) & (share * reach[trying] > SAFE_STEP)
        trying, before = trying[again], before[again]
    beta[rows] += step
    return reach
