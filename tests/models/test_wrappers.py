"""Every hook of a model, and of a fitted one, passes through every wrapper."""

import inspect
from dataclasses import dataclass

import numpy as np
import pytest

from elmbench.models.base import Fitted, Model, OutOfFold, Refit
from elmbench.models.forecasting import Forecaster, Form
from elmbench.models.standardised import Rescaled
from elmbench.models.training import ColumnRoles, SeriesColumns, Training
from elmbench.models.wrapper import FittedWrapper, Wrapper
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import Scaler
from elmbench.protocol.evaluation.selection import Chosen
from elmbench.seeds import Streams
from tests.helpers import curved_data

X, Y = curved_data(20, 3)
COLUMNS = SeriesColumns(np.array([0, 1]), 2, np.arange(0), np.arange(0))
TRAINING = Training(X, Y, Streams((0,)), roles=ColumnRoles(COLUMNS))


def hooks(kind):
    members = vars(kind).items()
    is_hook = (property, classmethod, type(hooks))
    return {name for name, value in members if isinstance(value, is_hook) and not name.startswith("_")}


def test_the_wrappers_know_every_hook():
    assert hooks(Fitted) <= hooks(FittedWrapper)
    # These depend on what a wrapper does to the rows, or choose the model that is then wrapped.
    own = {"fit", "share", "shared_work", "for_numbers", "for_classes", "warm_up_classes"}
    assert hooks(Model) - own <= hooks(Wrapper)


@pytest.mark.parametrize("name", sorted(hooks(Model) & hooks(Wrapper)))
def test_a_models_property_is_its_inner_models(name):
    class Inner:
        def __getattr__(self, asked):
            return asked if isinstance(inspect.getattr_static(Model, asked), property) else lambda *_: asked

    class Outer(Wrapper):
        inner = property(lambda self: Inner())

    found = getattr(outer := Outer(), name)
    if callable(found):
        found = found(*([outer] if at == "models" else 1 for at in inspect.signature(found).parameters))
    assert found == name or (found, name) == (None, "warm_up")


@dataclass(frozen=True)
class Summing(Fitted):
    def predict(self, x):
        return Prediction(x.sum(axis=1), np.ones(len(x)))

    def out_of_fold(self, training):
        return OutOfFold(np.arange(5), self.predict(training.x[:5]))

    def stand_ins(self, training):
        return [Refit(self, np.arange(5))]

    def candidates(self):
        return [self]

    def details(self):
        return {"told": 1}

    def learnt(self):
        return {"known": 2}

    def ignored_rows(self):
        return (3,)


WRAPPED = [
    Rescaled(Summing(), Scaler.standard(X), Scaler(5.0, 3.0)),
    Chosen(Summing(), {}),
    Forecaster(Summing(), Form.fit(TRAINING, "changes", with_forecasts=False)),
]


@pytest.mark.parametrize("fitted", WRAPPED, ids=lambda one: type(one).__name__)
def test_each_hook_answers_in_the_wrappers_own_units(fitted):
    expected = fitted.predict(X)
    for same in (fitted, fitted.candidates()[0], fitted.stand_ins(TRAINING)[0].fitted):
        np.testing.assert_allclose(same.predict_mean(X), expected.mean)
    unseen = fitted.out_of_fold(TRAINING).prediction
    np.testing.assert_allclose([unseen.mean, unseen.std], [expected.mean[:5], expected.std[:5]])
    assert fitted.loss(TRAINING) == pytest.approx(np.sum((expected.mean - Y) ** 2))
    assert (fitted.details()["told"], fitted.learnt(), fitted.ignored_rows()) == (1, {"known": 2}, (3,))
