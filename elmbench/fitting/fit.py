"""Fitting one model to all the rows of a data set."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError
from elmbench.experiment.load import Experiment
from elmbench.experiment.variants import Variant, fitted_as
from elmbench.models.base import Fitted, Model, NeedsTestRowsError, OutOfFold
from elmbench.models.out_of_fold import out_of_fold
from elmbench.models.training import Training
from elmbench.numerics.probabilities import AnyPrediction
from elmbench.protocol.checks import check_order
from elmbench.protocol.copies import kept_together
from elmbench.protocol.preprocessing.preprocessor import Preprocessor
from elmbench.protocol.splitters import repetition_streams
from elmbench.runner.budget import fit_need
from elmbench.runner.running import running

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fit:
    """A model fitted to all the rows of a data set, with what it was fitted from."""

    dataset: Dataset
    preprocessor: Preprocessor
    model: Model
    training: Training
    fitted: Fitted
    label: str
    again: Callable[[Dataset], "Fit"]
    """It fits the same model to other rows or columns, and reports neither progress nor warnings."""

    @classmethod
    def of(
        cls, experiment: Experiment, variant: Variant, dataset: Dataset, warn: bool = True, **context: Any
    ) -> "Fit":
        """Fit it. Of the experiment's protocol, only the scaling, `copies` and the order of the rows count.

        `context` holds fields of the model's `Context`, such as `progress`.
        """
        entry, rows = experiment.datasets[0], np.arange(dataset.rows)
        model = fitted_as(variant, dataset, entry.name)
        protocol = experiment.protocol_for(entry).for_data(dataset)
        if model.has_state:
            check_order(variant.label, entry.name, protocol.ordered)
        if model.options().get("select") == "test":
            raise ConfigError("select: test chooses by test rows, and `fit` has none. Give --set select=cv.")
        try:
            if model.looks_at_test:
                raise NeedsTestRowsError(variant.label)
            fit_need([model], dataset, dataset.rows, 0).check(variant.label)
        except ValueError as error:
            raise ConfigError(str(error)) from None
        preprocessor = Preprocessor.fit(dataset, protocol, rows, rows, model.informed_encoding)
        preprocessor = preprocessor.expecting_gaps(dataset, rows)
        streams = repetition_streams(experiment.settings.seed, dataset, 1)
        groups = kept_together(dataset, protocol)
        training = preprocessor.training(dataset, rows, streams, groups, protocol.ordered)
        with running(model, variant.label, streams) as warnings:
            fitted = model.fit(training.with_context(**context))
            if not np.isfinite(fitted.predict_mean(training.x[:10])).all():
                raise ValueError("its predictions are NaN or infinite")
        for warning in dict.fromkeys(warnings if warn else ()):
            logger.warning("%s did not converge: %s", variant.label, warning)
        again = partial(cls.of, experiment, variant, warn=False, map=context.get("map", map))
        return cls(dataset, preprocessor, model, training, fitted, variant.label, again)

    def running(self) -> AbstractContextManager[list[str]]:
        return running(self.model, self.label, self.training.streams)

    @property
    def time_input(self) -> int | None:
        """The position of the input that orders the rows, if one does."""
        names, time = self.dataset.input_names, self.dataset.time
        return names.index(time.name) if time and time.name in names else None

    @cached_property
    def unseen(self) -> OutOfFold:
        """Predictions, in the data set's units, for rows that set neither weights nor widths."""
        with self.running():
            found = out_of_fold(self.model, self.training, fitted=self.fitted)
        return replace(found, prediction=self.preprocessor.target.decode(found.prediction))

    @cached_property
    def guess(self) -> AnyPrediction:
        """The plain guess for every row, in the data set's units."""
        counted = ~np.isin(np.arange(self.dataset.rows), self.fitted.ignored_rows())
        return self.preprocessor.target.plain_guess(self.dataset.target, counted, self.training.folds.ordered)
