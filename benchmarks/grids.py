"""A paper-sized grid, and Table 2, against version 0.2.0. Name the parts to run, or none for all."""

import io
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
from sklearn.model_selection import GridSearchCV

from benchmarks.common import as_in_a_worker, print_machine
from benchmarks.released import VERSION_0_2, checked_out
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


def fits(code: Path, config: dict[str, object] | str, *options: str) -> pd.DataFrame:
    """Run a config with the code in this folder, and return its export."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(config, dict):
            (path := Path(folder) / "study.yaml").write_text(json.dumps(config))
            config = str(path)
        for command in (["run", config, "--jobs", "1", *options, "--out"], ["export"]):
            line = [sys.executable, "-m", "elmbench", *command, f"{folder}/run"]
            done = subprocess.run(line, cwd=code, capture_output=True, text=True, check=True)
    return pd.read_csv(io.StringIO(done.stdout))


def concrete() -> None:
    with checked_out(VERSION_0_2) as released:
        then, now = (fits(code, study("concrete")) for code in (released, HERE))
    pd.testing.assert_frame_equal(then[list(GRID)], now[list(GRID)])
    before, after = then["select_seconds"].median(), now["select_seconds"].median()
    print(f"726 points in 5 folds of concrete: {after:.2f} s, {after / before:.3f} of 0.2.0's {before:.2f} s")
    print("  The choice is the same in every repetition.")


def vehicle() -> None:
    ours, experiment = fits(HERE, study("vehicle"))["seconds"].median(), load_experiment(study("vehicle"))
    (entry,) = experiment.datasets
    splitter = splitter_for(entry.name, load_dataset(entry, HERE), experiment.protocol_for(entry), 0)
    training, start = make_split(splitter, 1).training, time.process_time()
    GridSearchCV(RVFLClassifier(random_state=0), GRID).fit(training.x, training.labels)
    peer = time.process_time() - start
    print(
        f"The same on vehicle: {ours:.2f} s, {peer / ours:.0f} times as fast as GridSearchCV's {peer:.0f} s"
    )


def table2() -> None:
    """The two run at once, on a core each, so that a slow spell of the machine falls on both."""
    totals = pd.DataFrame(columns=["0.2.0", "now"], dtype=float)
    with checked_out(VERSION_0_2) as released, ThreadPoolExecutor(2) as threads:
        for entry in load_experiment("bayes_committee").datasets:
            runs = [
                threads.submit(fits, code, "bayes_committee", "--dataset", entry.name)
                for code in (released, HERE)
            ]
            then, now = (run.result() for run in runs)
            totals.loc[entry.name] = [
                one.groupby("repetition")["seconds"].first().sum() for one in (then, now)
            ]
            # Members that pass through their training rows make a committee sensitive to rounding.
            steady = then["neurons"] < 80 if entry.name == "autoprice" else then["neurons"] > 0
            pd.testing.assert_series_equal(then["test_mae"][steady], now["test_mae"][steady], rtol=1e-4)
    totals.loc["all"] = totals.sum()
    print("Table 2, in CPU seconds", totals.assign(ratio=totals["now"] / totals["0.2.0"]).round(2), sep="\n")


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    parts = {part.__name__: part for part in (concrete, vehicle, table2)}
    for name in sys.argv[1:] or parts:
        parts[name]()
