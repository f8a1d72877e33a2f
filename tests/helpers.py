"""Small data, small runs, and the command line as a user meets it."""

import io
import subprocess
import sys
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd

from elmbench.api import run_experiment
from elmbench.experiment.load import load_experiment
from elmbench.models.training import Training
from elmbench.protocol.splitters import splitter_for
from elmbench.report.compare.comparison import Comparison
from elmbench.report.criterion import criterion_of
from elmbench.runner.coordinator import RunOptions
from elmbench.seeds import Streams
from tests.in_process import run_command

COMMAND = [sys.executable, "-m", "elmbench"]

ERRORS = ("train_mae", "test_mae", "train_rmse", "test_rmse")


def _checked(done, status):
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr or "--debug" in done.args
    return done


def cli(*arguments, status=0, **options):
    """Run a command in this process. The options are `cwd`, `env` and `input`."""
    return _checked(run_command(list(map(str, arguments)), **options), status)


def cli_process(*arguments, status=0, **options):
    """Run a command in a new process, for a test of what only a process has, such as a locale or limits."""
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=240, **options)
    return _checked(done, status)


def read_csv(text):
    return pd.read_csv(io.StringIO(text))


def run_here(config, out, **options):
    """Run as `--jobs 1 --debug` does, so that a model's error is raised."""
    options = RunOptions(jobs=1, debug=True, progress=False, **options)
    return run_experiment(load_experiment(config), out, options).run


def curved_data(rows=120, inputs=4, seed=0, noise=0.1):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, inputs))
    return x, np.sin(2 * x[:, 0]) + x[:, -1] + noise * rng.standard_normal(rows)


@dataclass(frozen=True)
class Trial:
    training: Training
    x_test: np.ndarray
    y_test: np.ndarray | None = None


def curved_trial(rows=120, inputs=4, seed=0, test_rows=60):
    x, y = curved_data(rows + test_rows, inputs, seed)
    return Trial(Training(x[:rows], y[:rows], Streams((seed,))), x[rows:], y[rows:])


def evaluate(model, trial, shared=None):
    """Fit and predict as the runner does."""
    test = (trial.x_test, trial.y_test) if model.looks_at_test and trial.y_test is not None else None
    training = trial.training.with_context(shared=shared or model.share([model], trial.training), test=test)

    def answers(fitted):
        train, test = fitted.predict_mean(training.x), fitted.predict(trial.x_test)
        return SimpleNamespace(train=train, test=test, details=fitted.details())

    fitted = model.fit(training)
    candidates = list(map(answers, fitted.candidates()))
    return SimpleNamespace(**vars(candidates[0] if candidates else answers(fitted)), candidates=candidates)


def write_data(path, rows=80, seed=0):
    x, y = curved_data(rows, 3, seed)
    pd.DataFrame(x, columns=["a", "b", "c"]).assign(y=y).to_csv(path, index=False)
    return path


def splitter(data, protocol, seed=0):
    return splitter_for("mine", data, protocol, seed)


def compared(run, metric=None, **filters):
    return Comparison(run, criterion_of(run, metric), **filters)
