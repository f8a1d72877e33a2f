"""Run every shipped config, cut down to seconds, and then the commands for a user's own table.

They share one process, since a new one spends longer on imports than most of them do on their work.
"""

import shutil
import sys
from pathlib import Path

from elmbench.cli.app import app

ROOT = Path(__file__).parents[1]
OUT = "build/smoke"
ONCE = "--repetitions 1"
CUTS = {
    "quickstart": "--repetitions 2",
    "bayes_committee": ONCE,
    "anhna": "--repetitions 2 --set generations=3",
    "anhna_holdout": "--repetitions 2 --set generations=3",
    "leaderboard": f"{ONCE} --set train=0.2 --set generations=2 --set members=3 --set iterations=3 "
    "--set select_rows=200 --set subsample=300",
    "field": f"{ONCE} --dataset autoprice --set generations=1 --set members=3",
    "outliers": f"{ONCE} --dataset machine_cpu --set generations=1 --set members=3",
    "huang2006": ONCE,
    "liang2006": f"{ONCE} --dataset autompg",
    "uci": f"{ONCE} --dataset yacht",
    "tabarena": "--dataset airfoil",
    "suite": f"{ONCE} --dataset servo",
    "classes": f"{ONCE} --dataset wine",
    "delgado2014": f"{ONCE} --dataset wine",
    "liang2006_classes": f"{ONCE} --dataset segment",
    "akhtar2024": "--dataset fertility --set select_points=4",
    "imbalanced": f"{ONCE} --dataset glass4 --model rvfl --model kernel-elm",
    "gao2022": "--dataset aemo_tas_01 --model naive --model rvfl",
    "series": "--dataset airline:h3",
}
OTHER_COMMANDS = [
    f"fit examples/homes.csv --drop id --out {OUT}/homes.elm --report {OUT}/homes.html",
    f"predict {OUT}/homes.elm examples/new_homes.csv",
    f"forecast examples/sales.csv --steps 2 --plot {OUT}/sales.png",
]


def run_command(config: str) -> str:
    """Return the command for a config. Only the first has workers, which shows that they can start."""
    where = "--jobs 1" if config == "quickstart" else "--jobs 1 --debug"
    return f"run {config} --out {OUT}/{config} {CUTS[config]} {where}"


def main() -> None:
    if lacking := {path.stem for path in (ROOT / "configs").glob("*.yaml")} - CUTS.keys():
        sys.exit(f"checks/smoke.py must say how to cut down: {', '.join(sorted(lacking))}")
    shutil.rmtree(OUT, ignore_errors=True)
    for line in [*map(run_command, CUTS), *OTHER_COMMANDS]:
        print(f"elmbench {line}", file=sys.stderr)
        if status := app(line.split(), prog_name="elmbench", standalone_mode=False):
            sys.exit(status)


if __name__ == "__main__":
    main()
