"""A paper-sized grid, against scikit-learn's GridSearchCV."""

import io
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.model_selection import GridSearchCV

from benchmarks.common import as_in_a_worker, print_machine
from elmbench import RVFLClassifier
from elmbench.data.load import load_dataset
from elmbench.experiment.load import load_experiment
from elmbench.protocol.prepared_split import make_split
from elmbench.protocol.splitters import splitter_for

HERE = Path(__file__).parents[1]
GRID = {
    "neurons": list(range(3, 204, 20)),
    "C": [10.0**power for power in range(-5, 6)],
    "activation": ["sigmoid", "sine", "hardlim", "tribas", "radbas", "relu"],
}


def study(dataset: str) -> dict[str, object]:
    models = [{"model": "rvfl", **GRID, "select": "cv"}]
    return {"datasets": [dataset], "models": models, "protocol": {"train": 0.9}, "repetitions": 3}


def fits(config: dict[str, object]) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "study.yaml").write_text(json.dumps(config))
        for command in (["run", str(path), "--jobs", "1", "--out"], ["export"]):
            line = [sys.executable, "-m", "elmbench", *command, f"{folder}/run"]
            done = subprocess.run(line, cwd=HERE, capture_output=True, text=True, check=True)
    return pd.read_csv(io.StringIO(done.stdout))


def vehicle() -> None:
    ours, experiment = fits(study("vehicle"))["seconds"].median(), load_experiment(study("vehicle"))
    (entry,) = experiment.datasets
    splitter = splitter_for(entry.name, load_dataset(entry, HERE), experiment.protocol_for(entry), 0)
    training, start = make_split(splitter, 1).training, time.process_time()
    GridSearchCV(RVFLClassifier(random_state=0), GRID).fit(training.x, training.labels)
    peer = time.process_time() - start
    print(
        f"726 points on vehicle: {ours:.2f} s, {peer / ours:.0f} times as fast as GridSearchCV's {peer:.0f} s"
    )


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    vehicle()
