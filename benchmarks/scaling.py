"""How the runner scales with jobs, rows and repetitions. Name the parts to run, or none for all."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import print_machine
from benchmarks.processes import command
from elmbench.experiment.load import load_experiment
from elmbench.report.tables.files import table_files
from elmbench.results.manifest import MANIFEST
from elmbench.results.records import Records
from elmbench.results.run import Run
from elmbench.results.store import open_store
from elmbench.runner.coordinator import RunOptions, plan_experiment
from elmbench.runner.task import run_task


def jobs(scratch: Path) -> None:
    run = ("run", "bayes_committee", "--out")
    one, two = (command(*run, scratch / f"jobs{count}", "--jobs", count) for count in (1, 2))
    print(
        f"bayes_committee, one job: {one}\n  two jobs: {two}; {one.seconds / two.seconds:.2f} times as fast"
    )
    for name, again in (("running it again", run), ("its table", ("table",))):
        cost = command(*again, scratch / "jobs2")
        print(f"  {name}: {cost.seconds:.1f} s, {cost.seconds / two.seconds:.1%} of two jobs' time")


def rows(scratch: Path) -> None:
    costs = []
    for count in (9_792, 97_920):
        rng = np.random.default_rng(0)
        x = rng.random((count, 10))
        y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + x[:, 3:5] @ [10, 5]
        data = scratch / f"add{count}.csv"
        np.savetxt(data, np.column_stack([x, y + rng.standard_normal(count)]), delimiter=",")
        out = scratch / data.stem
        cost = command(
            "run", "bayes_committee", "--data", data, "--out", out, "--repetitions", 4, "--jobs", 1
        )
        fitting = Run.open(out).rows["seconds"].median()
        costs.append((cost.seconds, fitting))
        print(f"The paper's grid on {count:,} rows: {cost}; a task's fitting {fitting:.2f} s")
    print(
        "  ten times the rows: {:.1f} times the run, {:.1f} times the fitting".format(
            *np.divide(*costs[::-1])
        )
    )


def repetitions(scratch: Path) -> None:
    """Everything but the fitting: one real record is stored again for each repetition."""
    costs = []
    for count in (50, 500):
        folder = scratch / f"repetitions{count}"
        experiment = load_experiment(
            "bayes_committee", {"datasets": ["housing", "autompg"]}, repetitions=count
        )
        plan = plan_experiment(experiment, folder, RunOptions())
        tasks = plan.tasks(Records())
        real = {
            task.dataset: json.dumps(run_task(task, plan.payloads)) for task in (next(tasks), next(tasks))
        }
        start = time.process_time()
        with open_store(folder) as store:
            store.write(MANIFEST, plan.manifest([]).to_bytes())
            for task in plan.tasks(Records()):
                store.append(json.loads(real[task.dataset]) | {"repetition": task.repetition})
        table_files(Run.open(folder))
        costs.append(time.process_time() - start)
        print(f"Planning, storing and tabulating {count} repetitions: {costs[-1]:.2f} s")
    print(f"  ten times the repetitions: {costs[1] / costs[0]:.1f} times the cost")


if __name__ == "__main__":
    print_machine()
    print(f"{os.cpu_count()} cores")
    parts = {part.__name__: part for part in (jobs, rows, repetitions)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as temporary:
            parts[name](Path(temporary))
