from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import BayesianRidge, ElasticNet, RidgeCV

from elmbench.errors import ConvergenceWarning
from elmbench.models.committees.bayes import BayesCommittee
from elmbench.models.committees.best_member import BestMember, OracleMember
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.lasso import LassoCommittee, penalised_weights
from elmbench.models.committees.ls import LsCommittee
from elmbench.models.committees.mean import MeanCommittee
from elmbench.models.committees.ridge import PENALTIES, RidgeCommittee
from elmbench.models.networks.elm import Elm
from elmbench.models.registry import MODELS, model_class
from elmbench.models.training import Training
from tests.helpers import Trial, curved_trial, evaluate

COMMITTEES = [name for name in MODELS if issubclass(model_class(name), Committee)]


def member_predictions(trial, neurons, members):
    """By pinv, with none of the shared machinery."""
    train, test = [], []
    for member in range(members):
        weights = Elm(neurons=neurons).draw_weights(trial.training, member)
        fit, new = (np.tanh(x @ weights[:, :-1].T + weights[:, -1]) for x in (trial.training.x, trial.x_test))
        output = np.linalg.pinv(fit) @ trial.training.y
        train.append(fit @ output)
        test.append(new @ output)
    return np.array(train).T, np.array(test).T


@pytest.mark.parametrize(("rows", "members"), [(150, 10), (150, 60), (2500, 20)])
def test_bayes_committee_is_bayesian_ridge(rows, members):
    trial = curved_trial(rows)
    train, test = member_predictions(trial, 20, members)
    peer = BayesianRidge(fit_intercept=False, alpha_1=0, alpha_2=0, lambda_1=0, lambda_2=0, tol=1e-13)
    mean, std = peer.fit(train, trial.training.y).predict(test, return_std=True)
    ours = evaluate(BayesCommittee(neurons=20, members=members, intervals="paper"), trial).test
    np.testing.assert_allclose([ours.mean, ours.std], [mean, std], atol=1e-6)


@pytest.mark.parametrize("rows", [25, 150], ids=["more members than rows", "fewer"])
@pytest.mark.parametrize("prior", ["zero", "equal", tuple(np.linspace(0, 0.05, 40))])
def test_fixed_priors_give_the_closed_form_posterior(rows, prior):
    trial = curved_trial(rows)
    train, test = member_predictions(trial, 8, 40)
    prior_mean = np.broadcast_to({"zero": 0, "equal": 1 / 40}.get(prior, prior), 40)
    covariance = np.linalg.inv(3 * np.eye(40) + train.T @ train / 0.2)
    mean = covariance @ (3 * prior_mean + train.T @ trial.training.y / 0.2)
    model = BayesCommittee(
        neurons=8, members=40, alpha=3, noise_variance=0.2, prior_mean=prior, intervals="paper"
    )
    ours = evaluate(model, trial).test
    np.testing.assert_allclose(ours.mean, test @ mean, atol=1e-6)
    np.testing.assert_allclose(ours.std**2, 0.2 + np.diag(test @ covariance @ test.T), atol=1e-6)


@pytest.mark.parametrize("avx512", [False, True])
def test_long_members_are_those_of_pinv_on_either_processor(monkeypatch, avx512):
    monkeypatch.setattr("elmbench.numerics.jit.has_avx512", lambda: avx512)
    trial = curved_trial(1500, inputs=6)
    train, test = member_predictions(trial, 100, 2)
    ours = evaluate(MeanCommittee(neurons=100, members=2), trial)
    np.testing.assert_allclose(
        np.r_[ours.train, ours.test.mean], np.vstack([train, test]).mean(axis=1), atol=1e-8
    )


def test_plain_rules_match_their_definitions():
    trial = curved_trial()
    train, test = member_predictions(trial, 15, 12)
    errors = np.abs(test - trial.y_test[:, None]).mean(axis=0)
    expected = {
        MeanCommittee: test.mean(axis=1),
        LsCommittee: test @ np.linalg.pinv(train) @ trial.training.y,
        OracleMember: test[:, errors.argmin()],
    }
    for rule, prediction in expected.items():
        ours = evaluate(rule(neurons=15, members=12), trial).test.mean
        np.testing.assert_allclose(ours, prediction, atol=1e-6)
    candidates = evaluate(BestMember(neurons=15, members=12), trial).candidates
    np.testing.assert_allclose([candidate.test.mean for candidate in candidates], test.T, atol=1e-6)


def test_ridge_committee_is_ridge_cv():
    trial = curved_trial()
    train, test = member_predictions(trial, 15, 30)
    peer = RidgeCV(PENALTIES * np.linalg.norm(train, 2) ** 2, fit_intercept=False).fit(
        train, trial.training.y
    )
    ours = evaluate(RidgeCommittee(neurons=15, members=30), trial).test.mean
    np.testing.assert_allclose(ours, peer.predict(test), atol=1e-6)


@pytest.mark.parametrize("ridge", [0.0, 0.01])
def test_penalised_weights_match_coordinate_descent(ridge):
    trial = curved_trial()
    train, _ = member_predictions(trial, 10, 15)
    penalties = np.array([0.1, 0.01, 0.001])
    path = penalised_weights(train.T, trial.training.y, penalties, ridge)
    for penalty, weights in zip(penalties, path, strict=True):
        total = penalty + ridge
        peer = ElasticNet(total, l1_ratio=penalty / total, fit_intercept=False, tol=1e-13, max_iter=10**6)
        np.testing.assert_allclose(weights, peer.fit(train, trial.training.y).coef_, atol=1e-4)


def test_lasso_leaves_members_out():
    weights = LassoCommittee(neurons=10, members=60).fit(curved_trial(80).training).combination
    assert 0 < np.count_nonzero(weights) < 50


def test_shared_fits_equal_separate_ones():
    trial = curved_trial(300, inputs=6)
    rules = (LsCommittee, BayesCommittee, OracleMember)
    models = [rule(neurons=q, members=m) for rule in rules for q in (20, 60, 100) for m in (5, 40)]
    models += [BayesCommittee(neurons=q, members=10, leave_one_out=True) for q in (20, 60)]
    shared = LsCommittee.share(models, trial.training)
    for model in models:
        together, alone = evaluate(model, trial, shared), evaluate(model, trial)
        np.testing.assert_allclose(together.test.mean, alone.test.mean, atol=1e-6)
        np.testing.assert_allclose(together.train, alone.train, atol=1e-6)


def test_a_fitted_committee_predicts_what_the_runner_scores():
    trial, model = curved_trial(), BayesCommittee(neurons=20, members=10)
    fitted, scored = model.fit(trial.training).predict(trial.x_test), evaluate(model, trial).test
    np.testing.assert_allclose([fitted.mean, fitted.std], [scored.mean, scored.std], atol=1e-10)


def test_leave_one_out_widens_intervals_that_were_too_narrow():
    trial = curved_trial(120, test_rows=2000)

    def coverage(**options):
        prediction = evaluate(
            BayesCommittee(neurons=70, members=50, intervals="paper", **options), trial
        ).test
        return np.mean(np.abs(prediction.mean - trial.y_test) <= 1.96 * prediction.std)

    assert coverage() < 0.85 < coverage(leave_one_out=True)


def awkward(kind):
    trial = curved_trial(20, test_rows=20)
    x, y, x_test = trial.training.x, trial.training.y, trial.x_test
    cases = {
        "more members than rows": (x, y, x_test),
        "constant input": (np.zeros_like(x), y, np.zeros_like(x_test)),
        "zero target": (x, np.zeros_like(y), x_test),
        "constant target": (x, np.full_like(y, 0.5), x_test),
        "repeated rows": (np.vstack([x, x[:3]]), np.r_[y, y[:3] + 0.3], x_test),
    }
    x, y, x_test = cases[kind]
    return replace(trial, training=Training(x, y, trial.training.streams), x_test=x_test)


@pytest.mark.parametrize("neurons", [5, 60], ids=["small", "interpolating"])
@pytest.mark.parametrize(
    "kind", ["more members than rows", "constant input", "zero target", "constant target", "repeated rows"]
)
@pytest.mark.parametrize("name", COMMITTEES)
def test_awkward_problems_get_sensible_answers(name, kind, neurons):
    trial = awkward(kind)
    prediction = evaluate(model_class(name)(neurons=neurons, members=40), trial).test
    assert np.abs(prediction.mean).max() < 25
    assert prediction.std is None or (np.isfinite(prediction.std).all() and (prediction.std > 0).all())
    if kind == "zero target":
        assert np.abs(prediction.mean).max() < 1e-9


def test_members_that_interpolate_are_averaged():
    trial = curved_trial(20)
    mean = evaluate(MeanCommittee(neurons=60, members=30), trial).test.mean
    for rule in (BayesCommittee, LsCommittee):
        np.testing.assert_allclose(evaluate(rule(neurons=60, members=30), trial).test.mean, mean, atol=1e-6)
    lasso = LassoCommittee(neurons=60, members=30).fit(trial.training).combination
    np.testing.assert_allclose(lasso, 1 / 30, rtol=1e-3)


@pytest.mark.parametrize(("rows", "neurons"), [(12, 4), (25, 24), (40, 30)])
def test_the_lasso_meets_its_optimality_conditions_on_members_that_are_nearly_alike(rows, neurons):
    trial = curved_trial(rows)
    train, y = member_predictions(trial, neurons, 60)[0], trial.training.y
    train[:, 1] = train[:, 0]
    penalties = np.logspace(-0.5, -5, 10)
    for penalty, weights in zip(penalties, penalised_weights(train.T, y, penalties, 0), strict=True):
        pulls = train.T @ (y - train @ weights) / rows
        assert np.abs(pulls).max() < penalty + 1e-7
        np.testing.assert_allclose(pulls[weights != 0], penalty * np.sign(weights[weights != 0]), atol=1e-7)


def test_a_lasso_that_stops_short_says_so(monkeypatch):
    monkeypatch.setattr("elmbench.numerics.lasso._STEPS_A_FEATURE", 0)
    with pytest.warns(ConvergenceWarning, match="lasso"):
        LassoCommittee(neurons=5, members=4).fit(curved_trial().training)


def test_only_models_that_say_so_need_the_test_targets():
    trial = curved_trial()
    blind = Trial(trial.training, trial.x_test)
    for name in COMMITTEES:
        model = model_class(name)(neurons=8, members=3)
        assert model.looks_at_test == name.endswith("-member")
        assert model.looks_at_test or np.isfinite(evaluate(model, blind).test.mean).all()


def test_leave_one_out_does_not_bet_against_members_that_know_nothing():
    trial = awkward("constant input")
    prediction = evaluate(
        BayesCommittee(neurons=5, members=10, leave_one_out=True, intervals="paper"), trial
    ).test
    assert prediction.mean == pytest.approx(trial.training.y.mean(), abs=1e-6)
    assert prediction.std == pytest.approx(trial.training.y.std(), rel=0.1)
