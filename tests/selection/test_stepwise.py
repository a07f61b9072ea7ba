"""Forward selection and backward elimination against scikit-learn and against refitting."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

import lecturekit as lk
from benchmarks.calibration.selection_resampling import features_kept
from lecturekit.selection.subsets import SCORES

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
    [(LinearRegression(), None), (Ridge(30), "neg_max_error"), (GaussianNB(), "accuracy")],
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
    fit, fits = LinearRegression.fit, []
    monkeypatch.setattr(LinearRegression, "fit", lambda *data: fits.append(1) or fit(*data))
    assert Search(LinearRegression()).fit(*regression()).get_support()[:2].all()
    assert len(fits) == 1  # for the table's coefficients


@both_directions
def test_the_default_stops_before_the_noise_and_finds_the_real_features(Search):
    real, noise = features_kept(Search(), "numbers", 100, sets=30)
    assert real > 2.2
    assert noise <= 1


def test_the_lectures_rule_lets_noise_in():
    assert features_kept(lk.ForwardSelection(tol=0), "numbers", 100, sets=5)[1] > 10


@both_directions
def test_the_default_stops_before_the_noise_with_classes(Search):
    real, noise = features_kept(Search(cv=3), "classes", 10, sets=4)
    assert real > 2.2
    assert noise <= 1


@both_directions
def test_the_default_keeps_one_of_three_near_copies(Search):
    problems = (lk.simulate.redundant_copies(300, n_noise=0, rng=seed) for seed in range(5))
    assert np.mean([Search().fit(X, y).get_support()[:3].sum() for X, y in problems]) < 1.3


@pytest.mark.parametrize("size", [1, 4])
def test_pure_noise_gives_a_feature_at_most_one_time_in_five(size):
    rng, groups = np.random.default_rng(0), np.arange(30).repeat(size)
    studies = (rng.normal(size=(30, 21))[groups] for _ in range(150))
    found = [lk.ForwardSelection().fit(A[:, 1:], A[:, 0], groups).support_.any() for A in studies]
    assert np.mean(found) < 0.2 + 2.5 * np.sqrt(0.2 * 0.8 / 150)


@both_directions
def test_the_default_keeps_many_real_features_and_faint_ones(Search):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 20))
    y = X[:, :15] @ np.geomspace(1, 0.01, 15) + 0.01 * rng.normal(size=300)
    assert Search().fit(X, y).get_support()[:15].all()


def test_backward_elimination_of_wide_data_starts_from_a_shortlist_or_is_refused():
    X = np.random.default_rng(0).normal(size=(50, 12_000))
    tracemalloc.start()
    search = lk.BackwardElimination().fit(X, X[:, 7] + X[:, 8] / 2 + X[:, 9] / 10)
    with pytest.raises(ValueError, match="12,000 features.*Filter X"):
        lk.BackwardElimination(tol=0).fit(X, X[:, 7])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * X.nbytes  # a table of all moves would be 240 times the data
    assert search.get_support()[7]
    assert search.history_["n_features"][0] == 20
    assert (search.to_frame()["removed at step"] == 0).sum() == 12_000 - 20


@both_directions
def test_the_table_has_the_chosen_models_coefficients(Search):
    X, y = regression()
    X *= [1, 100, 0.01, 1, 1]
    table = Search(n_features_to_select=3).fit(X, y).to_frame()
    kept = table["selected"].to_numpy()
    expected = LinearRegression().fit(X[:, kept], y).coef_
    np.testing.assert_allclose(table["coefficient"][kept], expected)
    assert not table["coefficient"][~kept].any()
    by_pairs = Search(SVC(kernel="linear"), n_features_to_select=1, cv=2)
    assert by_pairs.fit(X[:, [0, 3]], np.arange(60) % 3).to_frame().shape == (2, 2)


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("model", [None, GaussianNB()])
@pytest.mark.parametrize("sizes", [(4, 4), (20, 3), (12, 12, 3)])
def test_a_class_may_be_smaller_than_the_number_of_folds(model, sizes):
    y = np.repeat(range(len(sizes)), sizes)
    X = np.random.default_rng(0).normal(size=(len(y), 3)) + np.outer(y, [0, 0, 6])
    assert lk.ForwardSelection(model, n_features_to_select=1).fit(X, y).get_support()[2]


def test_a_classifier_is_scored_by_auc_so_that_rare_cases_count():
    rng = np.random.default_rng(0)
    y = np.arange(400) < 25
    X = rng.normal(size=(400, 3)) + np.outer(y, [0, 1, 0])
    search = lk.ForwardSelection(LogisticRegression(), cv=StratifiedKFold(3)).fit(X, y)
    assert search.history_["feature"][1] == "x1"
    peer = cross_val_score(LogisticRegression(), X[:, [1]], y, cv=3, scoring="roc_auc")
    np.testing.assert_allclose(search.history_["score"][:2], [0.5, peer.mean()])


def test_the_log_loss_equals_scikit_learns():
    X, y = regression()
    y, model = np.digitize(y, np.quantile(y, [0.3, 0.6])), LogisticRegression()
    options = {"cv": StratifiedKFold(3), "scoring": "neg_log_loss"}
    search = lk.ForwardSelection(model, n_features_to_select=1, **options).fit(X, y)
    peer = cross_val_score(model, X[:, search.support_], y, **options)
    assert search.history_["score"][1] == pytest.approx(peer.mean())


@both_directions
def test_a_pipeline_can_pick_columns_by_name(Search):
    X = pd.DataFrame(regression(p=3)[0], columns=["age", "log_mass", "dose"])
    undo = FunctionTransformer(np.exp), make_column_selector("^log_")
    model = make_pipeline(make_column_transformer(undo, remainder="passthrough"), Ridge(1e-9))
    search = Search(model, n_features_to_select=1, cv=2).fit(X, np.exp(X["log_mass"]))
    assert search.get_feature_names_out().tolist() == ["log_mass"]
    assert search.history_["score"].iloc[-1] == pytest.approx(1)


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
    person.index += 100
    X, y = pd.DataFrame(rng.normal(size=(40, 2))[person], person.index), person % 2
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
        ({"tol": "strict"}, 'or "auto"'),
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
