import textwrap

import pytest
import yaml

from tests.helpers import write_data

MODELS = '''
import ctypes, os, random, signal, subprocess, sys, time
from pathlib import Path
import numpy as np


class Line:
    def __init__(self, shrink=0.0):
        self.shrink = shrink

    def fit(self, X, y):
        self.weights = np.linalg.solve(X.T @ X + self.shrink * np.eye(X.shape[1]), X.T @ y)

    def predict(self, X):
        return X @ self.weights


class Vandal(Line):
    def fit(self, X, y):
        print("chatter")
        super().fit(X, y)
        X[:], y[:] = 0, 0

    def predict(self, X):
        answer = super().predict(X)[:, None]
        X[:] = 0
        return answer


class Noisy(Line):
    def __init__(self, seed):
        self.shrink, self.seed = 0, seed

    def predict(self, X):
        return super().predict(X) + np.random.rand() + random.random() + self.seed / 2**31


class Sure(Line):
    def predict(self, X, return_std=False):
        return (super().predict(X), np.full(len(X), 100.0)) if return_std else super().predict(X)


class Faulty(Line):
    """Misbehaves while the file `switch` exists."""

    def __init__(self, fault, switch, once=False):
        self.shrink, self.once, self.switch = 0, once, Path(switch)
        self.fault = fault if self.switch.exists() else None

    def fit(self, X, y):
        if self.once:
            self.switch.unlink(missing_ok=True)
        if self.fault == "raise":
            raise RuntimeError("out of luck")
        if self.fault == "exit":
            sys.exit(3)
        if self.fault == "segfault":
            ctypes.string_at(0)
        if self.fault == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fault == "hang":
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
            self.switch.with_suffix(".hanging").touch()
            ctypes.PyDLL(None).sleep(120)  # holds the GIL
        super().fit(X, y)

    def predict(self, X):
        answer = super().predict(X)
        return {"nan": answer * np.nan, "shape": answer[1:], "none": None}.get(self.fault, answer)


class Slow(Line):
    def fit(self, X, y):
        time.sleep(0.1)
        super().fit(X, y)
'''


class Workspace:
    """A folder with a small table, a file of models, and a config over them."""

    def __init__(self, folder):
        self.folder, self.out, self.switch = folder, folder / "out", folder / "switch"
        self.data = write_data(folder / "small.csv")
        (folder / "mine.py").write_text(textwrap.dedent(MODELS))
        self.switch.touch()

    def config(self, *models, **keys):
        path = self.folder / "study.yaml"
        config = {"repetitions": 2, "datasets": [{"path": "small.csv"}], "models": list(models)} | keys
        path.write_text(yaml.safe_dump(config, sort_keys=False))
        return path

    def faulty(self, fault, **params):
        params |= {"fault": fault, "switch": str(self.switch)}
        return {"model": "mine.py:Faulty", "label": fault, "params": params}

    @property
    def records(self):
        return self.out / "records.jsonl"

    def lines(self):
        return self.records.read_bytes().splitlines() if self.records.exists() else []


@pytest.fixture
def space(tmp_path):
    return Workspace(tmp_path)
