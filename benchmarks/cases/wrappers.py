"""Boruta, forward selection and backward elimination."""

import numpy as np

import lecturekit as lk
from benchmarks import PythonPeer, Race, RPeer, case


def graded_classes(n, p, relevant):
    """Two classes that differ by 1 down to 0.3 standard deviations in the first features."""
    X, y = np.random.default_rng(0).normal(size=(n, p)), np.arange(n) % 2
    X[:, :relevant] += np.outer(y, np.linspace(1, 0.3, relevant))
    return X, y


@case(
    "Boruta",
    small={"n": 100, "p": 20, "relevant": 5},
    large={"n": 500, "p": 200, "relevant": 15},
    target=2,
)
def boruta(n, p, relevant):
    X, y = graded_classes(n, p, relevant)
    call = "set.seed(0); Boruta(as.data.frame(X), factor(y), getImp = getImpRfZ, num.threads = 1)"
    return Race(
        work=f"{n} × {p}, {relevant} relevant, up to 99 rounds",
        ours=lambda: lk.Boruta(random_state=0, n_jobs=1).fit(X, y),
        peers=[RPeer("R Boruta", call, data={"X": X, "y": y}, packages=["Boruta"])],
        remark="permutation importance, one thread each; R grows 500 trees, we 100–500 extra trees",
    )


@case("Boruta, beside impurity importance", small={"n": 100, "p": 20, "relevant": 5})
def boruta_beside_impurity(n, p, relevant):
    from sklearn.ensemble import RandomForestClassifier

    X, y = graded_classes(n, p, relevant)
    settings = {"n_estimators": 150, "alpha": 0.01, "two_step": False, "random_state": 0}

    def boruta_py(peer):
        return peer.BorutaPy(RandomForestClassifier(max_depth=5), **settings).fit(X, y)

    return Race(
        work=f"{n} × {p}, 150 trees, up to 99 rounds",
        ours=lambda: lk.Boruta(n_estimators=150, random_state=0).fit(X, y),
        peers=[
            PythonPeer(
                "bankai-boruta", "bankai_boruta", lambda b: b.BankaiBoruta(**settings).fit(X, y)
            ),
            PythonPeer("BorutaPy", "boruta", boruta_py),
        ],
        remark="not equal work: the peers use impurity importance, and shuffle no held-out rows",
    )


def stepwise_race(direction, n, p, k, classes=False):
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold
    from sklearn.naive_bayes import GaussianNB

    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    y = X[:, :k].sum(axis=1) + rng.normal(size=n)
    model, y = (GaussianNB(), y > 0) if classes else (LinearRegression(), y)
    settings = {
        "n_features_to_select": k,
        "cv": KFold(5),
        "scoring": "roc_auc" if classes else None,
    }
    Search = lk.ForwardSelection if direction == "forward" else lk.BackwardElimination

    def scikit_learn(peer):
        return peer.SequentialFeatureSelector(model, direction=direction, **settings).fit(X, y)

    return Race(
        work=f"{n} × {p}, k = {k}, 5 folds",
        ours=lambda: Search(model, **settings).fit(X, y),
        peers=[PythonPeer("scikit-learn", "sklearn.feature_selection", scikit_learn)],
        remark="both refit the model, which takes most of the time" if classes else "",
    )


@case(
    "ForwardSelection, least squares",
    small={"n": 100, "p": 30, "k": 5},
    large={"n": 500, "p": 100, "k": 10},
    target=100,
)
def forward_least_squares(n, p, k):
    return stepwise_race("forward", n, p, k)


@case(
    "BackwardElimination, least squares",
    small={"n": 100, "p": 12, "k": 3},
    large={"n": 500, "p": 30, "k": 10},
    target=2,
)
def backward_least_squares(n, p, k):
    return stepwise_race("backward", n, p, k)


@case("stepwise, stopping by default", small={"n": 80, "p": 100}, large={"n": 50, "p": 50_000})
def stepwise_by_default(n, p):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    y = X[:, :3].sum(axis=1) + rng.normal(size=n)
    searches = lk.ForwardSelection(), lk.BackwardElimination()
    return Race(f"{n} × {p:,}, both directions", lambda: [search.fit(X, y) for search in searches])


@case("ForwardSelection, naive Bayes", small={"n": 100, "p": 12, "k": 3})
def forward_any_model(n, p, k):
    return stepwise_race("forward", n, p, k, classes=True)
