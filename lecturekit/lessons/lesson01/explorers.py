"""Explorers for the lesson on inference and prediction."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import lecturekit as lk
from lecturekit.arrays import Array
from lecturekit.classroom.explorer import Slider, explorer, steps
from lecturekit.plots import NON_NULL, NULL, PALETTE, REFERENCE, SELECTED, canvas
from lecturekit.plots.style import Chart

__all__ = [
    "bellman_dimensions",
    "choosing_on_the_test_set",
    "diagnosis_threshold",
    "occam_tree",
    "rashomon_resamples",
]


@cache
def _tumours() -> tuple[Array, Array]:
    """Standardised features, and whether each tumour is malignant."""
    data = lk.datasets.breast_cancer()
    return ((data.X - data.X.mean()) / data.X.std()).to_numpy(), (data.y == "malignant").to_numpy()


@cache
def _right_answers() -> Array:
    """Models × unseen tumours: whether each of 100 models, of three random features, is right."""
    from sklearn.linear_model import LogisticRegression

    (X, y), rng = _tumours(), np.random.default_rng(0)
    train, unseen = np.split(rng.permutation(len(y)), [150])
    right = []
    for _ in range(100):
        few = X[:, rng.choice(X.shape[1], 3, replace=False)]
        model = LogisticRegression(solver="liblinear").fit(few[train], y[train])
        right.append(model.predict(few[unseen]) == y[unseen])
    return np.array(right, dtype=float)


@explorer(
    models=Slider("Models tried", [1, 3, 10, 30, 100]),
    test_size=Slider("Tumours in the test set", [20, 40, 80, 200]),
)
def choosing_on_the_test_set(models: int = 30, test_size: int = 40) -> Chart:
    """The accuracy that a test set's winner promises, and what it delivers on other tumours."""
    right, rng, studies = _right_answers(), np.random.default_rng(1), 1000
    in_test = rng.permuted(np.tile(np.arange(right.shape[1]), (studies, 1)), axis=1) < test_size
    hits = in_test @ right.T
    tried = rng.permuted(np.tile(np.arange(len(right)), (studies, 1)), axis=1)[:, :models]
    winners = tried[np.arange(studies), np.take_along_axis(hits, tried, axis=1).argmax(axis=1)]
    won = hits[np.arange(studies), winners]
    promised = 100 * (1 - won / test_size).mean()
    delivered = 100 * (1 - (right.sum(axis=1)[winners] - won) / (right.shape[1] - test_size)).mean()

    figure, ax = canvas(size=(8, 2.6))
    lk.plots.bars(
        {"on the test set": promised, "on new tumours": delivered},
        xlabel=f"wrong diagnoses per 100, averaged over {studies} studies",
        title=f"The winner promises {promised:.1f} errors and makes {delivered:.1f}",
        colors={"on the test set": SELECTED},
        ax=ax,
    )
    ax.set_xlim(0, 16)
    return figure


@cache
def _held_out_risks() -> tuple[Array, Array]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    X, y = _tumours()
    risks = cross_val_predict(LogisticRegression(), X[:, :2], y, method="predict_proba")
    return risks[:, 1], y


@explorer(threshold=Slider("Call it malignant above", [0.02, *steps(0.05, 0.95, 0.05)]))
def diagnosis_threshold(threshold: float = 0.5) -> Chart:
    """Missed cancers against false alarms, for a logistic regression on radius and texture."""
    risk, malignant = _held_out_risks()
    alarm = risk > threshold
    height = malignant + np.random.default_rng(0).uniform(-0.33, 0.33, len(risk))
    figure, ax = canvas(size=(10, 3.4))
    kinds = {
        "cancers found": (malignant & alarm, NON_NULL, "o"),
        "cancers missed": (malignant & ~alarm, PALETTE[1], "X"),
        "false alarms": (~malignant & alarm, SELECTED, "^"),
        "rightly cleared": (~malignant & ~alarm, NULL, "o"),
    }
    for name, (which, colour, marker) in kinds.items():
        label = f"{which.sum()} {name}"
        ax.plot(risk[which], height[which], marker, color=colour, ms=6, mew=0, label=label)
    ax.axvline(threshold, color=REFERENCE, linestyle="--")
    ax.set_yticks([0, 1], ["benign", "malignant"])
    found, cleared = alarm[malignant].mean(), 1 - alarm[~malignant].mean()
    ax.set(xlabel="predicted probability of malignancy")
    ax.set_title(f"Sensitivity {found:.0%}, specificity {cleared:.0%}")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


@cache
def _contest(size: int) -> Any:
    data = lk.datasets.diabetes()
    return lk.rashomon(data.X, data.y, size, B=40, rng=0)


@explorer(
    resamples=Slider("Resamples", [1, 2, 3, 5, 10, 20, 40]),
    size=Slider("Features in a model", range(2, 8)),
)
def rashomon_resamples(resamples: int = 10, size: int = 4) -> Chart:
    """The best few features of the diabetes data, found again in each resample."""
    return lk.plots.rashomon(_contest(size), resamples=resamples)


LEAVES = [2, 4, 8, 16, 32, 64, 128, 256]
PATIENTS = [60, 300, 2000]


def _true_response(dose: Array) -> Array:
    return 2 * dose + 1.3 * np.sin(12 * dose)


@cache
def _trial(patients: int) -> tuple[Array, Array, Any]:
    from sklearn.tree import DecisionTreeRegressor

    rng = np.random.default_rng(0)
    dose = rng.uniform(size=(patients, 1))
    response = _true_response(dose[:, 0]) + rng.normal(0, 0.6, patients)
    tree = DecisionTreeRegressor(random_state=0)
    return dose, response, lk.occam(tree, dose, response, "max_leaf_nodes", LEAVES, rng=0)


@explorer(leaves=Slider("Leaves", LEAVES), patients=Slider("Patients", PATIENTS))
def occam_tree(leaves: int = 4, patients: int = 300) -> Chart:
    """A decision tree's fit to a known curve, and its errors at every size."""
    from sklearn.tree import DecisionTreeRegressor

    # Every size is fitted when the explorer opens, so that no move has to wait.
    dose, response, result = {size: _trial(size) for size in PATIENTS}[patients]
    tree = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0).fit(dose, response)
    grid = np.linspace(0, 1, 600)
    figure, (left, right) = canvas(2)
    left.plot(dose, response, ".", color=NULL, markersize=6 if patients < 1000 else 2)
    left.plot(grid, _true_response(grid), "--", color=REFERENCE, label="truth")
    left.plot(grid, tree.predict(grid[:, None]), color=SELECTED, label="tree")
    left.set(xlabel="dose", ylabel="response", title=f"At most {leaves} leaves", ylim=(-2.5, 5.5))
    left.legend(loc="upper left", ncols=2)

    lk.plots.occam(result, xlabel="leaves", ax=right)
    right.axvline(LEAVES.index(leaves), color=SELECTED, zorder=0, linewidth=5, alpha=0.5)
    training, validation, _ = result.errors.loc[leaves]
    right.set(title=f"Training {training:.2f}, validation {validation:.2f}", ylim=(-0.03, 1.6))
    right.set_ylabel("mean squared error")
    return figure


@cache
def _errors_by_dimension(weak: float) -> pd.DataFrame:
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier

    X, y = lk.simulate.weak_features(600, 1000, weak=weak, rng=0)
    models = {
        "5 nearest neighbours": KNeighborsClassifier(algorithm="brute"),
        "pooled votes": GaussianNB(),
    }
    return lk.bellman(models, X, y, [1, 10, 30, 100, 300, 1000], n_train=100, repeats=2, rng=0)


SIGNALS = [0.0, 0.1, 0.15, 0.2, 0.3]


@explorer(weak=Slider("Signal in each extra feature", SIGNALS))
def bellman_dimensions(weak: float = 0.0) -> Chart:
    """One good feature, joined by up to 999 that carry little or nothing."""
    errors = 100 * {signal: _errors_by_dimension(signal) for signal in SIGNALS}[weak]
    first, last = errors["pooled votes"].iloc[[0, -1]]
    figure, ax = canvas(size=(8, 3.4))
    lk.plots.lines(
        errors.index,
        errors,
        xlabel="features used",
        ylabel="% wrong on new patients",
        title=f"Pooled votes: {first:.0f}% wrong with 1 feature, {last:.0f}% with 1000",
        logx=True,
        ax=ax,
    )
    ax.set_ylim(-2, 55)
    return figure
