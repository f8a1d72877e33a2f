"""The one loop that refits over folds, the closed forms that stand for it, and rows in order."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

from elmbench.models import folds
from elmbench.models.folds import training_folds
from elmbench.models.networks.network import Network
from elmbench.models.out_of_fold import out_of_fold
from elmbench.models.registry import model_class
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.models.training import FoldRule, Training
from elmbench.seeds import Streams
from tests.helpers import curved_data

X, Y = curved_data(60, 3, noise=0.3)
NUMBERS = Training(X, Y, Streams((0,)))
CLASSES = Training(X, (Y > 0) * 1.0, Streams((0,)), classes=2, strata=(Y > 0) * 1)
STACK = StackedCommittee(neurons=10, iterations=2)


def each_group(training):
    groups = np.arange(len(training.y)) if training.folds.groups is None else training.folds.groups
    return [(np.flatnonzero(groups != own), np.flatnonzero(groups == own)) for own in np.unique(groups)]


def test_it_is_scikit_learns_cross_val_predict():
    model, divisions = model_class("ridge")(alpha=1e-9), training_folds(NUMBERS, 5)
    found = out_of_fold(model, NUMBERS)
    expected = cross_val_predict(Ridge(1e-9), X, Y, cv=divisions)
    np.testing.assert_allclose(found.prediction.mean, expected[found.rows], atol=1e-8)
    assert sorted(found.rows) == list(range(60))


@pytest.mark.parametrize("rule", [FoldRule(), FoldRule(np.arange(60) // 4)])
@pytest.mark.parametrize("name", ["elm", "ridge-elm", "rvfl", "kernel-elm", "ed-rvfl", "deep-rvfl", "e-elm"])
def test_a_networks_closed_form_equals_the_loop(name, rule):
    options = {} if name == "kernel-elm" else {"neurons": 8} | ({"generations": 1} if name == "e-elm" else {})
    model = model_class(name)(**options)
    shared = model.share_classes([model], replace(CLASSES, folds=rule))
    network = model.fit(columns := shared.training)
    closed = model.out_of_fold_outputs(network, shared)
    refit = partial(Network.solve, network.layer) if name == "e-elm" else model
    looped = out_of_fold(refit, columns, each_group(columns))
    assert not closed.refits and list(closed.rows) == list(looped.rows)
    np.testing.assert_allclose(closed.prediction.mean, looped.prediction.mean, atol=1e-7)


@pytest.mark.parametrize("rule", [FoldRule(), FoldRule(np.arange(200) // 4), FoldRule(ordered=True)])
def test_the_stacks_quick_way_scores_as_the_loop_does(rule):
    training, model = Training(*curved_data(200, 2, noise=0.5), Streams((0,)), rule), STACK
    quick = out_of_fold(model, training, fitted=model.fit(training))
    looped = out_of_fold(model, training, training_folds(training, 3))
    common = np.intersect1d(quick.rows, looped.rows, return_indices=True)
    errors = [
        one.prediction.mean[at] - training.y[common[0]]
        for one, at in zip((quick, looped), common[1:], strict=True)
    ]
    assert not quick.refits and np.corrcoef(errors)[0, 1] > 0.9
    assert errors[0].std() == pytest.approx(errors[1].std(), rel=0.1)


@pytest.mark.parametrize("training", [NUMBERS, CLASSES])
def test_no_row_in_order_is_judged_by_weights_or_widths_that_later_rows_set(training):
    training = replace(training, folds=FoldRule(ordered=True))
    order = np.r_[:54, 55:60, 54]  # the last rows swap their targets, which leaves all scaling as it was
    other = replace(
        training, y=training.y[order], strata=None if training.strata is None else training.strata[order]
    )
    fit = STACK.for_classes().fit if training.classes else STACK.fit
    first, second = (fit(one).out_of_fold(one) for one in (training, other))
    assert not np.array_equal(training.y, other.y) and first.rows.min() > 24
    for name, values in first.prediction.arrays().items():
        np.testing.assert_allclose(values, second.prediction.arrays()[name], rtol=1e-4)


ORDERED_JUDGES = [
    ("ridge", {}),
    ("op-elm", {"neurons": 10}),
    ("ridge-committee", {"neurons": 5, "members": 4}),
    ("lasso-committee", {"neurons": 5, "members": 4}),
    ("bayes-committee", {"neurons": 5, "members": 4, "leave_one_out": True, "intervals": "paper"}),
    ("stacked-committee", {"neurons": 10, "iterations": 1}),
]


@pytest.mark.parametrize(
    ("name", "options", "training"),
    [
        *((*judge, training) for judge in ORDERED_JUDGES for training in (NUMBERS, CLASSES)),
        ("tuned-committee", {"neurons": 10, "members": 1, "iterations": 1}, NUMBERS),
        ("bayes-committee", {"neurons": 5, "members": 4}, NUMBERS),
        *((name, {}, CLASSES) for name in ("rvfl", "kernel-elm", "svm")),
        ("e-elm", {"generations": 1, "population": 4}, CLASSES),
    ],
)
def test_a_model_judges_rows_in_order_forwards_and_keeps_the_gap(monkeypatch, name, options, training):
    made, forward_folds = [], folds.forward_folds
    monkeypatch.setattr(folds, "forward_folds", lambda *given: made.append(forward_folds(*given)) or made[-1])
    model = model_class(name)(**options)
    model = model.for_classes() if training.classes else model
    fitted = model.fit(replace(training, folds=FoldRule(ordered=True, gap=3)))
    assert made and np.isfinite(fitted.predict_mean(X)).all()
    assert all(held[0] - fit[-1] == 4 for divisions in made for fit, held in divisions if len(fit) > 1)
