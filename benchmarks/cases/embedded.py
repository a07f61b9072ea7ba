"""Penalized models, tree importance, sparse components and the comparison of selectors."""

import numpy as np

import lecturekit as lk
from benchmarks import PythonPeer, Race, RPeer, case


def regression(n, p):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    return X, X[:, :10].sum(axis=1) + 2 * rng.normal(size=n)


def cv_glmnet(X, y, alphas, family):
    code = f'cv.glmnet(X, y, family = "{family}", lambda = alphas, nfolds = 5)'
    return RPeer("R glmnet", code, {"X": X, "y": y, "alphas": alphas}, ["glmnet"])


@case("PenalizedSelector", small={"n": 500, "p": 50}, large={"n": 200, "p": 5000}, target=2)
def linear_lasso(n, p):
    X, y = regression(n, p)
    selector = lk.PenalizedSelector(random_state=0)
    alphas = selector.fit(X, y).history_.index.to_numpy()
    return Race(
        f"linear lasso, {n} × {p}, 50 penalties, 5 folds",
        lambda: selector.fit(X, y),
        [
            cv_glmnet(X, y, alphas, "gaussian"),
            PythonPeer(
                "scikit-learn",
                "sklearn.linear_model",
                lambda models: models.LassoCV(alphas=alphas, cv=5).fit(X, y),
            ),
        ],
        "LassoCV does not standardise within folds",
    )


@case("PenalizedSelector", small={"name": "golub"}, large={"name": "khan"}, target=2)
def logistic_lasso(name):
    data = getattr(lk.datasets, name)()
    X, y = data.X.to_numpy(), np.unique(data.y, return_inverse=True)[1]
    selector = lk.PenalizedSelector(random_state=0)
    alphas = selector.fit(X, y).history_.index.to_numpy()
    return Race(
        f"logistic lasso, {name.title()}, {y.max() + 1} classes, 50 penalties, 5 folds",
        lambda: selector.fit(X, y),
        [cv_glmnet(X, y, alphas, "binomial" if y.max() == 1 else "multinomial")],
        "SciPy's L-BFGS-B called from Python, against a compiled path",
    )


@case("TreeSelector", small={"n": 200, "p": 20}, large={"n": 1000, "p": 200}, target=2)
def forest_importance(n, p):
    X, y = regression(n, p)
    y = y > 0
    code = (
        'ranger(x = X, y = factor(y), num.trees = 200, importance = "permutation", num.threads = 1)'
    )
    setup = 'colnames(X) <- paste0("x", seq_len(ncol(X)))'
    return Race(
        f"forest, out-of-bag permutation, {n} × {p}, 200 trees",
        lambda: lk.TreeSelector(random_state=0, n_jobs=1).fit(X, y),
        [RPeer("R ranger", code, {"X": X, "y": y}, ["ranger"], setup)],
        "one thread each; most of our time is in scikit-learn's fit of each tree",
    )


def planted(m, n):
    rng = np.random.default_rng(0)
    Y = rng.normal(size=(m, n))
    for k, size in enumerate([2, 1.5, 1]):
        Y[k * m // 10 : (k + 1) * m // 10] += size * rng.normal(size=n)
    return Y - Y.mean(axis=1, keepdims=True)


@case("sparse_pca", small={"m": 1000, "n": 20}, large={"m": 20_000, "n": 200}, target=2)
def sparse_pca(m, n):
    Y, c = planted(m, n), 0.25 * m**0.5
    code = "SPC(X, sumabsv = bound, K = 3, niter = 5000, trace = FALSE, compute.pve = FALSE)"
    return Race(
        f"{m:,} × {n}, r = 3",
        lambda: lk.sparse_pca(Y, 3, c=c),
        [RPeer("R PMA", code, {"X": Y.T, "bound": c}, ["PMA"])],
        "both run to convergence",
    )


@case("pmd", small={"m": 1000, "n": 20}, large={"m": 20_000, "n": 200}, target=2)
def pmd(m, n):
    Y = planted(m, n)
    code = "PMD(X, sumabs = 0.4, K = 3, niter = 5000, trace = FALSE)"
    return Race(
        f"{m:,} × {n}, r = 3",
        lambda: lk.pmd(Y, 3),
        [RPeer("R PMA", code, {"X": Y.T}, ["PMA"])],
        "both run to convergence",
    )


@case("shrunken_lfa", small={"m": 1000, "n": 100}, large={"m": 10_000, "n": 500})
def shrunken_lfa(m, n):
    G = lk.simulate.admixed(m, n, null_share=0.5, rng=0).G
    return Race(f"{m:,} × {n}, r = 2, B = 10", lambda: lk.shrunken_lfa(G, 2, B=10, rng=0))


@case("compare_selectors", small={"n": 100, "p": 50}, large={"n": 200, "p": 5000}, target=2)
def compare_selectors(n, p):
    from sklearn.feature_selection import SelectKBest
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    X, y = regression(n, p)
    y, sizes, model = y > 0, [5, 10, 20], LogisticRegression()
    selectors = {"ANOVA": lk.UnivariateFilter()}
    grids = {"ANOVA": {"n_features_to_select": sizes}}

    def nested(tools):
        pipeline = make_pipeline(SelectKBest(), model)
        search = tools.GridSearchCV(pipeline, {"selectkbest__k": sizes}, cv=3, scoring="roc_auc")
        return tools.cross_validate(search, X, y, cv=5)

    return Race(
        f"ANOVA filter, 3 sizes, 5 × 3 folds, {n} × {p}",
        lambda: lk.compare_selectors(selectors, X, y, model=model, grids=grids, rng=0),
        [PythonPeer("scikit-learn", "sklearn.model_selection", nested)],
        "both fit the same logistic model 50 times",
    )
