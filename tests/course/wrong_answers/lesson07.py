"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np


def uncentred_shares(Y):
    d = np.linalg.svdvals(Y)
    return d**2 / np.sum(d**2)


def uncentred_residuals(Y, r):
    Vt = np.linalg.svd(Y).Vh[:r]
    return Y - Y @ Vt.T @ Vt


WRONG = [
    ("07.1", uncentred_shares, "Centre the rows"),
    ("07.2", lambda B, L, sd, rng: B @ L + rng.normal(0, sd, L.shape[1]), "of its own"),
    ("07.2", lambda B, L, sd, rng: B @ L + rng.normal(0, sd**2, (200, 50)), "standard deviation"),
    ("07.3", uncentred_residuals, "before the SVD"),
    ("07.4", lambda shares, null: np.sum(np.mean(null >= shares, axis=0) <= 0.05), "before it"),
]
