"""The joint readout, against scikit-learn, against refitting, and on tables whose make-up is known."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.sample import Sample
from elmbench.models.joint.block_ridge import BlockRidge
from elmbench.models.joint.readout import solve_readout, tune_readout
from elmbench.models.joint.singles import single_inputs
from elmbench.models.stacked import class_members
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.models.stacked.member_table import Effort, Problem, Turn
from elmbench.seeds import Streams

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def labelled(x, log_odds, rng):
    return Sample(x, np.eye(2)[1 * (log_odds + rng.logistic(size=len(x)) > 0)], np.ones(len(x)))


def ridge_of(targets, *blocks, tunings=(0, 0, 0, 0, 0)):
    ridge = BlockRidge(targets)
    ridge.add(("line", block) for block in blocks)
    ridge.fit(tunings)
    return ridge


def test_with_fixed_variances_it_is_a_logistic_regression():
    rng = np.random.default_rng(0)
    x = rng.standard_normal((300, 5))
    sample = labelled(x, x @ [2, -1, 0, 0, 1], rng)
    ridge = ridge_of(sample.y, x)
    # The two classes' weights are opposite, so their difference has twice the variance.
    peer = LogisticRegression(C=2 * np.exp(ridge.log_variances[0]) / x.var(axis=0).sum(), tol=1e-9)
    expected = peer.fit(x, sample.y[:, 1]).predict_proba(x)
    np.testing.assert_allclose(softmax(ridge.scores, axis=1), expected, atol=1e-3)


@pytest.mark.parametrize("groups", [None, np.arange(60) // 5])
@pytest.mark.parametrize("classes", [False, True])
def test_its_left_out_scores_are_those_of_refitting(classes, groups):
    rng = np.random.default_rng(1)
    x = rng.standard_normal((60, 8))
    y = labelled(x, 2 * x[:, 0], rng).y if classes else x[:, 0] + rng.standard_normal(60)
    whole = BlockRidge(y)
    whole.add([("kernel", x)])
    whole.fit([0] * 5)
    codes, expected = np.arange(60) if groups is None else groups, np.empty_like(whole.scores)
    for code in np.unique(codes):
        own, out = BlockRidge(y[codes != code]), codes == code
        own.add([("kernel", x[~out])])
        own.features = whole.features[~out]
        own.fit([0] * 5)
        expected[out] = whole.features[out] @ own.weights
    assert np.abs(expected - whole.scores).max() > 0.05
    np.testing.assert_allclose(whole.left_out(groups), expected, atol=0.004 if classes else 1e-9)


def test_the_evidence_finds_the_noise_and_which_block_matters():
    rng = np.random.default_rng(0)
    used, idle = rng.standard_normal((2, 500, 30))
    ridge = ridge_of(used.sum(axis=1) / 30**0.5 + 0.2 * rng.standard_normal(500), used, idle, tunings=[10])
    assert ridge.noise == pytest.approx(0.04, rel=0.2)
    assert np.exp(ridge.log_variances[0]) == pytest.approx(1, rel=0.4) and ridge.log_variances[1] < -4


@pytest.mark.parametrize("seed", range(4))
def test_it_pairs_the_two_inputs_that_act_together_and_seldom_any_others(seed):
    rng = np.random.default_rng(seed)
    x, (one, other) = rng.standard_normal((800, 6)), rng.permutation(6)[:2]
    together, apart = (
        tune_readout(x, labelled(x, log_odds, rng), [], rng)[0].pairs
        for log_odds in (2 * np.sign(x[:, one] * x[:, other]), np.sign(x[:, one]) + x[:, other] ** 2 - 1)
    )
    assert set(together[0].ramps.columns) == {one, other}
    assert len(together) <= 2 and len(apart) <= 1


def test_its_pieces_give_the_scores_that_were_fitted():
    rng = np.random.default_rng(0)
    x = np.c_[rng.standard_normal((400, 2)), np.eye(3)[rng.integers(3, size=400)]]
    sample = labelled(x, 3 * x[:, 0] * (x[:, 2] - 0.4) + np.sin(2 * x[:, 1]), rng)
    design, ridge = tune_readout(x, sample, [EuclideanKernel.coarse(x)], rng)
    pieces = solve_readout(design, sample, ridge)[0]
    assert design.pairs and len(pieces) == 2 + len(design.pairs)
    np.testing.assert_allclose(sum(piece.mean(x) for piece in pieces), ridge.scores, atol=1e-3)
    anew = solve_readout(design, sample)[0]
    np.testing.assert_allclose(sum(piece.mean(x) for piece in anew), ridge.scores, atol=0.1)


def test_indicators_that_never_meet_are_one_input():
    rng = np.random.default_rng(0)
    first, second = (np.eye(levels)[rng.integers(levels, size=90)] for levels in (3, 4))
    singles = single_inputs(np.c_[first, second, rng.uniform(size=90), np.ones(90), first[:, :1]])
    assert [sorted(set(one.ramps.columns)) for one in singles] == [[0, 1, 2], [3, 4, 5, 6], [7], [9]]


def test_a_value_that_stands_for_a_code_gets_an_effect_of_its_own():
    rng = np.random.default_rng(0)
    x = np.where(rng.uniform(size=(600, 1)) < 0.05, 0.25, rng.standard_normal((600, 1)))
    sample = Sample(x, x[:, 0] + 2 * (x[:, 0] == 0.25) + 0.1 * rng.standard_normal(600), np.ones(600))
    (piece,), _ = solve_readout(tune_readout(x, sample, [], rng)[0], sample)
    np.testing.assert_allclose(piece.mean(np.array([[0.2], [0.25], [0.3]])), [0.2, 2.25, 0.3], atol=0.1)


def test_a_weighted_sum_of_skewed_inputs_is_exact_up_to_their_edges():
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=(100, 3))
    sample, new = Sample(x, x @ [0.5, -0.2, 0.1], np.ones(100)), np.array([x.min(0) - 0.1, x.max(0) + 0.1])
    (piece,), _ = solve_readout(tune_readout(x, sample, [], rng)[0], sample)
    np.testing.assert_allclose(piece.mean(new), new @ [0.5, -0.2, 0.1], atol=1e-3)


@pytest.mark.parametrize(("effect", "least", "most"), [(3.0, 0.0, 0.85), (0.0, 0.97, 1.03)])
def test_on_many_rows_a_local_kernel_finds_customers_that_no_column_names(monkeypatch, effect, least, most):
    rng = np.random.default_rng(0)
    who = rng.integers(100, size=1800)
    x = np.c_[rng.choice([-1.0, 1.0], (100, 10))[who], rng.standard_normal(1800)]
    every = labelled(x, x[:, -1] + effect * rng.standard_normal(100)[who], rng)
    sample, streams = every.subset(np.arange(900)), Streams((0,))
    effort = Effort(**StackedCommittee().options())
    turn = Turn(Problem.of(sample, [], effort, streams), np.arange(900), rng, streams, [])

    def loss():
        return log_loss(every.y[900:], softmax(class_members._joint(turn).piece.mean(x[900:]), axis=1))

    without = loss()
    monkeypatch.setattr(class_members, "SOLVED_WHOLE", 500)
    assert least < loss() / without < most


@pytest.mark.parametrize("inputs", [40, 300])
def test_with_more_weights_than_rows_its_left_out_error_is_that_of_new_rows(inputs):
    x = np.random.default_rng(0).standard_normal((460, inputs))
    y = x[:, :20].sum(axis=1) / 20**0.5
    sample = Sample(x[:60], y[:60], np.ones(60))
    design = tune_readout(sample.x, sample.subset(np.arange(30)), [], np.random.default_rng(0))[0]
    (piece,), left_out = solve_readout(design, sample)
    assert np.std((left_out - sample.y)[30:]) > 0.6 * np.std(piece.mean(x[60:]) - y[60:])


@pytest.mark.parametrize("seed", range(5))
def test_an_input_that_is_constant_in_the_rows_solved_on_has_no_effect(seed):
    rng = np.random.default_rng(seed)
    x = np.c_[rng.standard_normal(90), np.r_[1, 2, np.zeros(88)] + rng.normal()]
    sample = Sample(x, x[:, 0] + 0.1 * rng.standard_normal(90), np.ones(90))
    (piece,), _ = solve_readout(tune_readout(x, sample, [], rng)[0], sample.subset(np.arange(2, 90)))
    np.testing.assert_allclose(piece.mean(x[:2]), x[:2, 0], atol=0.2)
    assert piece.mean(x[:0]).shape == (0,)
