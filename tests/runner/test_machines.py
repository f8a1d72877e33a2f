"""File systems, caches and memory that are not as a laptop's."""

import errno
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import ConfigError, ResultsError
from elmbench.experiment.load import load_experiment
from elmbench.files import write_atomically
from elmbench.numerics.jit import compiled
from elmbench.results.records import Records
from elmbench.results.store import open_store
from elmbench.runner.budget import affordable_jobs
from elmbench.runner.coordinator import RunOptions, plan_experiment
from tests.helpers import cli, cli_process, run_here

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's locks and devices")


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_without_system_locks_a_run_goes_ahead_and_a_second_is_refused(space, monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", flock)
    config = space.config("elm")
    killed = (
        "import filelock, os, sys; lock = filelock.SoftFileLock(sys.argv[1]); lock.acquire(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", killed, space.out / ".lock.pid"], check=True)
    assert len(run_here(config, space.out).rows) == 2
    holder = (
        "import filelock, sys; lock = filelock.SoftFileLock(sys.argv[1]); lock.acquire(); print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", holder, space.out / ".lock.pid"], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(ResultsError, match="another run is writing"):
            run_here(config, space.out)
        other.communicate(b"\n")


def test_a_damaged_or_full_compiler_cache_fails_nothing(tmp_path, monkeypatch):
    def double(x):
        return 2 * x

    monkeypatch.setattr("numba.core.config.CACHE_DIR", str(tmp_path))
    assert compiled()(double)(1) == 2
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert compiled()(double)(2) == 4
    assert index.stat().st_size

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile._open_for_write", full)
    assert compiled()(double)(1.5) == 3


def test_our_allocator_setting_holds_in_workers(space, real_workers, monkeypatch):
    monkeypatch.setenv("MALLOC_TRIM_THRESHOLD_", "65536")
    (space.folder / "spy.py").write_text(
        "import os\ndef trim(y, p): return int(os.environ['MALLOC_TRIM_THRESHOLD_'])"
    )
    config = space.config("mine.py:Line", metrics=["spy.py:trim"], repetitions=1)
    assert elmbench.run(config, space.out, jobs=1)["test_trim"][0] == 2**27


def test_packing_a_folder_twice_loses_nothing(space):
    for repetitions in (1, 3):
        rows = run_here(space.config("elm", repetitions=repetitions), space.out).rows
        cli("pack", space.out)
    assert not space.records.exists()
    assert list(elmbench.load_results(space.out)["test_mae"]) == list(rows["test_mae"])


def test_partial_files_are_cleared_and_a_full_disk_is_named(tmp_path, monkeypatch):
    for name in ("tables.txt", "index.html"):
        (tmp_path / f".{name}.0123abcd.partial").touch()
    write_atomically(tmp_path / "index.html", b"")
    assert len(list(tmp_path.glob(".*.partial"))) == 1
    with open_store(tmp_path):
        assert not list(tmp_path.glob(".*.partial"))

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*index\.html'"):
        write_atomically(tmp_path / "index.html", b"new")


def jobs_for(tmp_path, frame, *models, **protocol):
    frame.to_csv(tmp_path / "big.csv", index=False)
    config = {"datasets": [{"path": tmp_path / "big.csv"}], "models": list(models), "protocol": protocol}
    plan = plan_experiment(load_experiment(config), tmp_path / "out", RunOptions())
    return affordable_jobs(plan, plan.tasks(Records()), 8)


def test_memory_decides_the_jobs_or_refuses_with_the_column_to_drop(tmp_path, monkeypatch, caplog):
    frame = pd.DataFrame({"town": [f"t{row % 900}" for row in range(20_000)], "y": np.sin(np.arange(20_000))})
    monkeypatch.setenv("ELMBENCH_MEMORY_GB", "0.9")
    assert jobs_for(tmp_path, frame, "elm") == 2
    assert "uses 2 jobs, not 8" in caplog.text
    monkeypatch.setenv("ELMBENCH_MEMORY_GB", "0.1")
    with pytest.raises(
        ConfigError, match=r"elm on big needs about 0\.\d+ GB.*'town' becomes 900 inputs.*--drop town"
    ):
        jobs_for(tmp_path, frame, "elm")
    assert jobs_for(tmp_path, frame, "elm", subsample=500, max_test=500) == 1


def test_a_hungry_model_is_refused_with_its_option(tmp_path, monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).random((220, 201))).add_prefix("x")
    monkeypatch.setenv("ELMBENCH_MEMORY_GB", "2")
    with pytest.raises(ConfigError, match=r"gp-ard on big .* its limit is"):
        jobs_for(tmp_path, frame, {"model": "gp-ard", "max_rows": 200}, train=200)
    with pytest.raises(ConfigError, match="Lower `members`"):
        jobs_for(tmp_path, frame, {"model": "ls-committee", "members": 100_000})


@pytest.mark.parametrize(
    ("name", "locale"),
    [
        (b"caf\xe9.csv", {}),
        ("café.csv".encode(), {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}),
    ],
)
def test_any_file_name_runs_and_reports(space, name, locale):
    data = space.data.rename(space.folder / os.fsdecode(name))
    config, options = space.config("elm", repetitions=1), {"cwd": space.folder, "env": os.environ | locale}
    assert "caf" in cli_process("run", config, "--data", data.name, "--jobs", 1, **options).stdout
    cli_process("report", "results", **options)
    assert "caf" in (space.folder / "report" / "index.html").read_text("utf-8")
