"""The stacked committee's part in `auto`: a second corrector of the filters, where series are few.

It is fitted once, to a sample of past cases with the horizon among its inputs. So all the horizons share
one tuning and one factorisation of each kernel.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Model
from elmbench.models.kalman.cases import Cases
from elmbench.models.kalman.correction import Corrector, Learner
from elmbench.models.kalman.features import LEADING
from elmbench.models.kalman.filtering import FilterBank, Filtered
from elmbench.models.kalman.history import History
from elmbench.models.out_of_fold import out_of_fold
from elmbench.models.training import Context, FoldRule, Training
from elmbench.protocol.preprocessing.calendar import Calendar

_MOST_SERIES, _LONG, _LONG_WITH_INPUTS = 20, 500, 100
_MOST_CASES = 1500


def _inputs(histories: list[History], lags: tuple[int, ...], cases: Cases, filtered: Filtered) -> Matrix:
    """Return the leading features, the forecast itself, any `lags`, and what is known of the step."""
    starts = np.cumsum([0, *(len(one.values) for one in histories)])[cases.series]
    columns = [filtered.features[:, LEADING], filtered.mean]
    for lag in lags:
        past = np.concatenate([one.values for one in histories])[
            starts + np.maximum(cases.origin + 1 - lag, 0)
        ]
        columns.append(np.nan_to_num(filtered.scale.apply(past) - filtered.mean))
    known = [(one.days, one.inputs) for one in histories]
    for kind, arrays in zip(("days", "inputs"), zip(*known, strict=True), strict=True):
        if arrays[0] is not None:
            whole = np.concatenate(arrays)
            own = whole[np.cumsum([0, *map(len, arrays)])[cases.series] + cases.step]
            columns.append(Calendar.fit(0, whole).apply(own) if kind == "days" else own)
    return np.column_stack(columns)


@dataclass(frozen=True)
class StackedLearner:
    model: Model
    lags: tuple[int, ...]
    """Further inputs that the user has asked for."""

    def for_series(self, histories: list[History], bank: FilterBank, context: Context) -> Learner | None:
        """Return its learner where it can pay: for series that are few, and long or with known inputs."""
        widths = {0 if one.inputs is None else one.inputs.shape[1] for one in histories}
        fewest = _LONG_WITH_INPUTS if any(widths) else _LONG
        is_long = np.median([len(one.values) for one in histories]) >= max(fewest, 6 * bank.steps)
        if len(histories) > _MOST_SERIES or len(widths) > 1 or not is_long:
            return None
        return partial(self._learn, histories, bank, context)

    def _learn(
        self,
        histories: list[History],
        bank: FilterBank,
        context: Context,
        cases: Cases,
        filtered: Filtered,
        errors: Vector,
    ) -> Corrector:
        inputs, streams = partial(_inputs, histories, self.lags), bank.streams.child("stacked")
        rows = np.sort(streams.rng("cases").permutation(len(cases))[:_MOST_CASES])
        is_telling = ~np.isnan(errors[rows])
        own = cases.subset(used := rows[is_telling])
        # The gap holds all the cases whose values came after the origin of the first one that is judged.
        gap = int(
            np.max(np.arange(len(own)) - np.searchsorted(-own.age, -own.age - bank.steps, side="right"))
        )
        training = Training(
            inputs(own, filtered.taken(used)), errors[used], streams, FoldRule(None, True, gap)
        )
        training = replace(training, context=context)
        fitted = self.model.fit(training)
        found, guesses = out_of_fold(self.model, training, fitted=fitted), np.full(len(rows), np.nan)
        guesses[np.flatnonzero(is_telling)[found.rows]] = found.prediction.mean
        return Corrector(rows, guesses, lambda cases, filtered: fitted.predict_mean(inputs(cases, filtered)))
