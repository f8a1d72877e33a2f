from dataclasses import replace

import numpy as np
import pytest

from elmbench.data.load import load_dataset
from elmbench.experiment.load import load_experiment
from elmbench.models.evolved.anhna import chromosome_fitness
from elmbench.models.evolved.searched import SearchRows
from elmbench.models.registry import model_class
from elmbench.models.training import Training
from elmbench.numerics.fitness import held_out_rmse
from elmbench.protocol.prepared_split import make_split
from elmbench.search.base import minimise
from elmbench.seeds import Streams
from tests.helpers import curved_trial, evaluate, splitter

VARIANTS = ["anhna-de", "anhna-gpso", "anhna-lpso"]


def scored_chromosomes(model, training, rows):
    encoding, scored = model.encoding(training), []
    fitness = chromosome_fitness(encoding, rows)

    def watched(chromosome):
        scored.append((chromosome.copy(), fitness(chromosome)))
        return scored[-1][1]

    minimise(model.start_search(encoding), watched, model.generations)
    return encoding, scored


def rmse_by_pinv(outputs, y_fit, y_score):
    fit, score = outputs[: len(y_fit)], outputs[len(y_fit) :]
    return np.sqrt(np.mean((score @ (np.linalg.pinv(fit) @ y_fit) - y_score) ** 2)), np.linalg.cond(fit)


@pytest.mark.parametrize("position", range(4), ids=["autompg", "machine_cpu", "bodyfat", "housing"])
def test_fitness_agrees_with_pinv_on_real_searches(shared_datasets, position):
    experiment = load_experiment("anhna")
    entry = experiment.datasets[position]
    split = make_split(splitter(load_dataset(entry, experiment.base), experiment.protocol_for(entry), 1), 1)
    training = Training(split.training.x, split.training.y, Streams((1,)))
    rows = SearchRows(np.vstack([split.training.x, split.x_test]), split.training.y, split.y_test)
    compared = 0
    for name in VARIANTS:
        encoding, scored = scored_chromosomes(
            model_class(name)(population=30, generations=150), training, rows
        )
        assert np.isfinite([fitness for _, fitness in scored]).all()
        for chromosome, fitness in scored[::75]:
            thresholds, slopes, biases = chromosome.reshape(3, -1)
            outputs = np.tanh(slopes * (rows.x @ encoding.input_weights.T) + biases)[:, thresholds >= 0.5]
            expected, condition = rmse_by_pinv(outputs, rows.y_fit, rows.y_score)
            if condition < 1e9:
                compared += 1
                assert fitness == pytest.approx(expected, rel=1e-5)
    assert compared > 60


@pytest.mark.parametrize("decades", [2, 5, 6, 7, 8, 8.9])
def test_fitness_holds_as_conditioning_worsens(decades):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        left, right = (np.linalg.qr(rng.standard_normal((n, 30)))[0] for n in (150, 30))
        outputs, y = left * np.logspace(0, -decades, 30) @ right, rng.standard_normal(150)
        expected, _ = rmse_by_pinv(outputs, y[:100], y[100:])
        assert held_out_rmse(outputs.T.copy(), y[:100], y[100:]) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("outputs", [np.zeros((5, 20)), np.ones((5, 20)), np.eye(20)])
def test_fitness_is_finite_for_a_singular_layer(outputs):
    y = np.linspace(0, 1, 20)
    assert 0 < held_out_rmse(outputs, y[:12], y[12:]) < 1


@pytest.mark.parametrize("name", VARIANTS)
def test_every_scored_chromosome_obeys_the_repair_rules(name):
    training = curved_trial().training
    model = model_class(name)(population=20, generations=25, max_neurons=14)  # few, so repairs are common
    _, scored = scored_chromosomes(model, training, model.held_out_rows(training))
    thresholds, slopes, _ = np.split(np.array([chromosome for chromosome, _ in scored]), 3, axis=1)
    assert len(scored) == 20 * 26
    assert ((thresholds >= 0) & (thresholds <= 1)).all()
    assert (slopes >= 0).all()
    assert (thresholds >= 0.5).sum(axis=1).min() == 10


@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize(("select_on", "changes"), [("validation", False), ("test", True)])
def test_only_selection_on_test_depends_on_the_test_targets(name, select_on, changes):
    trial = curved_trial()
    model = model_class(name)(population=10, generations=5, select_on=select_on)
    first, second = (evaluate(model, t).test.mean for t in (trial, replace(trial, y_test=-trial.y_test)))
    assert (not np.array_equal(first, second)) == changes == model.looks_at_test


@pytest.mark.parametrize("direct_links", [False, True])
@pytest.mark.parametrize("name", VARIANTS)
def test_the_result_is_the_last_generations_best(name, direct_links):
    trial, shares = curved_trial(), []
    trial = replace(trial, training=trial.training.with_context(progress=shares.append))
    model = model_class(name)(population=10, generations=6, select_on="test", direct_links=direct_links)
    outcome = evaluate(model, trial)
    curves = outcome.details["curves"]
    rmse = np.sqrt(np.mean((outcome.test.mean - trial.y_test) ** 2))
    assert rmse == pytest.approx(curves["fitness"][-1], rel=1e-4)
    assert curves["active_neurons"][-1] == outcome.details["active_neurons"]
    assert shares == pytest.approx(np.arange(1, 8) / 7)


def test_a_search_on_few_rows_is_refitted_on_all():
    training = curved_trial(400).training
    model = model_class("anhna-gpso")(population=6, generations=2, search_rows=100)
    assert len(model.held_out_rows(training).x) == 100
    network = model.fit(training)
    outputs = np.tanh(training.x @ network.layer.weights[:, :-1].T + network.layer.weights[:, -1])
    expected = outputs @ (np.linalg.pinv(outputs) @ training.y)
    np.testing.assert_allclose(network.predict(training.x).mean, expected, atol=1e-6)
