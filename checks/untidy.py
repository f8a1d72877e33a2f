"""Simulate untidy tables, and set the default model's coverage and error on each beside those on a clean one.

python checks/untidy.py             # every kind at 20 to 2,000 rows; status 1 if one falls short
python checks/untidy.py --rows 50   # one size
"""

import argparse
import itertools
import logging
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import elmbench
from elmbench.arrays import Matrix, Vector

INPUTS, NEW_ROWS, NOISE = 4, 500, 0.5
SEEDS = {20: 12, 50: 12, 200: 4, 2000: 1}  # by the rows of a table, since small ones vary most
LEAST_COVERAGE, CLEAN_COVERAGE, JUDGED_FROM = 0.90, (0.92, 0.98), 50


@dataclass(frozen=True)
class Case:
    """A table to fit, and new rows with their targets."""

    x: Matrix
    y: Vector
    new_x: Matrix
    new_y: Vector


Rng = np.random.Generator


def signal(x: Matrix) -> Vector:
    """A trend, a wave and an interaction. The last input does nothing."""
    return 10 + 4 * x[:, 0] + np.sin(5 * x[:, 1]) + 2 * x[:, 1] * x[:, 2]


def measured(x: Matrix, rng: Rng) -> Vector:
    return signal(x) + NOISE * rng.standard_normal(len(x))


def clean(rows: int, rng: Rng) -> Case:
    x, new_x = rng.uniform(size=(rows, INPUTS)), rng.uniform(size=(NEW_ROWS, INPUTS))
    return Case(x, measured(x, rng), new_x, measured(new_x, rng))


def with_targets(case: Case, target: Callable[[Matrix], Vector]) -> Case:
    return replace(case, y=target(case.x), new_y=target(case.new_x))


def few_distinct_rows(case: Case, rng: Rng) -> Case:
    """Three settings with replicates. New rows lie close to them."""
    settings = np.linspace(0.1, 0.9, 3)[:, None] * np.ones(INPUTS)
    near = settings[np.arange(NEW_ROWS) % 3] + 0.01 * rng.standard_normal((NEW_ROWS, 1))
    case = replace(case, x=settings[np.arange(len(case.y)) % 3], new_x=near)
    return with_targets(case, lambda x: measured(x, rng))


def steps(case: Case, rng: Rng) -> Case:
    return with_targets(case, lambda x: 5.0 + 3 * np.floor(3 * x[:, 0]))


def pasted_twice(case: Case, rng: Rng) -> Case:
    """Half of the new rows are fresh measurements at the table's own inputs."""
    new_x = np.r_[case.x[np.arange(NEW_ROWS // 2) % len(case.y)], case.new_x[NEW_ROWS // 2 :]]
    return Case(np.r_[case.x, case.x], np.r_[case.y, case.y], new_x, measured(new_x, rng))


def some_copies(case: Case, rng: Rng) -> Case:
    twice, kept = pasted_twice(case, rng), len(case.y) * 3 // 2
    return replace(twice, x=twice.x[:kept], y=twice.y[:kept])


def near_copies(case: Case, rng: Rng) -> Case:
    x, y = (np.r_[values, values + 1e-4 * rng.standard_normal(values.shape)] for values in (case.x, case.y))
    return replace(case, x=x, y=y)


def wild_target(case: Case, rng: Rng) -> Case:
    return replace(case, y=np.r_[100 * case.y[0], case.y[1:]])


def gaps(case: Case, rng: Rng) -> Case:
    x, new_x = (np.where(rng.uniform(size=x.shape) < 0.1, np.nan, x) for x in (case.x, case.new_x))
    return replace(case, x=x, new_x=new_x)


def gaps_in_new_rows(case: Case, rng: Rng) -> Case:
    return replace(case, new_x=np.c_[np.full(NEW_ROWS, np.nan), case.new_x[:, 1:]])


def skew(case: Case, rng: Rng) -> Case:
    return replace(case, y=np.exp(case.y - 12), new_y=np.exp(case.new_y - 12))


def counts(case: Case, rng: Rng) -> Case:
    return with_targets(case, lambda x: rng.poisson(np.exp(signal(x) - 12.5)).astype(np.float64))


def trend(case: Case, rng: Rng) -> Case:
    new_x = np.c_[1 + case.new_x[:, 0] / 2, case.new_x[:, 1:]]
    return replace(case, new_x=new_x, new_y=measured(new_x, rng))


KINDS: dict[str, Callable[[Case, Rng], Case]] = {"clean": lambda case, rng: case} | {
    kind.__name__: kind
    for kind in (
        *(few_distinct_rows, steps, pasted_twice, some_copies, near_copies, wild_target),
        *(gaps, gaps_in_new_rows, skew, counts, trend),
    )
}


def predictions(case: Case) -> pd.DataFrame:
    """What `elmbench fit` and `elmbench predict` give by default."""
    model = elmbench.fit(pd.DataFrame(case.x).add_prefix("x").assign(y=case.y), jobs=1, progress=False)
    return model.predict(pd.DataFrame(case.new_x).add_prefix("x"))


def trial(kind: str, rows: int, seed: int) -> dict[str, object]:
    """Score one table. Its error is the RMSE as a share of the new targets' deviation."""
    rng = np.random.default_rng([seed, rows])
    case = KINDS[kind](clean(rows, rng), rng)
    found = predictions(case)
    inside = (found["low"] - 1e-9 <= case.new_y) & (case.new_y <= found["high"] + 1e-9)
    error = np.sqrt(np.mean((found["prediction"] - case.new_y) ** 2)) / case.new_y.std()
    return {"kind": kind, "rows": rows, "coverage": inside.mean(), "error": error}


def _quiet_worker() -> None:
    import scipy.linalg  # noqa: F401 - its BLAS must be loaded to be limited

    logging.disable(logging.WARNING)
    threadpool_limits(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, nargs="+", choices=list(SEEDS), default=list(SEEDS))
    sizes = parser.parse_args().rows
    runs = [
        (kind, rows, seed) for kind, rows in itertools.product(KINDS, sizes) for seed in range(SEEDS[rows])
    ]
    with ProcessPoolExecutor(initializer=_quiet_worker) as pool:
        means = pd.DataFrame(pool.map(trial, *zip(*runs, strict=True))).groupby(["kind", "rows"]).mean()
    print(means.unstack().loc[list(KINDS)].round(3).to_string())
    judged = means.query(f"rows >= {JUDGED_FROM}")["coverage"]
    is_clean = judged.index.get_level_values("kind") == "clean"
    if len(short := judged[(judged < LEAST_COVERAGE) | (is_clean & ~judged.between(*CLEAN_COVERAGE))]):
        sys.exit(f"These fall short:\n{short.to_string()}")


if __name__ == "__main__":
    main()
