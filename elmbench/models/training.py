"""What a model is given to learn from: the rows, the rule for dividing them, and the context of the fit."""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.seeds import Streams
from elmbench.stopwatch import Stopwatch

T = TypeVar("T")


def ignore_progress(share: float) -> None:
    """This is the default for `Context.progress`."""


@dataclass(frozen=True)
class FoldRule:
    """How rows are divided whenever a model is judged: at random, by whole groups, or forwards."""

    groups: Indices | None = None
    """Rows with the same code stay on one side."""
    ordered: bool = False
    """The rows are a sequence, so a model is judged only on rows that follow those it was fitted to."""
    gap: int = 0
    """For rows in order, this many must lie between those that a model is fitted to and judged on."""

    def subset(self, rows: Indices) -> Self:
        return self if self.groups is None else replace(self, groups=self.groups[rows])


@dataclass(frozen=True)
class TargetUnits:
    """How a scaled numeric target relates to the one in the data set."""

    zero: float = 0.0
    """The scaled value of a target of 0."""
    unit: float = 1.0
    """How many of the data set's units make one scaled unit."""
    original: Vector | None = None
    """Each row's target in the data set's units, for a metric that `select` goes by."""

    def subset(self, rows: Indices) -> Self:
        return self if self.original is None else replace(self, original=self.original[rows])


@dataclass(frozen=True)
class Clock:
    """The column of the time elapsed, and how to turn it back into the data set's times."""

    column: int
    origin: float
    unit: float
    are_dates: bool


@dataclass(frozen=True)
class SeriesColumns:
    """The role of each column, where the data set has lags. Lags are scaled as the target is."""

    lags: Indices
    """The last known value comes first."""
    seasonal: int
    """This column is the seasonal naive forecast."""
    calendar: Indices
    others: Indices
    consecutive: int = 1
    """This many of the first lags follow one another without a step between."""
    season: int = 1
    clock: Clock | None = None


@dataclass(frozen=True)
class ColumnRoles:
    series: SeriesColumns | None = None
    forecasts: Mapping[str, int] = field(default_factory=dict)
    """The columns, by name, that are themselves forecasts of the target. See `Model.weighs_forecasts`."""


@dataclass(frozen=True)
class Context:
    """What the caller offers a fit and wants of it."""

    progress: Callable[[float], None] = ignore_progress
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    map: Callable[..., Iterator[Any]] = map
    """This is like the built-in, but it may use several processes. See `Model.spreads_work`."""
    needs_intervals: bool = True
    """It is False where only the fit's point predictions will be read, so that it may skip calibration."""
    shared: Any = None
    """What `Model.share` has worked out on these rows. Without it, a model does that work itself."""
    tunings: dict[Any, Any] | None = None
    """A model may keep its tuning here, and take it from here in a later fit to much the same rows."""
    memo: dict[Hashable, Any] = field(default_factory=dict)
    """What `Training.remembered` has worked out during this fit and its inner ones."""
    test: tuple[Matrix, Vector] | None = None
    """The test rows' inputs and targets. Only a model that declares `looks_at_test` is given them."""


@dataclass(frozen=True)
class Training:
    """The encoded and scaled training rows, and how they may be used."""

    x: Matrix
    y: Vector
    """Numbers, or the codes of classes. A network that classifies gets a column for each class instead."""
    streams: Streams
    """These are the model's only source of random numbers."""
    folds: FoldRule = FoldRule()
    context: Context = field(default_factory=Context)
    weights: Vector | None = None
    """A row of weight 2 counts as two."""
    classes: int = 0
    """How many classes the data set has, if its target holds classes. These rows may lack some."""
    strata: Indices | None = None
    """Each row's class, of which every fold should have its share."""
    units: TargetUnits = TargetUnits()
    roles: ColumnRoles = field(default_factory=ColumnRoles)

    @property
    def labels(self) -> Indices:
        assert self.strata is not None, "the target holds no classes"
        return self.strata

    @property
    def independent_rows(self) -> int:
        """The number of groups, or of rows where there are no groups."""
        return len(self.y if self.folds.groups is None else np.unique(self.folds.groups))

    def subset(self, rows: Indices) -> Self:
        by_row = ("x", "y", "weights", "strata")
        taken = {name: values[rows] for name in by_row if (values := getattr(self, name)) is not None}
        found = replace(self, **taken, folds=self.folds.subset(rows), units=self.units.subset(rows))
        return found.with_context(shared=None)

    def remembered(self, name: Hashable, work: Callable[[Self], T]) -> T:
        """Do `work` on these rows once, though many points of a grid ask for it on each of their folds."""
        digest = hashlib.sha256(repr((self.x.shape, self.streams)).encode())
        for values in (self.x, self.strata, self.weights):
            digest.update(b"" if values is None else np.ascontiguousarray(values).data)
        if (key := (name, digest.digest())) not in self.context.memo:
            self.context.memo[key] = work(self)
        return self.context.memo[key]

    def with_context(self, **changes: Any) -> Self:
        return replace(self, context=replace(self.context, **changes))

    def for_refits(self) -> Self:
        """Return these rows for inner fits, which report no progress and calibrate nothing."""
        return self.with_context(needs_intervals=False, progress=ignore_progress)
