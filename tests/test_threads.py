"""Two threads that use elmbench at once leave the process as it was."""

import random
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.linalg  # noqa: F401 - loads its BLAS
from threadpoolctl import threadpool_info, threadpool_limits

import elmbench
from elmbench.errors import ConvergenceWarning, noting_convergence
from elmbench.process_state import printing_to_stderr
from tests.helpers import curved_data, write_data

PARTS = """
import sys
import numpy as np

class Mean:
    def fit(self, X, y):
        sys.pause()
        self.mean = y.mean()

    def predict(self, X):
        sys.pause()
        return np.full(len(X), self.mean)

def wave(z):
    sys.pause()
    return np.sin(z)
"""


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture
def two_blas_threads():
    """Set the limit as the environment does, so that no living thread owns it."""
    with ThreadPoolExecutor(1) as passing:
        limits = passing.submit(threadpool_limits, 2).result()
    yield
    with limits:
        pass


def state():
    generators = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    imports = sys.path.copy(), "mine" in sys.modules, sys.dont_write_bytecode
    return sys.stdout, blas_threads(), warnings.filters.copy(), warnings.showwarning, generators, imports


def overlapping(work, monkeypatch):
    """Call `work` with 0 and 1 in two threads. The second pauses after the first does, and ends after it."""
    own, inside, first_done = threading.local(), [threading.Event(), threading.Event()], threading.Event()
    blas_meanwhile = set()

    def pause():
        if not inside[own.number].is_set():
            inside[own.number].set()
            assert (first_done if own.number else inside[1]).wait(60)
            blas_meanwhile.update(blas_threads())

    def call(number):
        own.number = number
        try:
            return work(number)
        finally:
            first_done.set()

    monkeypatch.setattr(sys, "pause", pause, raising=False)
    with ThreadPoolExecutor(2) as threads:
        first = threads.submit(call, 0)
        assert inside[0].wait(60), first.result()
        results = [threads.submit(call, 1).result(), first.result()][::-1]
    return results, blas_meanwhile


@pytest.mark.parametrize("use", ["fit", "predict", "estimator", "run"])
def test_two_threads_leave_the_process_as_it_was(tmp_path, monkeypatch, two_blas_threads, use):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "pause", lambda: None, raising=False)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    (tmp_path / "mine.py").write_text(PARTS)
    data = write_data(tmp_path / "small.csv")
    config = {"datasets": [{"path": data}], "models": ["mine.py:Mean"], "repetitions": 1}
    model = elmbench.fit(data, model="mine.py:Mean", progress=False)
    work = {
        "fit": lambda _: elmbench.fit(data, model="mine.py:Mean", progress=False),
        "predict": lambda _: model.predict(data),
        "estimator": lambda _: elmbench.ELMRegressor(activation="mine.py:wave", random_state=0).fit(
            *curved_data()
        ),
        "run": lambda number: elmbench.run(config, f"out{number}", jobs=1, debug=True, progress=False),
    }[use]
    work(2)  # a library may add warning filters as it is imported
    before = state()
    _, blas_meanwhile = overlapping(work, monkeypatch)
    assert state() == before
    assert blas_meanwhile == ({1} if use in ("fit", "run") else before[1])


def test_each_thread_gets_its_own_convergence_warnings(monkeypatch):
    def work(number):
        with noting_convergence(messages := []):
            sys.pause()
            warnings.warn(f"thread {number}", ConvergenceWarning, stacklevel=1)
        return messages

    assert overlapping(work, monkeypatch)[0] == [["thread 0"], ["thread 1"]]


def test_a_model_in_the_background_diverts_only_what_it_prints_itself(capsys):
    with ThreadPoolExecutor(1) as background:
        background.submit(printing_to_stderr.__enter__).result()
        background.submit(print, "model").result()
        print("user")
        background.submit(printing_to_stderr.__exit__).result()
        with printing_to_stderr:
            background.submit(print, "a thread of the model").result()
    assert capsys.readouterr() == ("user\n", "model\na thread of the model\n")
