"""Plausible mistakes: exercise, answer, and words that the reason must contain."""

from scipy.stats import hypergeom


def by_site(members, pathway, background):
    shared = sum(protein in pathway for protein in members)
    return shared, len(members), len(pathway & set(background)), len(background)


def whole_pathway(members, pathway, background):
    return len(set(members) & pathway), len(set(members)), len(pathway), len(set(background))


def smoothed_first(Y, rows, prepare, rng):
    changed = prepare(Y)
    changed[rows] = rng.permuted(changed[rows], axis=1)
    return changed


WRONG = [
    ("14.1", by_site, "Count it once"),
    ("14.1", whole_pathway, "that were measured"),
    ("14.2", lambda x, drawn, marked, total: hypergeom.sf(x, total, marked, drawn), "at least"),
    ("14.2", lambda x, drawn, marked, total: hypergeom.pmf(x, total, marked, drawn), "exactly"),
    ("14.3", smoothed_first, "raw rows first"),
    ("14.3", lambda Y, rows, prepare, rng: prepare(Y), "not shuffled"),
]
