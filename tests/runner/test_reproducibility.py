import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import ResultsError
from elmbench.experiment.load import load_experiment
from elmbench.models.networks.elm import Elm
from elmbench.results.frames import export_frame, split_frames
from tests.helpers import ERRORS, run_here, write_data

ELM = {"model": "elm", "neurons": 10}
GRID = {"model": ["best-member", "ls-committee", "bayes-committee"], "neurons": [5, 15], "members": [3, 6]}
SEARCH = {"model": "anhna-gpso", "population": 8, "generations": 4}
KEYS = ["dataset", "model", "neurons", "members", "repetition"]


def errors(frame):
    return frame.set_index([key for key in KEYS if key in frame])[list(ERRORS)].sort_index()


def test_one_job_two_jobs_and_this_process_give_identical_errors(space, real_workers):
    config = space.config(ELM, GRID, SEARCH, "mine.py:Noisy", repetitions=3)
    here = errors(export_frame(run_here(config, space.out)))
    for jobs in (1, 2):
        pooled = errors(elmbench.run(config, space.folder / str(jobs), jobs=jobs))
        pd.testing.assert_frame_equal(pooled, here, check_exact=True)
    by_cell = here["test_mae"].unstack("repetition")
    assert (by_cell.nunique(axis=1) == 3).all()


def test_reordering_changes_nothing_and_removing_cells_only_rounding(space):
    both = ["diabetes", {"path": "small.csv"}]
    first = export_frame(run_here(space.config(ELM, GRID, SEARCH, datasets=both), space.out))
    backwards = {key: values[::-1] for key, values in reversed(GRID.items())}
    reordered = space.config(SEARCH, backwards, ELM, datasets=both[::-1])
    second = export_frame(run_here(reordered, space.folder / "b"))
    pd.testing.assert_frame_equal(errors(first), errors(second), check_exact=True)
    saved = space.lines()
    run_here(reordered, space.out)
    assert space.lines() == saved

    alone = errors(
        export_frame(run_here(space.config(GRID | {"neurons": 5, "members": 3}), space.folder / "c"))
    )
    np.testing.assert_allclose(alone, errors(first).loc[alone.index], rtol=1e-8)


def test_adding_repetitions_or_a_model_computes_only_those(space):
    run_here(space.config(ELM), space.out)
    run_here(space.config(ELM, "elm-bip", repetitions=3), space.out)
    assert len(space.lines()) == 6
    fewer = run_here(space.config(ELM, repetitions=1), space.out)
    assert (len(space.lines()), len(fewer.rows)) == (6, 1)


@pytest.mark.parametrize("change", ["seed", "protocol", "option", "data", "revision", "recompute"])
def test_a_stale_value_is_never_reused(space, monkeypatch, change):
    before = run_here(space.config(ELM), space.out).rows["test_mae"]
    keys = {"seed": {"seed": 1}, "protocol": {"protocol": {"scale": "minmax"}}}.get(change, {})
    if change == "data":
        write_data(space.data, seed=1)
    if change == "revision":
        monkeypatch.setattr(Elm, "revision", Elm.revision + 1)
    config = space.config(ELM | ({"bias": 1} if change == "option" else {}), **keys)
    after = run_here(config, space.out, recompute=["elm"] * (change == "recompute")).rows["test_mae"]
    assert sum(b'"cells"' in line for line in space.lines()) == 4
    assert before.equals(after) == (change in ("revision", "recompute"))


def test_editing_a_model_or_a_data_file_recomputes_its_cells_alone(space):
    config = space.config(ELM, "mine.py:Line", datasets=["diabetes", {"path": "small.csv"}], repetitions=1)

    def newly_computed():
        held = len(space.lines())
        cells = {cell.key: (cell.dataset, cell.model) for cell in run_here(config, space.out).manifest.cells}
        return {cells[key] for line in space.lines()[held:] for key in json.loads(line)["task"]["cells"]}

    assert len(newly_computed()) == 4
    source = space.folder / "mine.py"
    source.write_text(source.read_text().replace("shrink=0.0", "shrink=5.0"))
    assert newly_computed() == {("diabetes", "mine.py:Line"), ("small", "mine.py:Line")}
    write_data(space.data, seed=1)
    assert newly_computed() == {("small", "elm"), ("small", "mine.py:Line")}
    assert newly_computed() == set()


def test_filters_compute_part_and_tables_keep_the_rest(space):
    config = space.config(ELM, "elm-bip", datasets=["diabetes", "add10"], repetitions=1)
    run_here(config, space.out, datasets=["diabetes"])
    run = run_here(config, space.out, datasets=["add10"], models=["elm"])
    found = set(zip(run.rows["dataset"], run.rows["model"], strict=True))
    assert found == {("diabetes", "elm"), ("diabetes", "elm-bip"), ("add10", "elm")}
    assert "not run" in (space.out / "tables.txt").read_text()


def test_changing_the_test_targets_changes_no_prediction(space):
    """Of every leaderboard model, and of grids tuned by `select`."""
    quick = {"generations": 2, "population": 6, "members": 3, "n_estimators": 5, "max_iter": 5}
    models = load_experiment("leaderboard", quick).resolved["models"]
    models = [{key: value for key, value in entry.items() if key != "datasets"} for entry in models]
    for select in ("cv", "validation"):
        models.append(
            {"model": "ls-committee", "label": select, "neurons": [3, 9], "members": 4, "select": select}
        )
    models.append({"model": "mine.py:Line", "params": {"shrink": [0, 10, 100]}, "select": "cv"})
    models.append(SEARCH | {"label": "peeks", "select_on": "test"})
    config = space.config(*models, repetitions=1, save_predictions=True)
    rows = next(split_frames(run_here(config, space.out)))
    before = elmbench.load_predictions(space.out)

    table = pd.read_csv(space.data, dtype=str).astype({"y": float})  # the inputs keep their last digits
    table.loc[rows["row"][rows["split"] == "test"].to_numpy() - 1, "y"] *= -3
    table.to_csv(space.data, index=False)
    run_here(config, space.out)
    after = elmbench.load_predictions(space.out)
    assert before["model"].nunique() == 21
    assert (before["target"] != after["target"]).all()
    assert set(before["model"][before["prediction"] != after["prediction"]]) == {"peeks"}
    assert before["std"].equals(after["std"])


def test_a_packed_folder_is_read_and_extended(space):
    run_here(space.config(ELM), space.out)
    (space.out / "records.jsonl.gz").write_bytes(b"".join(gzip.compress(x + b"\n") for x in space.lines()))
    space.records.unlink()
    assert len(run_here(space.config(ELM, repetitions=3), space.out).rows) == 3
    assert len(space.lines()) == 1


def test_a_newer_format_is_refused_by_name_and_left_untouched(space):
    space.out.mkdir()
    (space.out / "run.json").write_text('{"format_version": 99}')
    for attempt in (lambda: run_here(space.config(ELM), space.out), lambda: elmbench.load_results(space.out)):
        with pytest.raises(ResultsError, match="has results format 99"):
            attempt()
    assert [(p.name, p.read_text()) for p in space.out.iterdir()] == [("run.json", '{"format_version": 99}')]


def test_provenance_names_the_software_and_no_path(space):
    (environment,) = run_here(space.config(ELM), space.out).manifest.environments
    assert environment["libraries"]["numpy"] == np.__version__
    assert environment["cpu"]
    assert str(Path(np.__file__).parents[1]) not in (space.out / "run.json").read_text()


def test_recompute_voids_repetitions_beyond_those_it_runs(space):
    run_here(space.config(ELM, "elm-bip", repetitions=3), space.out)
    run_here(space.config(ELM, "elm-bip", repetitions=1), space.out, recompute=["elm"])
    run = run_here(space.config(ELM, "elm-bip", repetitions=3), space.out, models=["elm-bip"])
    assert run.rows["model"].value_counts().to_dict() == {"elm-bip": 3, "elm": 1}


@pytest.mark.parametrize("factor", [1e160, 1e-170])
def test_values_too_extreme_to_square_are_refused_by_column(space, factor):
    table = pd.read_csv(space.data)
    table.assign(b=table["b"] * factor).to_csv(space.data, index=False)
    with pytest.raises(elmbench.ElmbenchError, match="the largest value in 'b'"):
        run_here(space.config(ELM), space.out)
