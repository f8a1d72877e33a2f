import subprocess
import sys
import textwrap

import pytest

import elmbench
from elmbench.errors import ConfigError
from elmbench.experiment import keys
from elmbench.experiment.load import load_experiment
from elmbench.results.frames import export_frame
from tests.helpers import cli, cli_process, run_here


def test_a_model_may_print_scribble_and_return_a_column(space):
    done = cli_process(
        "run", space.config("mine.py:Vandal", "mine:Line", "mine.py:Sure"), "--out", space.out, "--jobs", 1
    )
    assert "chatter" in done.stderr and "chatter" not in done.stdout
    rows = elmbench.load_results(space.out)
    assert (rows.groupby("repetition")["test_mae"].nunique() == 1).all()
    assert rows["coverage"].fillna(-1).tolist() == [-1, -1, -1, -1, 1, 1]


def test_a_failing_model_fails_alone_and_is_tried_again(space):
    expected = {
        "raise": "RuntimeError: out of luck (mine.py, line",
        "exit": "SystemExit: 3",
        "nan": "NaN or infinite predictions for 40 of 40 rows",
        "shape": "shape (39,); expected (40,)",
        "none": "returned None",
    }
    config = space.config("mine.py:Line", *map(space.faulty, expected))
    done = cli("run", config, "--out", space.out, status=1)
    rows = elmbench.load_results(space.out).set_index("model")
    assert rows.loc["mine.py:Line", "test_mae"].notna().all()
    for label, message in expected.items():
        assert message in rows.loc[label, "error"].iloc[0]
        assert message in done.stderr
        assert f"{label} failed on small in 2 fits" in done.stdout

    space.switch.unlink()
    assert "failed" not in cli("run", config, "--out", space.out).stdout
    assert len(space.lines()) == 12 + 10


def test_reading_results_never_runs_a_users_code(space):
    run_here(space.config("mine.py:Line"), space.out)
    (space.folder / "mine.py").write_text("raise SystemExit(9)")
    assert "mine.py:Line" in cli("table", space.out, cwd=space.folder).stdout


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("mine.py:Lien", "has no class 'Lien'. Did you mean 'Line'?"),
        ("absent.py:Line", "there is no file"),
        ("no_such_package.models:Line", "No module named 'no_such_package'"),
        ("broken.py:Line", "SyntaxError"),
        ("mine.py:Path", "has no fit method"),
        ({"model": "mine.py:Line", "params": {"shrnik": 1}}, "Did you mean 'shrink'?"),
        ({"model": "mine.py:Faulty", "params": {"fault": "nan"}}, "needs a value for 'switch'"),
    ],
)
def test_a_wrong_class_is_a_config_error(space, entry, message):
    (space.folder / "broken.py").write_text("def (")
    with pytest.raises(ConfigError, match=r"study\.yaml:\d+:\d+") as error:
        load_experiment(space.config(entry))
    assert message in str(error.value)


@pytest.mark.parametrize("select", ["cv", "validation"])
def test_select_makes_one_cell_and_records_its_choice(space, select):
    grid = {"model": "mine.py:Line", "params": {"shrink": [1e6, 0.1, 1e4]}}
    rows = export_frame(run_here(space.config(grid | {"select": select, "label": "tuned"}, grid), space.out))
    tuned, fixed = rows.query("model == 'tuned'"), rows.query("model != 'tuned' and shrink == 0.1")
    assert tuned["shrink"].tolist() == [0.1, 0.1]
    assert tuned["test_mae"].tolist() == fixed["test_mae"].tolist()


def test_a_new_version_of_a_package_makes_its_models_stale(space, monkeypatch):
    def identity():
        return keys.identity(load_experiment(space.config("sklearn.svm:SVR")).variants[0].model)

    before = identity()
    assert identity() == before
    monkeypatch.setattr("importlib.metadata.version", lambda name: "99")
    assert identity() != before


def test_a_script_with_no_main_guard_can_pass_its_own_class(space):
    script = """
        import numpy as np
        import elmbench

        class Zero:
            def fit(self, X, y): pass
            def predict(self, X): return np.zeros(len(X))

        print("started")
        models = [Zero, {"model": "elm", "neurons": np.array([5, 10])}]
        rows = elmbench.run({"datasets": ["diabetes"], "models": models}, out="out", repetitions=2)
        assert rows.equals(elmbench.load_results("out"))
        print(len(rows), rows.query("model == 'Zero'")["train_rmse"].round(9).tolist())
    """
    (space.folder / "script.py").write_text(textwrap.dedent(script))
    done = subprocess.run([sys.executable, "script.py"], cwd=space.folder, capture_output=True, text=True)
    assert done.stdout == "started\n6 [1.0, 1.0]\n", done.stderr


CONSTANT = """
import numpy as np
from joblib import Parallel, delayed
import utils

def value():
    return utils.VALUE

class Constant:
    def __init__(self, jobs=1):
        self.jobs = jobs

    def fit(self, X, y):
        self.value = np.mean(Parallel(self.jobs)(delayed(value)() for _ in range(2)))

    def predict(self, X):
        return np.full(len(X), self.value)
"""


def test_each_file_has_its_own_neighbours_and_goes_stale_with_them(space, real_workers):
    for folder, value in (("old", 100), ("new", 200)):
        (space.folder / folder).mkdir()
        (space.folder / folder / "model.py").write_text(CONSTANT)
        (space.folder / folder / "utils.py").write_text(f"VALUE = {value}")
    old = {"model": "old/model.py:Constant", "params": {"jobs": 2}}
    config = space.config(old, "new/model.py:Constant", repetitions=1)
    assert elmbench.run(config, space.out, jobs=1)["train_mae"].round().tolist() == [100, 200]
    (space.folder / "new" / "utils.py").write_text("VALUE = 300")
    assert run_here(config, space.out).rows["train_mae"].round().tolist() == [100, 300]
    assert len(space.lines()) == 3
    assert "utils" not in sys.modules


def test_a_failing_grid_point_is_named_and_our_own_estimators_are_welcome(space):
    grid = {"model": "sklearn.neighbors:KNeighborsRegressor", "n_neighbors": [1, 39], "select": "cv"}
    ours = {"model": "elmbench:CommitteeRegressor", "params": {"rule": "ls", "members": 2}}
    failed, passed = elmbench.run(space.config(grid, ours, repetitions=1), space.out, jobs=1)["error"]
    assert "while select tried {'n_neighbors': 39}" in failed
    assert passed == ""
