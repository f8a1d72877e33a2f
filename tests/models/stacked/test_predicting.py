"""What predicting costs, and what the stack says near the ends of what it knows."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.models.gp import expansion
from elmbench.models.gp.covariance import Covariance
from elmbench.models.gp.kernels.city_block import CityBlockKernel
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.kernels.joined import with_city_block
from elmbench.models.gp.regression import solve_kernel
from elmbench.models.gp.sample import Sample
from elmbench.models.stacked.stack import Stack
from elmbench.numerics.prediction import Heaps, Prediction
from elmbench.numerics.scaling import Scaler
from tests.helpers import curved_data
from tests.models.stacked.test_committee import coverage, fit, rmse

QUICK = {"neurons": 20, "iterations": 4}


def counted(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(arguments) or real(*arguments))
    return calls


@pytest.fixture(scope="module")
def table():
    x, y = curved_data(120)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


@pytest.fixture(scope="module")
def model(table):
    return elmbench.fit(table, options=QUICK, jobs=1, progress=False)


def test_numpy_and_the_compiled_loops_give_the_same_kernels():
    x = curved_data(50)[0]
    kernels = [kind.coarse(x).refined(x) for kind in (EuclideanKernel, CityBlockKernel)]
    for kernel in (*kernels, with_city_block(*kernels)):
        moved = kernel.parameters + np.random.default_rng(0).normal(0, 0.3, len(kernel.parameters))
        points = (kernel := replace(kernel, parameters=moved)).place(x)
        sides = points[:20], points[20:]
        np.testing.assert_allclose(kernel.plain_between(*sides), kernel.between(*sides), rtol=1e-11)


def test_a_region_is_factorised_once_as_far_as_its_factor_may_be_kept(monkeypatch):
    x, y = curved_data(1200)
    piece = solve_kernel(Covariance(EuclideanKernel.coarse(x), 0.0, 0.1), Sample(x, y, np.ones(1200)))[0]
    monkeypatch.setattr(expansion, "_KEPT_FACTORS", 3)
    calls = counted(monkeypatch, Covariance, "sure_factor")
    first = piece.moments(x)
    assert len(calls) == len(piece.variance.partition.regions) == 4
    np.testing.assert_array_equal(piece.moments(x), first)
    assert len(calls) == 5


def test_a_row_with_a_gap_is_asked_for_one_further_variance(model, table, monkeypatch):
    calls = counted(monkeypatch, Stack, "predict")
    whole, gapped = (model.predict(rows) for rows in (table[:10], table[:10].assign(x0=np.nan)))
    assert [len(x) for _, x in calls] == [10, 10, 10]
    assert (gapped["high"] - gapped["low"]).mean() > 1.5 * (whole["high"] - whole["low"]).mean()


def test_a_few_rows_are_predicted_without_the_slowest_imports(model, table, tmp_path):
    model.save(tmp_path / "model.elm")
    table[:3].assign(x0=[1, None, 2]).to_csv(tmp_path / "new.csv", index=False)
    line = [sys.executable, "-X", "importtime", "-m", "elmbench", "predict", "model.elm", "new.csv"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {each.rpartition("|")[2].strip() for each in done.stderr.splitlines()}
    assert len(done.stdout.splitlines()) == 4 and "pandas" in imported
    assert not imported & {"numba", "sklearn", "scipy.optimize", "scipy.spatial", "scipy.stats"}


@pytest.mark.parametrize("seed", range(10))
def test_an_interval_takes_in_a_heap_that_it_all_but_holds_and_no_other(seed):
    rng = np.random.default_rng(seed)
    heap = round(rng.normal(0, 100), 2 if seed % 2 else 20) * (seed > 2)
    y = np.r_[np.full(60, heap), heap + rng.normal(5, 20, 40)]
    scaler = Scaler.standard(y)
    means = scaler.apply(heap + y.std() * np.array([0.005, -0.005, 0.3]))
    found = Prediction(means, np.full(3, 1e-4), heaps=Heaps.of(scaler.apply(y))).unscaled(scaler)
    low, high = found.interval(0.95)
    assert list((low <= heap) & (heap <= high)) == [True, True, False]
    assert Heaps.of(y[60:]) is None and (low[0] == heap or seed % 2 == 0)


def test_a_target_that_is_mostly_zero_is_covered_where_it_is_zero():
    x = np.random.default_rng(0).uniform(size=(500, 3))
    table = pd.DataFrame(x).add_prefix("x").assign(y=100 * np.maximum(x[:, 0] - 0.7, 0))
    found = elmbench.fit(table[:150], options=QUICK, jobs=1, progress=False).predict(table[150:])
    assert (found["low"][x[150:, 0] < 0.65] == 0).all() and (found["low"][x[150:, 0] > 0.8] > 0).all()


def test_an_exact_sum_is_covered_though_only_rounding_is_left():
    x = np.random.default_rng(0).standard_normal((400, 6)).cumsum(axis=1)
    prediction = fit(x[:150], (y := x[:, 2] - x[:, 1])[:150]).predict(x[150:])
    assert coverage(prediction, y[150:]) > 0.9 and 5e-7 < np.median(prediction.std) / y.std() < 1e-4


@pytest.mark.parametrize("seed", range(3))
def test_a_quick_wave_is_not_taken_for_noise(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=(450, 1))
    y = np.sin(2 * np.pi * rng.uniform(20, 30) * x[:, 0]) + 0.2 * rng.standard_normal(450)
    assert rmse(fit(x[:200], y[:200]).predict_mean(x[200:]) - y[200:]) < 0.6 * y.std()


def test_a_faint_trend_stops_soon_beyond_the_range_and_a_clear_one_goes_on():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (300, 2))
    fitted = fit(x, 10 * x[:, 0] + 0.4 * x[:, 1] + rng.standard_normal(300))
    clear, faint = fitted.predict_mean(np.array([[5.0, 0], [0, 500]]))
    assert clear == pytest.approx(50, rel=0.15) and abs(faint) < 2


def test_a_table_whose_only_input_is_a_name_gives_the_mean():
    table = pd.DataFrame({"name": [f"town {at}" for at in range(320)], "y": curved_data(320)[1]})
    model = elmbench.fit(table[:300], options=QUICK, jobs=1, progress=False)
    assert not model.useful
    np.testing.assert_allclose(model.predict(table[300:])["prediction"], table["y"][:300].mean(), atol=0.3)


@pytest.mark.parametrize("villages", [80, 280])
def test_many_small_villages_do_not_give_a_left_out_rows_target_away(villages):
    rng = np.random.default_rng(0)
    village = np.arange(rows := 3 * villages) % villages
    table = pd.DataFrame(
        {"village": [f"v{at}" for at in village], "height": rng.uniform(size=villages)[village]}
    )
    table = table.assign(age=rng.uniform(size=rows), y=rng.choice(["yes", "no"], rows))
    assert elmbench.fit(table, jobs=1, progress=False).scores["accuracy"] < 0.5 + 1.5 / rows**0.5
