"""The stacked committee on TabArena's tasks with classes, beside the errors that it publishes for 64 methods.

python -m benchmarks.tabarena FOLDER [--against COMMIT]

The folder holds NAME.csv.gz for each task, with the target last; splits.csv.gz, a file of splits with the
test rows of the first fold; and published.csv, with the columns task, method, metric and value.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

import elmbench
from benchmarks.released import checked_out

QUOTED = {"TA-TABPFN-3 (default)": "TabPFN-3", "CAT (tuned + ensemble)": "CatBoost, tuned"}


def study(folder: Path) -> dict[str, Any]:
    """Return the config that runs the tasks."""
    names = pd.read_csv(folder / "published.csv")["task"].unique()
    # TabArena's rows are in no order, so a column of dates is an input like any other.
    files = [{"name": name, "path": str(folder.absolute() / f"{name}.csv.gz")} for name in names]
    return {
        "repetitions": 1,
        "datasets": [one | {"classes": True, "missing": "impute"} for one in files],
        "protocol": {"splits": str(folder.absolute() / "splits.csv.gz"), "scale": "standard"},
        "metrics": ["auc", "log_loss"],
        "models": ["stacked-committee"],
    }


def measured(folder: Path, metrics: pd.Series, code: Path, jobs: int) -> pd.DataFrame:
    """Run the tasks with the package in the folder `code`. Return each one's error and CPU seconds."""
    with tempfile.TemporaryDirectory() as out:
        (config := Path(out, "tasks.yaml")).write_text(yaml.safe_dump(study(folder)))
        line = [
            sys.executable,
            "-m",
            "elmbench",
            "run",
            str(config),
            "--out",
            f"{out}/run",
            "--jobs",
            str(jobs),
        ]
        subprocess.run(
            line, cwd=code, env=os.environ | {"PYTHONPATH": str(code)}, check=True, capture_output=True
        )
        found = elmbench.load_results(f"{out}/run").set_index("dataset")
    errors = (1 - found["test_auc"]).where(metrics == "1-auc", found["test_log_loss"])
    return pd.DataFrame({"error": errors, "seconds": found["seconds"]})


def _geometric_mean(ratios: pd.Series) -> float:
    return float(np.exp(np.log(ratios).mean()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--against", metavar="COMMIT", help="also run this commit's code")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    published = pd.read_csv(options.folder / "published.csv")
    metrics, errors = (
        published.groupby("task")["metric"].first(),
        published.pivot(index="task", columns="method", values="value"),
    )
    ours = measured(options.folder, metrics, Path(__file__).parents[1], options.jobs)
    ranks = errors.assign(ours=ours["error"]).rank(axis="columns")
    shown = ours.assign(metric=metrics, rank=ranks["ours"]).join(errors[list(QUOTED)].rename(columns=QUOTED))
    print(shown.round(4).to_string())
    for method, name in ({"ours": "Ours"} | QUOTED).items():
        place = ranks.mean().rank()[method]
        print(
            f"{name}: a mean rank of {ranks[method].mean():.1f}, which is place {place:g} of {ranks.shape[1]}"
        )
    if options.against:
        with checked_out(options.against) as code:
            then = measured(options.folder, metrics, code, options.jobs)
        ratios = ours["error"] / then["error"]
        print(f"The error over that of {options.against}:\n{ratios.round(3).to_string()}")
        print(f"Its geometric mean is {_geometric_mean(ratios):.4f}.")
        print(f"The CPU time is {ours['seconds'].sum() / then['seconds'].sum():.2f} times as long.")


if __name__ == "__main__":
    main()
