"""The pool as `fit` and `forecast` use it. The workers are real."""

import logging
import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil
import pytest

from elmbench.errors import ConvergenceWarning, RunError, noting_convergence
from elmbench.experiment.load import load_experiment
from elmbench.models.base import Model
from elmbench.models.training import Training
from elmbench.runner import parallel_map as module
from elmbench.runner.parallel_map import parallel_map
from elmbench.seeds import Streams
from tests.helpers import cli, curved_data, write_data
from tests.processes import descendants, is_running, started, wait_for

posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX's signals")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(module, "_PATIENCE_SECONDS", 0)


def meeting_a_worker(folder, function):
    """Wrap a function so that the caller's process waits until a worker has taken a piece."""
    caller = os.getpid()

    def piece(*arguments):
        if os.getpid() != caller:
            (folder / "worker").write_text(str(os.getpid()))
        while not (folder / "worker").exists():
            time.sleep(0.01)
        return function(*arguments)

    return piece


def test_pieces_give_the_same_in_a_worker_as_here(space, impatient, caplog):
    model = load_experiment(space.config("mine.py:Line")).variants[0].model
    x, y = curved_data()

    def fit(rows, inner):
        logging.getLogger("elmbench.test").warning("%d rows", rows)
        warnings.warn(f"stopped at {rows}", ConvergenceWarning, stacklevel=1)
        drawn = np.random.rand()  # noqa: NPY002 - as a user's part may
        return os.getpid(), model.fit(Training(x[:rows], y[:rows], Streams((0,)))), drawn, inner is map

    def outcome(jobs, function):
        caplog.clear()
        with parallel_map(jobs, model, 0) as spread, noting_convergence(unconverged := []):
            places, fits, drawn, nested = zip(*spread(function, [20, 30, 40], [spread] * 3), strict=True)
        predictions = [one.predict_mean(x).tolist() for one in fits]
        return len(set(places)), (predictions, drawn, nested, unconverged, sorted(caplog.messages))

    (one, here), (two, shared) = outcome(1, fit), outcome(2, meeting_a_worker(space.folder, fit))
    assert (one, two) == (1, 2)
    assert here == shared
    assert len(set(here[1])) == 3 and all(here[2])
    assert here[3:] == ([f"stopped at {n}" for n in (20, 30, 40)], [f"{n} rows" for n in (20, 30, 40)])
    assert not psutil.pid_exists(int((space.folder / "worker").read_text()))


def test_a_workers_error_is_raised_in_its_turn_and_what_cannot_travel_is_done_here(tmp_path, impatient):
    def piece(number):
        return threading.Lock() if number == 1 else 1 / number

    with parallel_map(2, Model(), 0) as spread:
        results = spread(meeting_a_worker(tmp_path, piece), [2, 1, 0, "last"])
        assert next(results) == 0.5
        assert not next(results).locked()
        with pytest.raises(ZeroDivisionError):
            next(results)


@pytest.mark.parametrize(
    "line", ["fit --drop t --drop kind", "fit --drop t --drop y", "forecast --time t --target y --steps 3"]
)
def test_a_worker_that_does_every_piece_changes_no_number(tmp_path, monkeypatch, impatient, line):
    x, y = curved_data(rows=80, inputs=2)
    table = pd.DataFrame(
        {"t": range(80), "a": x[:, 0], "b": x[:, 1], "y": y, "kind": np.where(y > 0, "p", "q")}
    )
    table.to_csv(tmp_path / "small.csv", index=False)
    command, *options = line.split()
    options += ["--out", "m.elm", "--json"] * (command == "fit")

    def printed(jobs):
        quickly = ["--set", "iterations=2", "--set", "neurons=10", "--jobs", jobs]
        return cli(command, "small.csv", *options, *quickly, cwd=tmp_path).stdout

    alone, take = printed(1), module._Batch.take
    caller = threading.get_ident()
    monkeypatch.setattr(
        module._Batch, "take", lambda batch: None if threading.get_ident() == caller else take(batch)
    )
    monkeypatch.delattr(module._ParallelMap, "_run_here")  # so that a failure in the worker shows
    assert alone and printed(2) == alone


def test_quick_work_starts_no_worker(monkeypatch):
    monkeypatch.setattr(module, "_PATIENCE_SECONDS", 60)
    monkeypatch.setattr(subprocess, "Popen", lambda *given, **more: starts.append(given))
    starts, threads = [], set(threading.enumerate())
    with parallel_map(4, Model(), 10_000) as spread:
        assert list(spread(time.sleep, [0.02] * 5)) == [None] * 5
    wait_for(lambda: set(threading.enumerate()) <= threads)
    assert not starts


@posix
def test_a_killed_worker_stops_the_piece_that_a_thread_is_busy_with(impatient):
    caller, finished = os.getpid(), []

    def piece(number):
        if os.getpid() != caller:
            os.kill(os.getpid(), signal.SIGKILL)
        for _ in range(6000):
            time.sleep(0.01)

    def work():
        with parallel_map(2, Model(), 0) as spread:
            finished.extend(spread(piece, range(2)))

    with ThreadPoolExecutor(1) as threads, pytest.raises(RunError, match=r"a worker process died \(Killed"):
        threads.submit(work).result(timeout=50)
    assert not finished


@posix
@pytest.mark.parametrize("command", ["fit", "forecast"])
@pytest.mark.parametrize("victim", ["worker", "command"])
def test_a_killed_worker_or_sigterm_ends_the_command_with_the_cause(tmp_path, command, victim):
    x, y = curved_data(rows=6000)
    pd.DataFrame({"t": np.arange(len(y)), "x": x[:, 0], "y": y}).to_csv(tmp_path / "big.csv", index=False)
    options = {
        "fit": [],
        "forecast": ["--time", "t", "--target", "y", "--steps", 200, "--model", "stacked-committee"],
    }[command]
    with started(command, tmp_path / "big.csv", "--out", tmp_path / "made", "--jobs", 2, *options) as process:
        wait_for(lambda: process.poll() is not None or descendants(process))
        assert process.returncode is None, process.stderr.read()
        (worker,) = descendants(process)
        worker.kill() if victim == "worker" else process.terminate()
        status, said = process.wait(60), process.stderr.read()
    assert not is_running(worker) and not (tmp_path / "made").exists()
    expected = {"worker": (1, "a worker process died (Killed"), "command": (130, "Stopped by SIGTERM")}
    assert status == expected[victim][0] and expected[victim][1] in said


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a Pool itself needs a main guard")
def test_fit_works_in_a_pools_worker_from_a_script_with_no_main_guard(tmp_path):
    script = """
        import multiprocessing
        import elmbench

        def scores(jobs):
            options = {"iterations": 1, "neurons": 10}
            return elmbench.fit("small.csv", options=options, jobs=jobs, progress=False).scores

        print("started")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            one, two = pool.map(scores, [1, 2])
        print(one == two, one["r2"] > 0.5)
    """
    write_data(tmp_path / "small.csv", rows=200)
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "started\nTrue True\n", done.stderr
