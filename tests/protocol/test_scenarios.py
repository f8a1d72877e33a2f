from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError
from elmbench.experiment.load import load_experiment
from elmbench.protocol.prepared_split import make_split
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario
from elmbench.report.compare.merge import merge_runs
from elmbench.report.tables.layouts import run_tables
from elmbench.results.frames import export_frame, split_frames, summary_frame
from elmbench.results.records import Records
from tests.helpers import compared, curved_data, run_here, splitter, write_data

DATA = Dataset(*curved_data(2000, 3), ("a", "b", "c"), "y")
RAW = Protocol(scale="none")


def split(protocol=RAW, data=DATA, **scenario):
    return make_split(splitter(data, protocol), 1, Scenario(**scenario))


@pytest.fixture
def study(tmp_path):
    data = {"name": "d", "path": write_data(tmp_path / "d.csv")}

    def run(out="out", table=None, dataset=None, **protocol):
        models = [{"model": "elm", "neurons": n, "label": f"elm{n}"} for n in (3, 9)]
        config = {"repetitions": 3, "datasets": [data | (dataset or {})], "models": models}
        return run_here(config | {"protocol": protocol, "table": table}, tmp_path / out)

    return run


@pytest.mark.parametrize(
    "scenario", [{"subsample": 0.1}, {"outliers": 0.3}, {"target_noise": 1}, {"input_noise": 1}]
)
def test_the_test_rows_and_the_unit_stay_and_the_scaling_follows_what_the_model_sees(scenario):
    np.testing.assert_array_equal(split(**scenario).x_test, split().x_test)
    np.testing.assert_array_equal(split(**scenario).y_test, split().y_test)
    clean, changed = split(Protocol()), split(Protocol(), **scenario)
    assert changed.error_unit == clean.error_unit == pytest.approx(DATA.target[clean.train].std())
    assert not np.array_equal(
        np.c_[changed.training.x, changed.training.y], np.c_[clean.training.x, clean.training.y]
    )
    np.testing.assert_allclose([changed.training.y.std(), *changed.training.x.std(axis=0)], 1)


def test_smaller_samples_are_subsets_of_larger_ones():
    samples = [set(split(subsample=size).train) for size in (50, 0.25, 600, 1, 5000)]
    assert list(map(len, samples)) == [50, 250, 600, 1000, 1000]
    assert samples[0] < samples[1] < samples[2] < samples[3]


def test_outliers_are_nested_and_of_the_size_asked():
    clean = split().training.y
    few, many = ((split(outliers=share).training.y - clean) / clean.std() for share in (0.1, 0.3))
    assert (np.count_nonzero(few), np.count_nonzero(many)) == (100, 300)
    np.testing.assert_array_equal(many[few != 0], few[few != 0])
    assert 3 <= np.abs(many[many != 0]).min() < 3.1 and 5.9 < many.max() <= 6 and many.min() < -5.9
    sized = split(outliers=0.2, outlier_size=(10, 10), subsample=100)
    assert sorted(np.abs(sized.training.y - DATA.target[sized.train]) / clean.std())[79:81] == pytest.approx(
        [0, 10]
    )


def test_noise_has_the_size_asked_and_leaves_text_alone():
    inputs = np.column_stack([DATA.inputs * [1, 100, 1], np.arange(2000) % 2])
    data = replace(DATA, inputs=inputs, levels={3: ("p", "q")})
    clean, noisy = split(data=data), split(data=data, input_noise=0.5, target_noise=0.2)
    assert (noisy.training.x - clean.training.x).std(axis=0) == pytest.approx([0.5, 50, 0.5, 0, 0], rel=0.1)
    assert (noisy.training.y - clean.training.y).std() == pytest.approx(0.2 * clean.training.y.std(), rel=0.1)


def test_a_scenario_that_changes_nothing_has_the_same_records(study):
    plain = study()
    lines = (plain.path / "records.jsonl").read_bytes()
    idle = study(outliers=0, outlier_size=[1, 2], subsample=[1, 40, 1000], target_noise=0, input_noise=0.0)
    assert {cell.key for cell in idle.manifest.cells} == {cell.key for cell in plain.manifest.cells}
    assert (plain.path / "records.jsonl").read_bytes() == lines


def test_scenarios_are_columns_and_models_meet_only_within_one(study):
    run = study(outliers=[0, 0.3], table=[{"columns": "outliers", "bold_best": True}, {}])
    rows = export_frame(run)
    assert list(rows["outliers"]) == [0] * 6 + [0.3] * 6
    units = (rows["test_mae_original"] / rows["test_mae"]).to_numpy()
    np.testing.assert_allclose(units[:6], units[6:])
    across, down = run_tables(run)
    assert across.header == ["Data set", "Model", "0.0", "0.3"]
    assert [sum(row[column].bold for row in across.rows) for column in (2, 3)] == [1, 1]
    assert down.header[:3] == ["Data set", "outliers", "Model"]
    comparison = compared(run)
    assert list(comparison.pairs["outliers"]) == [0, 0.3]
    assert [one.scenario_name for one in comparison.standings] == ["outliers=0.0", "outliers=0.3"]
    assert len(compared(merge_runs([run, study("plain")])).pairs) == 2


def test_rows_that_neither_train_nor_test_are_exported_as_unused(study):
    rows = pd.concat(split_frames(study(subsample=[10, 20], max_test=7))).query("repetition == 1")
    counts = rows.groupby(["subsample", "split"]).size().unstack()
    assert counts.to_numpy().tolist() == [[7, 10, 63], [7, 20, 53]]
    assert rows.query("split == 'test'")["row"].nunique() == 7


def test_a_data_set_may_have_its_own_repetitions(study):
    run = study(dataset={"repetitions": 5})
    assert summary_frame({".": run})[["repetitions", "missing"]].to_numpy().tolist() == [[5, 0]] * 2
    assert load_experiment(run.manifest.config, repetitions=1).datasets[0].repetitions is None


def test_each_of_several_targets_is_a_data_set_without_the_others(study):
    run = study(dataset={"target": ["y", "c"]})
    assert [(d.name, d.input_names) for d in run.manifest.datasets] == [
        ("d:y", ["a", "b"]),
        ("d:c", ["a", "b"]),
    ]
    assert len(Records.read(run.path).by_cell) == 4


def test_the_uci_splits_are_the_suites():
    state = np.random.RandomState(1)
    for repetition in (1, 2, 3):
        expected = state.choice(range(2000), 2000, replace=False)[1800:]
        assert list(splitter(DATA, Protocol(splits="uci"), 7).divide(repetition)[1]) == sorted(expected)


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        ({"outliers": [0, 10]}, "outliers should be less than or equal to 1"),
        ({"subsample": 1.5}, "a share above 0 and up to 1"),
        ({"subsample": 0.001}, "leaves fewer than 2"),
        ({"outlier_size": [6, 3]}, r"\[low, high\]"),
        ({"outleirs": 0.1}, "Did you mean 'outliers'"),
        ({"splits": "uci", "folds": 3}, "fixes the splits"),
    ],
)
def test_a_wrong_scenario_is_refused(study, protocol, message):
    with pytest.raises(ConfigError, match=message):
        study(**protocol)


def test_set_changes_the_protocols_subsample_and_names_the_models(caplog):
    config = {"datasets": ["diabetes"], "models": ["sklearn.ensemble:GradientBoostingRegressor"]}
    experiment = load_experiment(config, {"subsample": 0.5})
    assert (experiment.variants[0].model.params, experiment.scenarios) == ({}, [Scenario(subsample=0.5)])
    assert "changes protocol.subsample, not models.0.subsample" in caplog.text
    assert load_experiment(config, {"models.0.subsample": 0.5}).variants[0].model.params == {"subsample": 0.5}


@pytest.mark.parametrize(
    "scenario", [{"subsample": 0.1}, {"outliers": 0.3}, {"target_noise": 1}, {"input_noise": 1}]
)
def test_each_repetition_draws_its_scenario_afresh_even_on_one_split(scenario):
    one_split = splitter(DATA, Protocol(scale="none", resample=False))
    first, again, second = (make_split(one_split, number, Scenario(**scenario)) for number in (1, 1, 2))
    np.testing.assert_array_equal(first.test, second.test)
    np.testing.assert_array_equal(
        np.c_[first.training.x, first.training.y], np.c_[again.training.x, again.training.y]
    )
    assert not np.array_equal(
        np.c_[first.training.x, first.training.y], np.c_[second.training.x, second.training.y]
    )
