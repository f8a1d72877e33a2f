"""Running the committee of filters over many series, to forecast each from some of its steps."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.kalman.anniversaries import expected_leaps
from elmbench.models.kalman.cases import Cases
from elmbench.models.kalman.design import days_a_step, design, has_calendar
from elmbench.models.kalman.features import features
from elmbench.models.kalman.filters import draw_filters, looking_ahead
from elmbench.models.kalman.history import NEVER, History, closures
from elmbench.models.kalman.scale import Scale
from elmbench.models.training import Context
from elmbench.seeds import Streams

_BLOCK_SERIES, _BLOCK_STEPS = 256, 40_000  # so that the states stay in the cache, and jobs have work to share
NO_SPREAD = 1e-6
"""A smaller spread is that of a series that has not moved yet."""
_ARRAYS = ("mean", "spread", "features", "is_closed")
_WINDOWS = np.array([np.inf, 6, 2.5, 1])  # in seasons, of at least ten steps


@dataclass(frozen=True)
class Filtered:
    """The filters' forecasts, each of one step of one series. All values are in the units of `scale`."""

    mean: Vector
    spread: Vector
    """The standard deviation that the filters expect of the error."""
    features: Matrix
    is_closed: np.ndarray
    """Whether the series is known to be 0 at that step, whatever the filters say."""
    scale: Scale

    def taken(self, rows: Indices) -> Self:
        return type(self)(
            **{name: getattr(self, name)[rows] for name in _ARRAYS}, scale=self.scale.taken(rows)
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
        return cls(**arrays, scale=Scale.joined([part.scale for part in parts]))

    def standardised(self, values: Vector) -> Vector:
        """Return how many spreads each of these values, in its series' own units, lies above its forecast."""
        return (self.scale.apply(values) - self.mean) / self.spread

    def values(self, standardised: Vector) -> Vector:
        """Return the values, in their series' own units, that lie so many spreads above the forecasts."""
        spread = np.where(self.spread < NO_SPREAD, 0, self.spread)
        return np.where(self.is_closed, 0.0, self.scale.undo(self.mean + standardised * spread))


@dataclass(frozen=True)
class FilterBank:
    """The filters for series that have one spacing."""

    count: int
    season: int
    long_cycle: int
    """The steps to a longer cycle than the season, such as the week of an hourly series, or 0."""
    steps: int
    """The longest horizon."""
    intermittent: bool
    streams: Streams

    def forecast(
        self, histories: Sequence[History], asked: Sequence[Cases], context: Context | None = None
    ) -> list[Filtered]:
        """Answer each set of cases, all in one pass over the series."""
        context = context or Context()
        size = np.clip(_BLOCK_STEPS // max(len(one.values) for one in histories), 1, _BLOCK_SERIES)
        firsts, orders, parts = np.arange(0, len(histories), size), [], []
        for cases in asked:
            orders.append(order := np.argsort(cases.series, kind="stable"))
            rows = np.c_[cases.series % size, cases.origin, cases.horizon][order]
            parts.append(np.split(rows, np.searchsorted(cases.series[order], firsts[1:])))
        blocks, found = [histories[first : first + size] for first in firsts], []
        for answers in context.map(self._block, blocks, zip(*parts, strict=True)):
            found.append(answers)
            context.progress(len(found) / len(blocks))
        joined = [Filtered.joined(own) for own in zip(*found, strict=True)]
        found.clear()
        return [own.taken(np.argsort(order)) for own, order in zip(joined, orders, strict=True)]

    def _block(self, histories: Sequence[History], asked: Sequence[Indices]) -> list[Filtered]:
        """Answer for a few series. Each of `asked` has a row of series, origin and horizon for each case."""
        wanted = np.concatenate(asked)
        series, origin, horizon = wanted.T
        lengths = np.array([len(one.values) for one in histories])
        values = np.full((len(histories), lengths.max()), np.nan)
        training, is_closed = values.copy(), np.zeros(len(wanted), bool)
        ends = np.bincount(series, minlength=len(histories)).cumsum()
        rows_of = np.split(np.argsort(series, kind="stable"), ends[:-1])
        for at, (history, rows) in enumerate(zip(histories, rows_of, strict=True)):
            own = history.values
            if (seen := closures(history, self.season, self.steps)) is not None:
                own = np.where(seen[: len(own)] == NEVER, own, np.nan)
                is_closed[rows] = seen[origin[rows] + horizon[rows]] <= origin[rows]
            values[at, : len(own)], training[at, : len(history.training)] = own, own[: history.learnt]
        scale = Scale.of(training.T, not self.intermittent)
        values = np.ascontiguousarray(scale.apply(values.T).T)
        answers, errors = self._run(histories, values, scale.is_root * scale.centre, wanted, rows_of)
        for at, (history, rows) in enumerate(zip(histories, rows_of, strict=True)):
            if has_calendar(history) and days_a_step(history) > 0.9 and not self.intermittent:
                assert history.days is not None
                answers["mean"][rows] += expected_leaps(
                    history.days,
                    errors[at, : lengths[at]],
                    len(history.training),
                    origin[rows],
                    origin[rows] + horizon[rows],
                )
        cycles = {self.season: 3 * (self.season > 1)} | ({self.long_cycle: 2} if self.long_cycle else {})
        found = features(values, errors, wanted, answers, scale.centre, cycles, self.steps)
        whole = Filtered(answers["mean"], answers["spread"], found, is_closed, scale.taken(series))
        return list(map(whole.taken, np.split(np.arange(len(wanted)), np.cumsum(list(map(len, asked)))[:-1])))

    def _run(
        self,
        histories: Sequence[History],
        values: Matrix,
        centres: Vector,
        wanted: Indices,
        rows_of: list[Indices],
    ) -> tuple[dict[str, Vector], Matrix]:
        """Return the answers by name, and the one-step errors. The gaps in `values` are filled in place."""
        from elmbench.models.kalman.loops import ANSWERS, run_filters  # planning should not wait for Numba

        answers, errors = np.empty((len(wanted), len(ANSWERS))), np.zeros(values.shape)
        for members in _sharing_gains(histories, values):
            lengths = np.array([len(histories[at].values) for at in members])
            effects, places, loads = design(histories[members[0]], self.season, lengths[0] + self.steps)
            filters = draw_filters(self.count, self.season, effects, self.intermittent, self.streams)
            rows = np.concatenate([rows_of[at] for at in members])
            asked = np.c_[
                np.repeat(range(len(members)), [len(rows_of[at]) for at in members]), wanted[rows, 1:]
            ]
            order, own = np.lexsort((asked[:, 2], asked[:, 1])), values[members]
            answers[rows[order]], errors[members] = run_filters(
                own,
                lengths,
                centres[members],
                filters,
                (places, loads),
                looking_ahead(filters, self.steps),
                _WINDOWS * max(self.season, 10),
                NEVER if self.intermittent else max(self.season, 4) + 2,
                self.intermittent,
                np.ascontiguousarray(asked[order]),
            )
            values[members] = own
        return dict(zip(ANSWERS, answers.T, strict=True)), errors


def _sharing_gains(histories: Sequence[History], values: Matrix) -> Iterator[list[int]]:
    """Yield the groups of series whose covariances agree at every step, each with its longest first."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for at, history in enumerate(histories):
        gaps = np.flatnonzero(np.isnan(values[at, : len(history.values)])).tobytes()
        dates = history.days is not None and has_calendar(history) and history.days.tobytes()
        groups[gaps, dates, history.inputs is not None and history.inputs.tobytes()].append(at)
    for members in groups.values():
        yield sorted(members, key=lambda at: -len(histories[at].values))
