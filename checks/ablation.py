"""Leave each part out of the stacked committee in turn, and print what it gains and what it costs.

python checks/ablation.py --tabarena FOLDER   # all the collections; see benchmarks/tabarena.py for the folder
python checks/ablation.py suite classes       # some of them

A part's gain is the rise in error without it: of the RMSE or the log loss, as a share of a guess's plus 0.01.
For a part of the intervals it is the rise in their score. A member that others start from is still tuned.
The splits are none of those of the reference runs. It needs the survey's environment.
"""

import argparse
import logging
import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from ablation_cases import COLLECTIONS, Case, cases
from threadpoolctl import threadpool_limits

from elmbench.models.gp import regression, tuning
from elmbench.models.gp.expansion import Expansion
from elmbench.models.gp.trend import Trend
from elmbench.models.joint import readout
from elmbench.models.stacked import (
    class_combiner,
    class_members,
    member_table,
    noise,
    number_combiner,
    number_members,
    recipe,
    tidy_rows,
)
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.models.stacked.extrapolation import Bound, Extrapolation
from elmbench.models.stacked.passes import Pass
from elmbench.numerics.prediction import Heaps


class Stage(NamedTuple):
    """A function of the recipe, and one that does nothing in its place."""

    owner: Any
    name: str
    idle: Callable[..., Any]
    retunes: str | None = None
    """The members whose names hold this text are tuned again without it."""
    resolves: bool = False
    """All the members are solved again, under the tunings that they have."""
    is_of_intervals: bool = False


def _no_trend(products: np.ndarray, rows: int) -> Trend:
    return Trend(np.zeros(len(products) - 1), np.zeros((len(products) - 1, 1)))


def _flat_noise(features: np.ndarray, squares: np.ndarray, row_weight: float) -> tuple[Any, float, Any]:
    return np.zeros(features.shape[1]), 0.0, np.zeros(len(squares))


STAGES = {
    "wild targets": Stage(recipe, "_wild", lambda training: np.arange(0)),
    "merging specimens": Stage(tidy_rows, "repeat_codes", lambda x: np.arange(len(x))),
    "tuning in folds": Stage(number_members, "tuning_folds", lambda *_: []),
    "tuning in folds ": Stage(class_members, "tuning_folds", lambda *_: []),
    "fine detail": Stage(tuning.Tuner, "_or_fine_detail", lambda _, coarse, found: found, retunes=""),
    "linear trend": Stage(regression, "fit_trend", _no_trend, resolves=True),
    "pairs": Stage(readout, "telling_pairs", lambda *_: [], retunes="joint readout"),
    "local kernel": Stage(
        class_members, "_local", lambda _, scores, __: (None, None, 0 * scores), "joint readout"
    ),
    "second stage": Stage(Pass, "space", lambda _: None),
    "recall": Stage(number_combiner, "_recall", lambda *_: None),
    "recall ": Stage(class_combiner, "recall_classes", lambda *_: None),
    "beyond the range": Stage(Extrapolation, "nearest_inside", lambda _, x: x),
    "bounds": Stage(recipe, "target_bounds", lambda _: (Bound(), Bound()), is_of_intervals=True),
    "noise network": Stage(noise, "fit_log_scales", _flat_noise, is_of_intervals=True),
    "heaps": Stage(Heaps, "held", lambda _, low, high: (low, high), is_of_intervals=True),
}


class Trial:
    """The fits to one case. Whatever a part does not touch is worked out once, and remembered."""

    def __init__(self, case: Case) -> None:
        self.case, self.seconds, self.acted = case, Counter[str](), set[str]()
        self.memory: dict[Any, Any] = {}
        self.kept: list[Any] = []  # so that no object's id is used again

    def _remembered(self, key: Any, work: Callable[[], Any]) -> Any:
        if key not in self.memory:
            self.memory[key] = work()
        return self.memory[key]

    def _watched(self, part: str, stage: Stage) -> Callable[..., Any]:
        real = getattr(stage.owner, stage.name)

        def watched(*arguments: Any) -> Any:
            start, found = time.process_time(), real(*arguments)
            self.seconds[part.strip()] += time.process_time() - start
            if part not in self.acted and pickle.dumps(found) != pickle.dumps(stage.idle(*arguments)):
                self.acted.add(part)
            return found

        return watched

    def _savings(self, stage: Stage | None, is_first: bool) -> Iterator[Any]:
        fit_member, fit_intervals = member_table._fit_member, number_combiner.fit_intervals

        def member(problem: Any, one: Any, tunings: Any) -> Any:
            key, start = (one.name, problem.sample.y.tobytes(), len(problem.divisions)), time.process_time()
            if stage and stage.retunes is not None and stage.retunes in one.name:
                return fit_member(problem, one, tunings)
            found = self._remembered(key, lambda: fit_member(problem, one, tunings))
            self.seconds[one.name] += (time.process_time() - start) * is_first
            return fit_member(problem, one, {one.name: found.tunings}) if stage and stage.resolves else found

        def remembering(real: Callable[..., Any]) -> Callable[..., Any]:
            def answer(piece: Expansion, x: np.ndarray) -> Any:
                self.kept.append(piece)
                return self._remembered((real, id(piece), x.tobytes()), lambda: real(piece, x))

            return answer

        yield patch.object(member_table, "_fit_member", member)
        yield from (
            patch.object(Expansion, n, remembering(getattr(Expansion, n))) for n in ("mean", "moments")
        )
        if not (stage and stage.is_of_intervals):
            yield patch.object(
                number_combiner,
                "fit_intervals",
                lambda rows, *more: self._remembered(len(rows.y), lambda: fit_intervals(rows, *more)),
            )

    def errors(self, patches: list[Any], stage: Stage | None = None, is_first: bool = False) -> Any:
        """Fit under these patches. Return the fit, its error, and the score of its 95% intervals."""
        training, y, model = self.case.training, self.case.y, StackedCommittee()
        with ExitStack() as entered:
            for one in [*self._savings(stage, is_first), *patches]:
                entered.enter_context(one)
            start = time.process_time()
            fitted = (model.for_classes() if training.classes else model).fit(training)
            self.seconds["all"] += (time.process_time() - start) * is_first
            found = fitted.predict(self.case.x)
            if training.classes:
                codes, shares = (
                    y.astype(np.intp),
                    np.bincount(training.labels, minlength=training.classes) + 0.5,
                )
                loss = np.log(found.probabilities[np.arange(len(y)), codes] + 1e-15).mean()
                return fitted, loss / np.log(shares[codes] / shares.sum()).mean() + 0.01, np.nan
            (low, high), guess = found.interval(0.95), np.sqrt(np.mean((y - training.y.mean()) ** 2))
        score = np.mean(high - low + 40 * (np.maximum(low - y, 0) + np.maximum(y - high, 0))) / 4
        return fitted, np.sqrt(np.mean((found.mean - y) ** 2)) / guess + 0.01, score / guess + 0.01


def _without_member(name: str) -> Any:
    real = recipe._fit_passes

    def fit_passes(*arguments: Any) -> Any:
        whole, earlier = real(*arguments)
        return replace(
            whole, candidates={n: one for n, one in whole.candidates.items() if n != name}
        ), earlier

    return patch.object(recipe, "_fit_passes", fit_passes)


def ablated(case: Case) -> list[dict[str, Any]]:
    """Return a line for each part that acts on this case, and one for the whole."""
    StackedCommittee().warm_up()
    trial, ratios = Trial(case), {"all": 1.0}
    with threadpool_limits(1):
        watches = [
            patch.object(one.owner, one.name, trial._watched(part, one)) for part, one in STAGES.items()
        ]
        fitted, error, score = trial.errors(watches, is_first=True)
        members = fitted.details().get("member_weights", {})
        for name in members if len(members) > 1 else ():
            ratios[name] = trial.errors([_without_member(name)])[1] / error
        for part in sorted(trial.acted):
            stage = STAGES[part]
            _, own_error, own_score = trial.errors([patch.object(stage.owner, stage.name, stage.idle)], stage)
            ratios[part.strip()] = own_score / score if stage.is_of_intervals else own_error / error
    about = {"target": "classes" if case.training.classes else "numbers", "collection": case.collection}
    return [
        about | {"case": case.name, "part": part, "ratio": ratio, "seconds": trial.seconds[part]}
        for part, ratio in ratios.items()
    ]


def summary(lines: pd.DataFrame) -> pd.DataFrame:
    """A part that does not act on a case gains nothing there, and costs nothing."""
    ratios = lines.pivot(index=["collection", "case"], columns="part", values="ratio").fillna(1.0)
    logs, seconds = np.log(ratios), lines.groupby("part")["seconds"].sum()
    gains = pd.concat([logs.mean().rename("whole"), logs.groupby("collection").mean().T], axis="columns")
    return (100 * np.expm1(gains)).assign(
        most=100 * (ratios.max() - 1), on=ratios.idxmax().str[1], time=100 * seconds / seconds["all"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("collections", nargs="*", default=COLLECTIONS, help=", ".join(COLLECTIONS))
    parser.add_argument("--tabarena", type=Path, help="the folder of its tasks")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--out", type=Path, help="a CSV file for every case's figures")
    options, lines = parser.parse_args(), []
    logging.disable(logging.WARNING)
    with ProcessPoolExecutor(options.jobs) as pool:
        for found in pool.map(ablated, cases(options.collections, options.tabarena)):
            lines += found
            if options.out:
                pd.DataFrame(lines).to_csv(options.out, index=False)
    for target, own in pd.DataFrame(lines).groupby("target"):
        print(f"\nFor {target}, on {(own['part'] == 'all').sum()} cases, in percent:")
        print(summary(own).drop("all").round(2).to_string())


if __name__ == "__main__":
    main()
