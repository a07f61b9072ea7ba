"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np
from scipy.spatial.distance import cdist


def counting_itself(Y, labels, i):
    means = np.bincount(labels, np.linalg.norm(Y - Y[i], axis=1)) / np.bincount(labels)
    a, b = means[labels[i]], np.delete(means, labels[i]).min()
    return (b - a) / max(a, b)


def statistic(leave_out, signed):
    def membership_f(Y, labels):
        centres = np.equal.outer(labels, labels) @ Y - leave_out * Y
        rho = np.diag(np.corrcoef(Y, centres), len(Y))
        return np.sign(rho) ** signed * (Y.shape[1] - 2) * rho**2 / (1 - rho**2)

    return membership_f


def rounds(refit=True, restore=True, score_changed=True):
    def null_statistics(Y, cluster, best_scores, s, B, rng):
        null, changed, labels = [], Y.copy(), cluster(Y)
        for _ in range(B):
            rows = rng.choice(len(Y), s, replace=False)
            changed = Y.copy() if restore else changed
            changed[rows] = rng.permuted(Y[rows], axis=1)
            labels = cluster(changed) if refit else labels
            null.append(best_scores(changed if score_changed else Y, labels)[rows])
        return np.concatenate(null)

    return null_statistics


WRONG = [
    ("09.1", lambda Y, centres: cdist(Y, centres).argmax(axis=1), "farthest"),
    ("09.1", lambda Y, centres: cdist(Y, centres, "cityblock").argmin(axis=1), "squares"),
    ("09.2", counting_itself, "Leave row i out"),
    ("09.3", statistic(leave_out=False, signed=True), "its own centre"),
    ("09.3", statistic(leave_out=True, signed=False), "Keep the sign"),
    ("09.4", rounds(refit=False), "again in every round"),
    ("09.4", rounds(restore=False), "original Y"),
    ("09.4", rounds(score_changed=False), "on the changed matrix"),
]
