"""One cell of a run: a model with its options, on one data set and scenario, and what it scored."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from elmbench.arrays import Vector
from elmbench.results.columns import option_text
from elmbench.results.manifest import CellInfo, DatasetInfo
from elmbench.results.records import CellEntry, TaskRecord
from elmbench.results.run_data import RunData


class Cell:
    """What tables, tests and figures know of a cell. A run makes each once, so it is its own identity.

    Args:
        run: The run that it belongs to.
        position: Its place in the config's order, which the `cell` column of `Run.rows` holds.
        info: Its entry in run.json, whose fields it repeats.
    """

    def __init__(self, run: RunData, position: int, info: CellInfo) -> None:
        self.run, self.position = run, position
        self.key, self.dataset, self.scenario = info.key, info.dataset, info.scenario
        self.model, self.kind, self.options = info.model, info.kind, info.options
        self.looks_at_test, self.note = info.looks_at_test, info.note

    def __repr__(self) -> str:
        return f"<{self.name()} on {self.problem}>"

    @property
    def dataset_info(self) -> DatasetInfo:
        return self.run.dataset(self.dataset)

    @property
    def grid(self) -> list[str]:
        """The options that tell it from the other cells of its model on its data set."""
        return self.run.varying_options[self.dataset, self.model]

    def name(self, without: Collection[str] = (), label: str | None = None) -> str:
        """The label, with the options of its grid that are not in `without`: `elm (neurons=20)`."""
        names = (name for name in self.grid if name in self.options and name not in without)
        options = ", ".join(f"{name}={option_text(self.options[name])}" for name in names)
        return f"{label or self.model} ({options})" if options else label or self.model

    def shown_name(self, without: Collection[str] = ()) -> str:
        """The same, with the label as the run's tables print it."""
        return self.name(without, self.run.shown(self.model))

    def scenario_name(self, without: Collection[str] = ()) -> str:
        """What tells its scenario from the run's others: `outliers=0.1`. Empty if the run has one."""
        keys = (key for key in self.run.varying_scenario_keys if key in self.scenario and key not in without)
        return ", ".join(f"{key}={option_text(self.scenario[key])}" for key in keys)

    @cached_property
    def problem(self) -> str:
        """The data set with its scenario. Models are compared within a problem, never across."""
        scenario = self.scenario_name()
        return f"{self.dataset} ({scenario})" if scenario else self.dataset

    def shown_problem(self, without: Collection[str] = ()) -> str:
        """The same, with the data set as the run's tables print it."""
        dataset, scenario = self.run.shown(self.dataset), self.scenario_name(without)
        return f"{dataset} ({scenario})" if scenario else dataset

    def settings(self, selected: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The scenario's keys and the options. An option named like one of our columns gets a prefix."""
        scenario_keys, scores = self.run.scenario_keys, self.run.score_columns
        return self.scenario | {
            f"param_{name}" if name in scenario_keys or name.startswith(scores) else name: value
            for name, value in (self.options | dict(selected or {})).items()
        }

    @property
    def repetitions(self) -> int:
        """How many the config asks for."""
        return self.run.repetitions(self.dataset)

    @cached_property
    def tasks(self) -> list[TaskRecord]:
        """The records that hold it, failures too, in the order of its repetitions."""
        return self.run.tasks(self.key, self.dataset)

    @cached_property
    def entries(self) -> list[CellEntry]:
        """Its own part of each of those records."""
        return [task["cells"][self.key] for task in self.tasks]

    def recorded(self, key: str) -> list[Any]:
        """The value of `key` in each of its entries that has one."""
        return [entry[key] for entry in self.entries if key in entry]

    @cached_property
    def fits(self) -> int:
        """How many repetitions worked."""
        return sum("error" not in entry for entry in self.entries)

    def scored(self, measure: str) -> int:
        """Count the repetitions that enter its statistics of this measure."""
        split = self.dataset_info.split
        return min(self.fits, int(self.statistic(measure, "count")) * (split.folds if split.pooled else 1))

    @cached_property
    def shares_time(self) -> bool:
        """Whether its times are those of a task that it shares with other cells."""
        return any(len(task["cells"]) > 1 for task in self.tasks)

    def scores(self, measure: str, by_fold: bool = False) -> Vector:
        """Its column of `Run.by_repetition`."""
        return self.run.by_repetition(measure, by_fold).to_numpy()[:, self.position]

    def statistic(self, measure: str, stat: str) -> float:
        """The `median`, `mean`, `std` or `count` of its scores."""
        return float(self.run.statistics(measure, stat)[self.position])
