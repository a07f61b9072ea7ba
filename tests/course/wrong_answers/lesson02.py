"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

import numpy as np
from scipy import stats
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import NearestCentroid

import lecturekit as lk


def h_with(rank, about_class_means=False):
    def kruskal(X, y):
        r = rank(X)
        means = np.array([r[y == label].mean(axis=0) for label in y])
        centre = means if about_class_means else r.mean(axis=0)
        between = np.sum((means - r.mean(axis=0)) ** 2, axis=0)
        return (len(y) - 1) * between / np.sum((r - centre) ** 2, axis=0)

    return kruskal


def over_observed(table):
    return np.sum((table - stats.contingency.expected_freq(table)) ** 2 / table)


def filter_first(X, y, fold, k):
    kept = lk.UnivariateFilter(n_features_to_select=k).fit_transform(X, y)
    return cross_val_predict(NearestCentroid(), kept, y, cv=PredefinedSplit(fold))


WRONG = [
    ("02.1", lambda m, pi0, t: m * t, "Only the true nulls"),
    ("02.2", over_observed, "expected count"),
    ("02.2", lambda table: stats.chisquare(table.ravel()).statistic, "not all equal"),
    ("02.3", h_with(lambda X: stats.rankdata(X, axis=0), True), "overall mean rank"),
    ("02.3", h_with(lambda X: X), "by their ranks"),
    ("02.3", h_with(lambda X: X.argsort(axis=0).argsort(axis=0)), "Tied"),
    ("02.4", lambda p, level: p <= level * stats.rankdata(p) / len(p), "up to the last"),
    ("02.4", lambda p, level: p <= level, "plain p-value"),
    ("02.5", filter_first, "filter saw"),
]
