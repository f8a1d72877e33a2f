"""The stacked committee for classes, on the data that trouble such models."""

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.metrics import log_loss

from elmbench import StackedCommitteeClassifier
from elmbench.models.gp import regression
from elmbench.models.gp.classification import Sites, SoftmaxKernel
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.sample import Sample
from elmbench.models.stacked import class_members
from elmbench.numerics.repeats import repeat_codes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error:its member")


def loss(x, y, new_x, new_y, **more):
    model = StackedCommitteeClassifier(100, random_state=0).fit(x, y, **more)
    return log_loss(new_y, model.predict_proba(new_x))


def logistic_rows(rows, inputs, slope, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, inputs))
    return x, (slope * x[:, 0] + rng.logistic(size=rows) > 0).astype(int)


def test_it_comes_near_the_loss_of_the_true_probabilities():
    x, y = logistic_rows(2300, 4, 2.0)
    assert loss(x[:300], y[:300], x[300:], y[300:]) < 1.1 * log_loss(
        y[300:], 1 / (1 + np.exp(-2 * x[300:, 0]))
    )


@pytest.mark.parametrize(("rows", "inputs", "limit"), [(100, 200, 0.75), (6, 3, 0.85)])
def test_pure_noise_makes_it_no_surer_than_a_coin(rows, inputs, limit):
    x, y = logistic_rows(rows + 500, inputs, 0.0)
    assert loss(x[:rows], y[:rows], x[rows:], y[rows:]) < limit


@pytest.mark.parametrize("jitter", [0, 1e-4])
def test_copies_and_near_copies_make_it_no_surer(jitter):
    x, y = logistic_rows(1120, 4, 1.0)
    again = x[:120] + jitter * np.random.default_rng(1).standard_normal((120, 4))
    once = loss(x[:120], y[:120], x[120:], y[120:])
    assert loss(np.r_[x[:120], again], np.r_[y[:120], y[:120]], x[120:], y[120:]) == pytest.approx(
        once, abs=0.01
    )


def test_rows_that_repeat_by_chance_give_their_shares():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 2, (400, 1)) * 1.0
    y = rng.uniform(size=400) < 0.1 + 0.7 * x[:, 0]
    found = StackedCommitteeClassifier(random_state=0).fit(x, y).predict_proba([[0], [1]])[:, 1]
    np.testing.assert_allclose(found, [y[x[:, 0] == 0].mean(), y[x[:, 0] == 1].mean()], atol=0.04)


def test_groups_are_left_out_whole():
    rng, groups = np.random.default_rng(0), np.arange(1200) // 6
    x = rng.standard_normal((200, 3))[groups] + 0.4 * rng.standard_normal((1200, 3))
    y = rng.integers(0, 2, 200)[groups]
    apart, together = (
        loss(x[:180], y[:180], x[180:], y[180:], groups=given) for given in (None, groups[:180])
    )
    assert together < 0.78 < apart


def test_all_the_members_are_fitted_and_the_gaussian_process_classifiers_have_weight():
    weights = StackedCommitteeClassifier(30, random_state=0).fit(*logistic_rows(100, 3, 2.0)).member_weights_
    assert len(weights) == 6 and sum(weights[name] for name in weights if name.endswith("softmax")) > 0.3


def test_on_many_rows_the_joint_readout_finds_a_pair_and_takes_the_place_of_two_members(monkeypatch):
    monkeypatch.setattr(class_members, "_FEWEST_FOR_RAMPS", 100)
    monkeypatch.setattr(class_members, "SOLVED_WHOLE", 200)
    x = np.random.default_rng(0).standard_normal((300, 4))
    model = StackedCommitteeClassifier(30, iterations=2, random_state=0).fit(x, x[:, 0] * x[:, 1] > 0)
    assert len(model.member_weights_) == 5 and model.member_weights_["joint readout"] > 0.15


def test_equal_inputs_give_the_classes_shares():
    found = StackedCommitteeClassifier().fit(np.ones((40, 2)), np.arange(40) < 10).predict_proba([[1, 5]])
    np.testing.assert_allclose(found, [[0.75, 0.25]], atol=0.01)


def test_regions_classify_nearly_as_the_whole_does(monkeypatch):
    x, y = make_moons(1400, noise=0.3, random_state=0)
    whole = loss(x[:400], y[:400], x[400:], y[400:])
    monkeypatch.setattr(regression, "SOLVED_WHOLE", 0)
    monkeypatch.setattr(regression, "MEAN_REGIONS", (100, 220))
    assert loss(x[:400], y[:400], x[400:], y[400:]) == pytest.approx(whole, abs=0.02)


def test_for_two_classes_the_gradient_is_that_of_the_sites_gaussian_evidence():
    x, y = logistic_rows(40, 3, 2.0)
    sample = Sample(x, np.eye(2)[y], np.ones(40), np.arange(40) // 4)
    kernel, sites = EuclideanKernel.coarse(x).refined(x), Sites.first(sample.y)
    targets = sites.weighted_targets / sites.precisions[:, None]

    def evidence(at):
        own = EuclideanKernel(at[:-2], kernel.warp, kernel.mixed)
        values = own.between(own.place(x), own.place(x)) + np.exp(at[-2]) * np.equal.outer(
            *[sample.groups] * 2
        )
        matrix = np.exp(at[-1]) * values + 4 + np.diag(1 / sites.precisions)
        return (np.linalg.slogdet(matrix)[1] + np.vdot(targets, np.linalg.solve(matrix, targets))) / 2

    at = np.r_[kernel.parameters, -1.0, 1.0]
    differences = [(evidence(at + step) - evidence(at - step)) / 2e-4 for step in 1e-4 * np.eye(len(at))]
    found = SoftmaxKernel(kernel, at[-2:]).gradient(sample, sites, [np.arange(40)], kernel.features(x))
    np.testing.assert_allclose(found, differences, atol=2e-3)


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_lie_close_by_chance_within_a_category_are_all_kept(seed):
    rng = np.random.default_rng(seed)
    x = np.c_[rng.uniform(size=(150, 2)), np.eye(4)[rng.integers(4, size=150)]]
    assert len(set(repeat_codes(x))) == 150
