"""The steps of `forecast`, which the command and the Python function share."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from elmbench.data.assemble.series import lag_list
from elmbench.data.file_names import located
from elmbench.data.raw import RawTable, renamed
from elmbench.data.readers.detect import read_file
from elmbench.data.readers.frame import read_frame
from elmbench.data.sources.data_cards import load_card
from elmbench.data.sources.fetch import card_table
from elmbench.data.spec import TableSpec
from elmbench.data.wording import listed
from elmbench.experiment.load import Experiment
from elmbench.experiment.variants import Variant
from elmbench.fitting.choice import DEFAULT_MODEL, named_model
from elmbench.forecasting.answers import Outcome
from elmbench.forecasting.by_filters import ByFilters
from elmbench.forecasting.by_lags import ByLags
from elmbench.forecasting.layout import Layout, find_layout
from elmbench.forecasting.mistakes import leave_out_mistakes
from elmbench.forecasting.observations import observations
from elmbench.forecasting.panel import Panel, make_panel
from elmbench.forecasting.periods import by_period
from elmbench.forecasting.plan import Plan, shared_columns
from elmbench.forecasting.request import Request
from elmbench.forecasting.result import Forecast
from elmbench.forecasting.stacked_corrector import StackedLearner
from elmbench.models.kalman.committee import KalmanCommittee
from elmbench.models.training import Context
from elmbench.results.inputs import experiment_inputs
from elmbench.runner.parallel_map import parallel_map
from elmbench.runner.progress import share_bar
from elmbench.runner.running import running
from elmbench.seeds import Streams

logger = logging.getLogger(__name__)
AUTO = "auto"
MOST_FORECASTS = 5_000_000
_MOST_NAMED = 5

Data: TypeAlias = str | PathLike[str] | pd.DataFrame


@dataclass(frozen=True)
class Job:
    """A forecast whose options have been checked, and whose data has not been read yet."""

    request: Request
    experiment: Experiment
    variant: Variant
    is_auto: bool
    """Whether the variant is the stacked committee as a part of `auto`."""
    season: int | None

    @classmethod
    def of(
        cls, entry: Mapping[str, Any], options: Mapping[str, Any], model: Any, settings: Mapping[str, Any]
    ) -> "Job":
        """Set it up from a config entry for the data, the fields of a `Request`, and the keys of --set."""
        entry, options = dict(entry), dict(options)
        card = None if "path" in entry else load_card(entry["name"])
        for key in ("time", "target"):
            named = entry.pop(key, None) or getattr(card, key, None)
            options[key] = options.get(key) or (None if isinstance(named, bool) or named == "true" else named)
        if options.get("across"):
            entry.setdefault("header", True)
        is_auto = model in (None, AUTO)
        experiment, variant = named_model(DEFAULT_MODEL if is_auto else model, entry, settings)
        season = experiment.datasets[0].season or getattr(card, "season", None)
        return cls(Request.of(**options), experiment, variant, is_auto, season)

    def _table(self, frame: pd.DataFrame | None) -> tuple[RawTable, TableSpec]:
        entry = self.experiment.datasets[0]
        if entry.path is None:
            card = load_card(entry.name)
            given = entry.model_dump(include=set(TableSpec.model_fields), exclude_none=True)
            return renamed(card_table(card), entry.columns), card.model_copy(update=given)
        table = read_file(located(entry.path, Path()), entry) if frame is None else read_frame(frame)
        return renamed(table, entry.columns), entry

    def _panel(self, frame: pd.DataFrame | None, future: Data | None) -> tuple[Panel, Layout]:
        request, (table, spec) = self.request, self._table(frame)
        ahead = None if future is None else _plan_table(future, spec)
        planned = [table.names[at] for at in shared_columns(table, ahead)] if ahead else []
        layout = find_layout(table, spec, request, planned)
        found = observations(table, spec, layout)
        plan = ahead and Plan.read(ahead, table, spec, layout, found)
        inputs = plan.past[found.rows] if plan else np.empty((len(found.rows), 0))
        if request.every:
            found, inputs = by_period(table, found, inputs, request)
        panel = make_panel(table, layout, found, request)
        if (count := len(panel.series) * request.steps) > MOST_FORECASTS:
            raise table.error(
                f"{count:,} forecasts pass the limit of {MOST_FORECASTS:,}. Use fewer steps or series."
            )
        if plan:
            plan.give_inputs(panel, inputs, request)
        if request.holidays is not None:
            from elmbench.forecasting.public_holidays import give_holidays  # the package is slow to import

            give_holidays(panel, request.holidays, request.steps)
        leave_out_mistakes(panel, self.season)
        return panel, layout

    def _outcome(self, panel: Panel, jobs: int | None, progress: bool) -> Outcome:
        model, seed, lags = (
            self.variant.model,
            self.experiment.settings.seed,
            self.experiment.datasets[0].lags,
        )
        filters = KalmanCommittee() if self.is_auto else model
        rows = sum(len(series.values) for series in panel.series) * self.request.steps
        with share_bar(progress) as advance, parallel_map(jobs, filters, rows, seed) as spread:
            context, streams = Context(progress=advance, map=spread), Streams((seed, "forecast"))
            if not isinstance(filters, KalmanCommittee):
                return ByLags(self.experiment, self.variant, self.request, self.season, context).forecast(
                    panel
                )
            stacked = StackedLearner(model, lag_list(lags) if lags else ()) if self.is_auto else None
            with running(model, AUTO if self.is_auto else self.variant.label, streams):
                return ByFilters(filters, stacked, self.request, self.season, streams, context).forecast(
                    panel.series
                )

    def run(
        self, frame: pd.DataFrame | None, future: Data | None, jobs: int | None, progress: bool
    ) -> Forecast:
        """Read the data, or `frame` in its place, and forecast. What is doubtful is logged."""
        panel, layout = self._panel(frame, future)
        table = panel.table
        if layout.unused and future is None and layout.times:
            unused = listed(repr(table.names[at]) for at in layout.unused)
            logger.info(
                "Left out, since their future values are not known: %s. --future can give them.", unused
            )
        for warning in dict.fromkeys(table.warnings):
            logger.warning("%s", warning)
        outcome = self._outcome(panel, jobs, progress)
        _warn_of_faults(panel)
        subject = listed(repr(table.names[at]) for at in layout.targets) if layout.times else table.source
        ids = {table.names[at]: table.columns[at].originals for at in layout.ids}
        names = panel.names.assign(
            **{name: own.array[panel.names.index] for name, own in ids.items() if own is not None}
        )
        times = table.columns[layout.times[0]].originals if len(layout.times) == 1 else None
        return Forecast(panel, self.request, outcome, self.season, subject, names, times)

    def inputs(self, future: Data | None) -> list[Path]:
        """Return the files that it reads, which no output may replace."""
        plan = [] if future is None or isinstance(future, pd.DataFrame) else [Path(future).expanduser()]
        return [*experiment_inputs(self.experiment), *plan]


def _plan_table(future: Data, spec: TableSpec) -> RawTable:
    if isinstance(future, pd.DataFrame):
        table = read_frame(future)
        table.origins = [replace(table.origins[0], source="the plan")]
        return table
    return read_file(Path(future).expanduser().absolute(), TableSpec(header=True, encoding=spec.encoding))


def _warn_of_faults(panel: Panel) -> None:
    numbers = sorted(panel.faults)
    for number in numbers[:_MOST_NAMED]:
        logger.warning("%s is left out. %s", panel.about(number), panel.faults[number])
    if others := numbers[_MOST_NAMED:]:
        logger.warning(
            "so are %s more: %s.", f"{len(others):,}", listed(repr(panel.name(one)) for one in others)
        )
