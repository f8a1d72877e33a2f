"""The classifiers against scikit-learn, real refits and simulated truth."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, RidgeClassifier
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.estimator_checks import check_estimator

import elmbench
from elmbench.models.classifiers import Classifying
from elmbench.models.networks.bls import sparse_decoder
from elmbench.models.one_vs_rest import signs
from elmbench.models.registry import MODELS, model_class
from elmbench.models.training import FoldRule, Training
from elmbench.numerics.hidden import with_ones
from elmbench.numerics.probabilities import fit_gain, softmax
from elmbench.protocol.evaluation.selection import Selected, Selection
from elmbench.seeds import Streams

X, Y = make_classification(
    1150, 6, n_informative=4, n_classes=3, weights=[0.6, 0.3], class_sep=1.5, random_state=0
)
X = (X - X.mean(axis=0)) / X.std(axis=0)
QUICK = {"generations": 3, "population": 6, "members": 8, "neurons": 25, "max_neurons": 25, "iterations": 8}
REFUSED = {
    "kalman-committee",
    "naive",
    "seasonal-naive",
    "weighted-elm",
    "robust-elm",
    "robust-anhna",
    "best-member",
    "oracle-member",
    "tuned-committee",
    "svr",
    "esn",
}


def training_of(x, y, classes=3, **more):
    return Training(x, y.astype(float), Streams((0,)), classes=classes, strata=y, **more)


TRAINING = training_of(X[:150], Y[:150])


def quick(name, **options):
    kind = model_class(name)
    sizes = {key: value for key, value in QUICK.items() if key in kind.model_fields}
    return kind(**(sizes | ({"iterations": 100} if name == "catboost" else {}) | options))


@pytest.mark.parametrize("name", sorted(MODELS.keys() - REFUSED))
def test_every_classifier_beats_the_commonest_class_with_probabilities_that_hold(name):
    found = quick(name).for_classes().fit(TRAINING).predict(X[150:])
    accuracy = np.mean(found.labels == Y[150:])
    assert accuracy > 0.7
    np.testing.assert_allclose(found.probabilities.sum(axis=1), 1)
    assert found.probabilities.max(axis=1).mean() == pytest.approx(
        accuracy, abs=0.2 if name == "gp-ard" else 0.12
    )


@pytest.mark.parametrize("name", sorted(REFUSED))
def test_the_others_say_that_they_are_for_numbers(name):
    with pytest.raises(ValueError, match="numeric target"):
        quick(name).for_classes()


@pytest.mark.parametrize(
    "name", ["elm", "ls-committee", "lasso-committee", "op-elm", "e-elm", "svm", "stacked-committee"]
)
def test_balanced_weights_favour_the_rare_class(name):
    plain, balanced = (
        quick(name, class_weight=weight).for_classes().fit(TRAINING).predict_mean(X[150:])
        for weight in (None, "balanced")
    )
    assert np.sum(balanced == 2) > np.sum(plain == 2)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize(
    ("name", "neurons"), [("ridge-elm", 30), ("ridge-elm", 200), ("rvfl", 30), ("deep-rvfl", 9), ("bls", 20)]
)
def test_a_ridge_network_is_scikit_learns_ridge_classifier(name, neurons, class_weight):
    fitted = model_class(name)(neurons=neurons, C=4, class_weight=class_weight).for_classes().fit(TRAINING)
    hidden = fitted.network.layer.outputs(with_ones(X)).T
    peer = RidgeClassifier(0.25, fit_intercept="rvfl" in name, class_weight=class_weight).fit(
        hidden[:150], Y[:150]
    )
    np.testing.assert_allclose(fitted.outputs(X), peer.decision_function(hidden), atol=1e-8)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_the_kernel_classifier_is_kernel_ridge_on_the_columns(class_weight):
    fitted = model_class("kernel-elm")(C=4, gamma=0.2, class_weight=class_weight).for_classes().fit(TRAINING)
    weights = compute_sample_weight(class_weight, Y[:150])
    peer = KernelRidge(0.25, kernel="rbf", gamma=0.2).fit(X[:150], signs(Y[:150], 3), weights)
    np.testing.assert_allclose(fitted.outputs(X), peer.predict(X), atol=1e-9)


@pytest.mark.parametrize("name", ["elm", "os-elm"])
def test_least_squares_is_the_pseudo_inverse(name):
    network = quick(name).for_classes().fit(TRAINING).network
    expected = np.linalg.pinv(network.layer.outputs(with_ones(X[:150])).T) @ signs(Y[:150], 3)
    np.testing.assert_allclose(network.output_weights.T, expected, atol=1e-7)


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("name", ["ridge-elm", "rvfl", "ed-rvfl", "kernel-elm"])
def test_left_out_outputs_are_those_of_real_refits(name, grouped):
    groups = np.arange(40) // (4 if grouped else 1)
    models = [quick(name, C=cost) for cost in (0.5, 20)]
    columns = models[0].as_columns(training_of(X[:40], Y[:40], folds=FoldRule(groups if grouped else None)))
    errors = models[0].left_out_errors(models, columns)
    held = groups == 3
    refit = models[1].fit(columns.subset(np.flatnonzero(~held)))
    np.testing.assert_allclose(
        errors[1][:, held], columns.y[held].T - refit.predict_mean(X[:40][held]), atol=1e-8
    )


@pytest.mark.parametrize("how", ["loo", "cv", "validation"])
def test_select_picks_the_candidate_with_the_fewest_errors(how):
    candidates = tuple(model_class("kernel-elm")(C=10, gamma=gamma) for gamma in (1e-5, 0.2, 300))
    fitted = Selected(selection=Selection(select=how), candidates=candidates).for_classes().fit(TRAINING)
    assert fitted.details()["selected"] == {"gamma": 0.2}


def test_a_grid_shares_its_work_and_changes_no_probability():
    models = [quick("ridge-committee", members=count).for_classes() for count in (3, 8)]
    sharing = TRAINING.with_context(shared=models[0].share(models, TRAINING))
    together, alone = (models[0].fit(one).predict(X).probabilities for one in (sharing, TRAINING))
    np.testing.assert_allclose(together, alone, atol=1e-6)


def test_the_gain_is_the_one_that_made_the_labels():
    rng = np.random.default_rng(0)
    scores = rng.standard_normal((5000, 4))
    labels = (2.5 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert fit_gain(scores, labels) == pytest.approx(2.5, rel=0.05)
    assert softmax(fit_gain(scores[:9], scores[:9].argmax(axis=1)) * scores[:9]).max(axis=1).mean() < 0.97


def test_the_sparse_autoencoder_solves_a_lasso():
    nodes, inputs = np.random.default_rng(0).standard_normal((2, 4, 30))
    peer = Lasso(1e-3 / 30, fit_intercept=False, tol=1e-12).fit(nodes.T, inputs.T)
    np.testing.assert_allclose(sparse_decoder(nodes, inputs), peer.coef_.T, atol=1e-6)


def test_an_svm_is_as_sure_as_it_is_right_among_many_classes():
    rng, labels = np.random.default_rng(0), np.arange(720) % 12
    x = 2 * rng.standard_normal((12, 4))[labels] + rng.standard_normal((720, 4))
    found = quick("svm").for_classes().fit(training_of(x[:360], labels[:360], 12)).predict(x[360:])
    assert found.probabilities.max(axis=1).mean() == pytest.approx(
        np.mean(found.labels == labels[360:]), abs=0.15
    )


def test_only_models_that_classify_have_class_weights():
    assert all(issubclass(model_class(name), Classifying) for name in MODELS.keys() - REFUSED)
    with pytest.raises(ValueError, match="for classes"):
        quick("elm", class_weight="balanced").for_numbers()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        elmbench.ELMClassifier(20),
        elmbench.RVFLClassifier(20, layers=2),
        elmbench.KernelELMClassifier(),
        elmbench.OSELMClassifier(10),
        elmbench.CommitteeClassifier(8, 3),
        elmbench.StackedCommitteeClassifier(10, iterations=1),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_the_estimators_pass_the_checks_of_scikit_learn(estimator):
    assert [result["status"] for result in check_estimator(estimator)].count("passed") > 40


def test_a_stream_gives_the_batch_answer_with_calibrated_probabilities():
    names = np.array(["c", "a", "b"])[Y]
    stream, batch = (elmbench.OSELMClassifier(20, standardize=False, random_state=0) for _ in range(2))
    for rows in np.array_split(np.arange(600), 30):
        stream.partial_fit(X[rows], names[rows], classes=["a", "b", "c"])
    np.testing.assert_array_equal(stream.predict(X), batch.fit(X[:600], names[:600]).predict(X))
    losses = [metrics.log_loss(names[600:], one.predict_proba(X[600:])) for one in (stream, batch)]
    assert losses[0] == pytest.approx(losses[1], rel=0.1)


@pytest.mark.parametrize("class_weight", [None, {"b": 3}, "balanced"])
@pytest.mark.parametrize("classes", [2, 3])
def test_weights_and_decisions_are_those_of_scikit_learns_ridge_classifier(classes, class_weight):
    x, y = X[:150], np.array(["a", "b", "c"])[Y[:150] % classes]
    weights = np.random.default_rng(0).uniform(-0.5, 3, 150).clip(0)
    ours = elmbench.ELMClassifier(12, C=0.5, class_weight=class_weight, standardize=False, random_state=0)
    ours.fit(x, y, sample_weight=weights)
    if class_weight == "balanced":
        class_weight = {label: weights.sum() / classes / weights[y == label].sum() for label in set(y)}
    hidden = np.tanh(x @ ours.hidden_weights_ + ours.hidden_biases_)
    peer = RidgeClassifier(2, fit_intercept=False, class_weight=class_weight).fit(hidden, y, weights)
    np.testing.assert_allclose(ours.decision_function(x), peer.decision_function(hidden), atol=1e-9)
