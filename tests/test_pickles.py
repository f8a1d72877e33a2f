"""Pickled estimators: those of every release open, and new ones name no inner module."""

import copy
import json
import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import elmbench
from elmbench import ELMRegressor, stored
from elmbench.saved.model import load_model
from tests.helpers import curved_data

FIXTURES = Path(__file__).parent / "fixtures"
PICKLES = sorted(FIXTURES.glob("estimators*/*.pickle"))  # from the commits f8f6b2b, e2bb40e and 19d1300


def named(path):
    return f"{path.parent.name}/{path.stem}"


def answers(path):
    return json.loads((path.parent / "predictions.json").read_text())


def modules_named_in(pickled):
    texts = (argument for _, argument, _ in pickletools.genops(pickled) if isinstance(argument, str))
    return {text for text in texts if text.startswith("elmbench")}


@pytest.mark.parametrize("path", PICKLES, ids=named)
def test_a_released_pickle_predicts_as_it_did_and_so_does_its_own_pickle(path):
    then, x = answers(path)[path.stem], np.array(answers(path)["x"])
    opened = pickle.loads(path.read_bytes())
    for estimator in (opened, pickle.loads(pickle.dumps(opened))):
        if "labels" in then:
            assert estimator.predict(x).tolist() == then["labels"]
            np.testing.assert_allclose(estimator.predict_proba(x), then["probabilities"], atol=1e-9)
        else:
            np.testing.assert_allclose(estimator.predict(x), then["mean"], rtol=1e-9)
        if "coef" in then:
            np.testing.assert_array_equal(estimator.coef_, then["coef"])
        if "std" in then:
            np.testing.assert_allclose(estimator.predict(x, return_std=True)[1], then["std"], rtol=1e-9)
        if "low" in then:
            ends = [then["low"], then["high"]]
            np.testing.assert_allclose(estimator.predict_interval(x, 0.9), ends, rtol=1e-9)
    assert repr(opened).startswith(type(opened).__name__)
    rows, y = curved_data(40, 2)
    assert np.isfinite(clone(opened).fit(rows, y > 0 if "labels" in then else y).predict(x)).all()


def test_each_estimator_has_a_released_pickle():
    pickled = {type(pickle.loads(path.read_bytes())).__name__ for path in PICKLES}
    assert len(pickled) == 15 and pickled <= set(elmbench.__all__)


def test_a_stream_that_was_pickled_within_its_first_block_goes_on():
    path = FIXTURES / "estimators2" / "os-elm-first-block.pickle"
    then = answers(path)
    estimator = pickle.loads(path.read_bytes()).partial_fit(then["more_rows"]["x"], then["more_rows"]["y"])
    assert estimator.predict(then["x"]) == pytest.approx(then[path.stem]["mean_after_more_rows"], rel=1e-8)


def test_a_fresh_process_opens_them_with_no_import_hook():
    script = (
        "import pickle, sys; before = list(sys.meta_path); import elmbench; assert sys.meta_path == before;"
        "[pickle.load(open(path, 'rb')) for path in sys.argv[1:]];"
        "assert not [hook for hook in sys.meta_path if 'elmbench' in repr(hook)]"
    )
    subprocess.run([sys.executable, "-c", script, *PICKLES], check=True)


@pytest.mark.parametrize(
    "path", [path for path in PICKLES if not path.stem.endswith("activation")], ids=named
)
def test_a_new_pickle_names_no_inner_module(path):
    pipeline = make_pipeline(StandardScaler(), pickle.loads(path.read_bytes()))
    assert modules_named_in(pickle.dumps(pipeline, protocol=4)) == {"elmbench.estimators"}


class OwnElm(ELMRegressor):
    pass


@pytest.mark.parametrize("kind", [ELMRegressor, OwnElm])
def test_copies_of_every_kind_predict_alike(tmp_path, kind):
    x, y = curved_data()
    pipeline = make_pipeline(StandardScaler(), kind(8, random_state=0)).fit(x, y)
    joblib.dump(pipeline, tmp_path / "model.joblib")
    loaded = joblib.load(tmp_path / "model.joblib", mmap_mode="r")
    for other in (loaded, copy.deepcopy(pipeline), clone(pipeline).fit(x, y)):
        assert type(other[-1]) is kind
        np.testing.assert_allclose(other.predict(x), pipeline.predict(x), atol=1e-12)
    assert not np.shares_memory(copy.deepcopy(pipeline)[-1].fitted_.fitted.output_weights, pipeline[-1].coef_)


@pytest.mark.parametrize("name", stored.CLASSES)
def test_a_stored_name_leads_to_the_class_that_is_stored_under_it(name):
    found = stored.stored_class(name)
    assert f"{found.__module__}:{found.__qualname__}" == f"elmbench.{stored.CLASSES[name]}"


@pytest.mark.parametrize("name", ["catboost.elm", "own-activation.elm"])
def test_a_released_model_that_holds_a_pickle_predicts_as_it_did(name):
    folder = FIXTURES / "models1-trusted"
    model, then = load_model(folder / name, trust=True), pd.read_csv(folder / "predictions.csv")
    now = model.predict(FIXTURES / "models1" / "new.csv")
    np.testing.assert_allclose(now["prediction"], then["prediction"][then["file"] == name], rtol=1e-6)
