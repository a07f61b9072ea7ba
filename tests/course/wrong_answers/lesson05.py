"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np


def soft(z, alpha):
    return np.sign(z) * np.maximum(np.abs(z) - alpha, 0)


def descent(update):
    def elastic_net(Z, y, alpha, rho):
        beta = np.zeros(Z.shape[1])
        for _ in range(100):
            for j, z in enumerate(Z.T):
                beta[j] = update(np.mean(z * (y - Z @ beta + z * beta[j])), alpha, rho)
        return beta

    return elastic_net


def importance(restore=True, subtract=True):
    def permutation_importance(predict, X, y, rng):
        before, shuffled, rises = np.mean((y - predict(X)) ** 2), X.copy(), []
        for j in range(X.shape[1]):
            shuffled = X.copy() if restore else shuffled
            shuffled[:, j] = rng.permutation(X[:, j])
            rises.append(np.mean((y - predict(shuffled)) ** 2) - subtract * before)
        return rises

    return permutation_importance


def unscaled(Y, threshold):
    return soft(Y @ np.linalg.svd(Y).Vh[0], threshold)


def one_step(Y, threshold):
    return unscaled(Y, threshold) / np.linalg.norm(unscaled(Y, threshold))


WRONG = [
    ("05.1", lambda z, alpha: z * (np.abs(z) > alpha), "hard threshold"),
    ("05.1", lambda z, alpha: np.maximum(z - alpha, 0), "Negative values"),
    ("05.1", lambda z, alpha: z - alpha * np.sign(z), "stop at 0"),
    ("05.2", lambda alphas, error, se: alphas[error.argmin()], "lowest error"),
    ("05.2", lambda alphas, error, se: alphas[error - se <= error.min()].max(), "lowest point"),
    ("05.3", descent(lambda b, alpha, rho: soft(b, alpha)), "That is the lasso"),
    ("05.3", descent(lambda b, alpha, rho: soft(b, alpha * rho)), "L2 part is missing"),
    ("05.3", descent(lambda b, a, rho: soft(b, a * (1 - rho)) / (1 + a * rho)), "swapped"),
    ("05.4", importance(subtract=False), "Subtract"),
    ("05.4", importance(restore=False), "Put each column back"),
    ("05.5", unscaled, "length 1"),
    ("05.5", one_step, "one step"),
]
