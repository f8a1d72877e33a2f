import gc
import os
from functools import cache
from importlib import metadata
from pathlib import Path

import pytest

# Tests run side by side, one to a core. This must come before NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Records and figures are made of many small objects, which the collector would search again and again.
gc.set_threshold(50_000)

REFERENCE = Path(__file__).resolve().parents[1] / "results" / "reference"


@pytest.fixture(scope="session", autouse=True)
def _offline(tmp_path_factory):
    """No test reaches the internet or the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ELMBENCH_OFFLINE", "1")
        patch.setenv("ELMBENCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_workers():
    """A test starts no worker process, unless it asks for several jobs or uses `real_workers`."""
    from tests.in_process import executor_here

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("elmbench.runner.coordinator._executor", executor_here)
        patch.setattr("elmbench.runner.parallel_map.usable_cores", lambda: 1)
        yield


@pytest.fixture(scope="session", autouse=True)
def _libraries_listed_once():
    """Every bundle lists the installed libraries, which takes a second. No test installs one here."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(metadata, "packages_distributions", cache(metadata.packages_distributions))
        yield


@pytest.fixture(scope="session", autouse=True)
def _reference_runs_read_once():
    """Dozens of commands read the committed records, which takes seconds. No test changes them."""
    from elmbench.results.records import Records

    read, read_once = Records.read, cache(Records.read)

    def reading(folder):
        return read_once(folder.resolve()) if folder.resolve().parent == REFERENCE else read(folder)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Records, "read", staticmethod(reading))
        yield


@pytest.fixture
def real_workers(monkeypatch):
    """Give every run its worker processes, as a test needs if its model crashes."""
    from tests.in_process import REAL_EXECUTOR

    monkeypatch.setattr("elmbench.runner.coordinator._executor", REAL_EXECUTOR)


@pytest.fixture(scope="session")
def shared_datasets():
    for folder in filter(None, os.environ.get("ELMBENCH_DATA_PATH", "").split(os.pathsep)):
        if (Path(folder) / "housing.data").is_file():
            return Path(folder)
    pytest.skip("needs the benchmark files: set ELMBENCH_DATA_PATH to their folder")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report
