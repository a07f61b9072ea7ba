"""Forward selection and backward elimination against scikit-learn and against refitting."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, PoissonRegressor, Ridge
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lecturekit as lk
from lecturekit.selection.stepwise_least_squares import SCORES

FOLDS = KFold(3, shuffle=True, random_state=0)
DIRECTIONS = {"forward": lk.ForwardSelection, "backward": lk.BackwardElimination}
both_directions = pytest.mark.parametrize("Search", DIRECTIONS.values())


class Refitted(LinearRegression):
    """Least squares that the shortcut does not recognise."""


def regression(n=60, p=5, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + 3
    return X, X[:, :3] @ [2, -1, 0.7] + rng.normal(size=n)


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize(
    ("model", "scoring"),
    [(LinearRegression(), None), (Ridge(30), "neg_max_error"), (GaussianNB(), None)],
)
def test_path_equals_scikit_learns(direction, model, scoring):
    X, y = regression()
    cv = FOLDS
    if isinstance(model, GaussianNB):
        y, cv = np.where(y > np.median(y), "high", "low"), StratifiedKFold(3)
    forward, options = direction == "forward", {"cv": cv, "scoring": scoring}
    ours = DIRECTIONS[direction](model, n_features_to_select=3 if forward else 2, **options)
    moved = ours.fit(X, y).to_frame().iloc[:, 0]
    for step in (1, 2, 3):
        size = step if forward else 5 - step
        peer = SequentialFeatureSelector(
            model, n_features_to_select=size, direction=direction, **options
        ).fit(X, y)
        kept = (moved <= step).fillna(False).to_numpy(dtype=bool) == forward
        np.testing.assert_array_equal(kept, peer.get_support())
        expected = cross_val_score(model, X[:, kept], y, **options).mean()
        assert ours.history_["score"][step] == pytest.approx(expected, rel=1e-9)


def assert_updates_equal_refits(Search, X, y, size, intercept=True, **options):
    updated, refitted = (
        Search(Model(fit_intercept=intercept), n_features_to_select=size, cv=FOLDS, **options)
        .fit(X, y)
        .trials_
        for Model in (LinearRegression, Refitted)
    )
    pd.testing.assert_frame_equal(updated, refitted, rtol=1e-7)


@both_directions
@pytest.mark.parametrize("scoring", SCORES)
@pytest.mark.parametrize("intercept", [True, False])
def test_updates_equal_refits(Search, scoring, intercept):
    assert_updates_equal_refits(Search, *regression(p=4), 2, intercept, scoring=scoring)


@both_directions
def test_updates_equal_refits_when_columns_are_dependent(Search):
    X, y = regression(p=3)
    seen_once = np.arange(60) == 7
    X = np.column_stack([X, X[:, 0], np.ones(60), seen_once])
    assert_updates_equal_refits(Search, X, y, 6 if Search is lk.ForwardSelection else 2)


def test_updates_equal_refits_with_more_features_than_rows():
    assert_updates_equal_refits(lk.BackwardElimination, *regression(n=9, p=7), 3)


@both_directions
def test_least_squares_is_not_refitted(Search, monkeypatch):
    monkeypatch.setattr(LinearRegression, "fit", lambda *_: pytest.fail("refitted"))
    assert Search(LinearRegression()).fit(*regression()).get_support()[:2].all()


@pytest.mark.parametrize("rule", ["best", "first"])
@pytest.mark.parametrize("model", [None, Refitted()])
def test_backward_keeps_all_that_are_needed_and_no_more(rule, model):
    X = np.random.default_rng(0).normal(size=(60, 5))
    y = X[:, :3].sum(axis=1)
    search = lk.BackwardElimination(model, rule=rule)
    assert search.fit(X[:, :3], y).get_support().all()
    assert search.fit(X, y).get_support().tolist() == [True] * 3 + [False] * 2


def test_the_lectures_rule_equals_a_plain_loop_and_depends_on_order():
    X, y = regression(p=7)
    kept, before = list(range(7)), None

    def score(columns):
        return cross_val_score(LinearRegression(), X[:, columns], y, cv=FOLDS).mean()

    while kept != before:
        before = kept
        for j in before:
            rest = [k for k in kept if k != j]
            kept = rest if score(rest) >= score(kept) else kept
    search = lk.BackwardElimination(rule="first", cv=FOLDS)
    assert search.fit(X, y).get_support(indices=True).tolist() == kept

    assert search.fit(X[:, [0, 0]], y).get_support().tolist() == [False, True]


def test_the_lectures_rule_reaches_a_given_size():
    search = lk.BackwardElimination(rule="first", n_features_to_select=1).fit(*regression())
    assert search.get_support(indices=True).tolist() == [0]


@both_directions
@pytest.mark.parametrize("seed", range(5))
def test_search_stops_where_no_move_is_worth_its_price(Search, seed):
    search = Search(tol=0.01).fit(*regression(p=12, seed=seed))
    scores, declined = search.history_["score"], search.trials_.iloc[-1].max()
    price = 0.01 if Search is lk.ForwardSelection else -0.01
    assert (scores.diff()[1:] >= price).all()
    assert declined - scores.iloc[-1] < price
    assert search.history_["n_features"].iloc[-1] == search.get_support().sum()


@both_directions
def test_nothing_is_kept_if_nothing_beats_the_mean(Search):
    search = Search(tol=0.2).fit(regression()[0], np.random.default_rng(1).normal(size=60))
    assert not search.get_support().any()
    assert search.plot().png()


def test_a_constant_enters_last_and_leaves_first():
    X, y = regression(p=8)
    X[:, 4] = 0.1
    assert lk.ForwardSelection(n_features_to_select=8).fit(X, y).history_["feature"][8] == "x4"
    assert lk.BackwardElimination().fit(X, y).history_["feature"][1] == "x4"


@both_directions
def test_units_and_the_order_of_rows_do_not_mislead(Search):
    X, y = regression(n=200)
    reference = Search(tol=0.01).fit(X, y)
    rescaled = Search(tol=0.01).fit(X * [1e-200, 1e200, 1, 1e9, 1e-9], y * 1e-200)
    pd.testing.assert_frame_equal(rescaled.history_, reference.history_)
    in_order = Search(tol=0.01).fit(X[y.argsort()], np.sort(y))
    assert in_order.history_["score"].iloc[-1] == pytest.approx(
        reference.history_["score"].iloc[-1], abs=0.05
    )


def test_groups_keep_repeated_measurements_out_of_the_training_folds():
    rng = np.random.default_rng(0)
    person = pd.Series(np.repeat(np.arange(40), 4))
    X, y = pd.DataFrame(rng.normal(size=(40, 2))[person]), person % 2
    search = lk.ForwardSelection(KNeighborsClassifier(1), n_features_to_select=1)
    assert search.fit(X, y).history_["score"][1] > 0.95
    assert search.fit(X, y, groups=person.sample(frac=1, random_state=0)).history_["score"][1] < 0.8


def test_classes_get_logistic_regression_by_default():
    X, y = lk.simulate.redundant_copies(2000, n_noise=1, rng=0)
    search = lk.ForwardSelection(n_features_to_select=2, cv=3).fit(X, y.map({0: "a", 1: "b"}))
    assert search.history_["feature"][2] == "weak"
    assert search.history_["score"][0] == pytest.approx(np.log(0.5), abs=1e-3)


def test_a_score_of_the_estimators_own_has_no_baseline():
    X, y = regression(p=3)
    model = make_pipeline(StandardScaler(), PoissonRegressor())
    search = lk.ForwardSelection(model, cv=2, tol=5).fit(X, np.exp(y / 4))
    assert search.history_["score"][0] == -np.inf
    assert search.get_support().tolist() == [True, False, False]
    assert search.plot().png()


def test_workers_do_not_change_the_path_but_the_seed_does():
    X, y = regression(p=4)
    serial = lk.ForwardSelection(Ridge(), cv=2).fit(X, y).trials_
    with parallel_config("threading"):
        assert lk.ForwardSelection(Ridge(), cv=2, n_jobs=2).fit(X, y).trials_.equals(serial)
    assert not lk.ForwardSelection(Ridge(), cv=2, random_state=1).fit(X, y).trials_.equals(serial)


@pytest.mark.filterwarnings("ignore:R\\^2 score is not well-defined")
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tol": -0.1}, "tol must be a number of at least 0"),
        ({"rule": "worst"}, "rule must be one of"),
        ({"cv": 1}, "cv must be a whole number"),
        ({"cv": []}, "cv gave no folds"),
        ({"cv": LeaveOneOut()}, "undefined.*neg_mean_squared_error"),
        ({"scoring": ["r2"]}, "scoring must be one name"),
        ({"estimator": LinearRegression}, "estimator must be a scikit-learn estimator"),
        ({"estimator": Ridge(-1)}, "alpha"),
        ({"estimator": GaussianNB()}, "continuous"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(ValueError, match=message):
        lk.BackwardElimination(**settings).fit(*regression(n=20))


def test_a_long_path_is_plotted_by_size():
    search = lk.BackwardElimination(n_features_to_select=2).fit(*regression(p=25))
    assert search.plot().axes[0].get_xlabel() == "number of features"
