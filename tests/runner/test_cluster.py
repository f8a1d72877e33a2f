"""A real Dask scheduler and real workers, on the loopback address."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pandas as pd
import pytest
from distributed import Client

import elmbench
from elmbench.errors import ConfigError
from elmbench.results.frames import export_frame
from elmbench.runner import cluster
from tests.helpers import ERRORS, cli, run_here
from tests.processes import descendants, is_running, started, wait_for
from tests.runner.test_own_parts import PARTS

QUIET = {"command": [sys.executable, "-m"], "stderr": subprocess.DEVNULL}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_cluster(folder, workers, **worker_options):
    """Workers run in a folder of their own."""
    folder.mkdir()
    file = folder / "scheduler.json"
    with ExitStack() as stack:
        arguments = ["distributed.cli.dask_scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file]
        scheduler = stack.enter_context(started(*arguments, **QUIET))
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        arguments = ["distributed.cli.dask_worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny"]
        running = [
            stack.enter_context(started(*arguments, cwd=folder, **QUIET, **worker_options))
            for _ in range(workers)
        ]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=90)
        yield address, scheduler, running


def test_a_cluster_that_loses_a_worker_gives_the_errors_of_a_local_run(space):
    grid = {"model": ["ls-committee", "bayes-committee"], "neurons": [5, 15], "members": 6}
    search = {"model": "anhna-de", "population": 6, "generations": 3}
    config = space.config(grid, search, "mine.py:Noisy", "mine.py:Slow", repetitions=20)
    local = elmbench.run(config, space.folder / "local")
    with dask_cluster(space.folder / "cluster", 2) as (address, _, workers):
        with started("run", config, "--out", space.out, "--scheduler", address) as run:
            wait_for((space.out / "run.json").exists)
            space.data.unlink()  # from here on, no worker could read either file
            (space.folder / "mine.py").unlink()
            wait_for(lambda: len(space.lines()) >= 8 and descendants(workers[0]))
            children = descendants(workers[0])
            workers[0].kill()
            assert len(space.lines()) < 80
            assert run.wait(120) == 0, run.stderr.read()
        wait_for(lambda: not any(map(is_running, children + descendants(workers[1]))), 30)
    assert len(json.loads((space.out / "run.json").read_text())["environments"]) == 1
    remote = elmbench.load_results(space.out)
    pd.testing.assert_frame_equal(remote[list(ERRORS)], local[list(ERRORS)], check_exact=True)


def test_users_parts_reach_a_cluster(space):
    (space.folder / "parts.py").write_text(PARTS)
    models = [
        {"model": "anhna", "optimiser": "parts.py:Wander", "population": 4, "generations": 2},
        {"model": "committee", "rule": "parts.py:Average", "activation": "parts.py:tanh", "members": 2},
    ]
    config = space.config(*models, metrics=["parts.py:absolute"], save_predictions=True)
    local = export_frame(run_here(config, space.folder / "local"))
    with dask_cluster(space.folder / "cluster", 1) as (address, _, _):
        elmbench.run(config, space.out, scheduler=address)
        remote = elmbench.run(
            config, space.out, scheduler=address, overrides={"metrics": ["parts.py:closeness"]}
        )
    assert list(remote["test_closeness"]) == list(-local["test_absolute"])


def test_a_cluster_copes_with_a_timeout_a_killed_run_and_a_lost_scheduler(space):
    config = space.config(space.faulty("hang"), "mine.py:Line", repetitions=1)
    with dask_cluster(space.folder / "cluster", 1) as (address, scheduler, (worker,)):
        cli("run", config, "--out", space.out, "--scheduler", address, "--timeout", 2, status=1)
        assert elmbench.load_results(space.out)["error"].tolist() == ["timed out after 2 s", ""]

        hanging = space.switch.with_suffix(".hanging")
        hanging.unlink()
        with started("run", config, "--out", space.out, "--scheduler", address) as run:
            wait_for(hanging.exists)
            children = descendants(worker)
            run.kill()
        assert children
        wait_for(lambda: not any(map(is_running, children)), 30)

        hanging.unlink()
        with started("run", config, "--out", space.out, "--scheduler", address) as run:
            wait_for(hanging.exists)
            scheduler.kill()
            assert run.wait(90) == 1
            said = run.stderr.read()
    assert "lost the Dask scheduler" in said
    assert "Traceback" not in said


def test_a_worker_with_another_version_is_refused(space):
    (space.folder / "other" / "elmbench").mkdir(parents=True)
    (space.folder / "other" / "elmbench" / "__init__.py").write_text('__version__ = "0.0.1"')
    environment = os.environ | {"PYTHONPATH": str(space.folder / "other")}
    with dask_cluster(space.folder / "cluster", 1, env=environment) as (address, _, _):
        done = cli("run", space.config("elm"), "--out", space.out, "--scheduler", address, status=2)
    assert f"has elmbench 0.0.1, and this is elmbench {elmbench.__version__}" in done.stderr
    assert not space.lines()


def test_an_address_that_does_not_answer_is_a_clear_error(space, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ConfigError, match=f"no Dask scheduler answered at {address}"):
            elmbench.run(space.config("elm"), space.out, scheduler=address)
