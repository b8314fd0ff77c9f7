import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit, huber
from sklearn import linear_model, metrics, svm
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from metamodels.classes import scores
from metamodels.classes.calibration import fit_odds
from metamodels.forms.odds import softmax
from metamodels.learners.classifiers.logistic import LogisticRegression, fit_logistic
from metamodels.learners.classifiers.margins import SVC, fit_hinge
from metamodels.sample import Sample


@settings(max_examples=15)
@given(st.integers(0, 1000), st.integers(2, 4))
def test_scores_agree_with_scikit_learn_also_with_ties(seed, count):
    rng = np.random.default_rng(seed)
    y = rng.permutation(40) % count
    probabilities = softmax(rng.integers(3, size=(40, count)) + np.eye(count)[y])
    called, one_hot = probabilities.argmax(axis=1), np.eye(count)[y]
    chosen = slice(1, 2) if count == 2 else slice(None)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        y, called, average=None, zero_division=0
    )

    assert scores.overall_scores(probabilities, y, 1) == pytest.approx(
        {
            "auc": metrics.roc_auc_score(one_hot, probabilities, average=None)[chosen].mean(),
            "average_precision": metrics.average_precision_score(one_hot, probabilities, average=None)[
                chosen
            ].mean(),
            "precision": precision[chosen].mean(),
            "recall": recall[chosen].mean(),
            "f1": f1[chosen].mean(),
            "accuracy": metrics.accuracy_score(y, called),
        }
    )
    assert scores.log_losses(probabilities, y).mean() == pytest.approx(metrics.log_loss(y, probabilities))
    assert (scores.confusion(probabilities, y) == metrics.confusion_matrix(y, called)).all()


def test_calibration_recovers_the_true_odds_from_distorted_scores_with_flipped_labels():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 4, 20_000)
    truth = 0.1 + 0.8 * expit(logits)
    sample = Sample(
        np.empty((20_000, 0)), 1.0 * (rng.random(20_000) < truth), np.arange(20_000), (), 0, ("a", "b")
    )
    distorted = (7 * logits + 30)[:, None]

    odds = fit_odds([0.0], [distorted], sample)

    assert abs(odds.from_scores([distorted])[:, 1] - truth).max() < 0.025


@pytest.fixture
def points():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 4))
    return x, np.digitize(x @ [1, -2, 0.5, 0] + rng.normal(size=200), [-1, 1])


def test_logistic_regression_agrees_with_scikit_learn(points):
    x, y = points
    padded = np.c_[x, np.ones(len(x))]

    weights = fit_logistic(padded, np.eye(3)[y], 2.0, np.zeros((3, 5)))

    expected = linear_model.LogisticRegression(alpha=2, tol=1e-8).fit(x, y).predict_proba(x)
    assert softmax(padded @ weights.T) == pytest.approx(expected, abs=0.005)


def test_the_smoothed_hinge_is_minimised_as_scipy_does(points):
    x, y = points
    signs = np.where(y == 0, 1.0, -1.0)

    def loss(weights):
        return huber(1, np.maximum(1 - signs * (x @ weights), 0)).sum() + 0.5 * weights @ weights / 2

    found = fit_hinge(x, signs[:, None], [0.5], steps=200)[0, :, 0]

    assert found == pytest.approx(minimize(loss, np.zeros(x.shape[1])).x, abs=1e-3)


def test_the_svc_plays_down_idle_inputs():
    x = np.random.default_rng(0).normal(size=(1200, 14))
    y = x[:, 0] * x[:, 1] > 0

    ours, theirs = (each.fit(x[:400], y[:400]).score(x[400:], y[400:]) for each in (SVC(), svm.SVC()))

    assert ours > theirs + 0.1


def test_a_classifier_is_a_scikit_learn_estimator(points):
    x, y = points
    labels = np.array(["low", "middle", "high"])[y]

    assert cross_val_score(LogisticRegression(), x, labels, cv=2, scoring="roc_auc_ovr").mean() > 0.85
    assert (clone(LogisticRegression()).fit(x, labels).predict(x) == labels).mean() > 0.7
